"""One reader for each kind of answer."""
