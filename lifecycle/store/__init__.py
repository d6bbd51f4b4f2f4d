"""The SQLite store. All SQL lives in this package."""
