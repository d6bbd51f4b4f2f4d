"""Putting a backup in the place of the database, so that nothing in it can act a second time."""
