"""The proof that nothing is lost or sent twice. docs/reliability.md says how to read it."""
