"""Numbered migrations. `PRAGMA user_version` is the number of the last one applied."""

import sqlite3
from importlib.resources import files

from lifecycle.store.folder import StoreError

MIGRATIONS = sorted(
    (files("lifecycle.store") / "migrations").iterdir(), key=lambda script: script.name
)
VERSION = len(MIGRATIONS)


def version_of(db: sqlite3.Connection) -> int:
    version = int(db.execute("PRAGMA user_version").fetchone()[0])
    if version > VERSION:
        raise StoreError(
            f"The database is of format {version}, and this kkini knows only up to {VERSION}."
            " Install the newer kkini; nothing was changed."
        )
    return version


def migrate(db: sqlite3.Connection) -> None:
    for number in range(version_of(db) + 1, VERSION + 1):
        script = MIGRATIONS[number - 1].read_text(encoding="utf-8")
        db.executescript(f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {number}; COMMIT;")
