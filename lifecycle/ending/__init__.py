"""Leaving: cleanup, the archive, export and erasure."""
