"""One lifecycle's record, checked against docs/formats.md: its chain, moves, blobs and archive."""
