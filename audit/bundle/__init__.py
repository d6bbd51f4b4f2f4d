"""The rehearsal's bundle, checked against docs/evidence.md."""
