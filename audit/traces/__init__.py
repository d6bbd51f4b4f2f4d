"""Traces and the rule pack, checked against docs/targets.md."""
