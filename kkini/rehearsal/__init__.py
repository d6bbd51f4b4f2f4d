"""One pass from invite to cleanup, 13 branches, and their evidence. See docs/evidence.md."""
