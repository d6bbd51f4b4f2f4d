"""Copies of the database, taken while the service runs."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from lifecycle import calendar
from lifecycle.store.database import connect_read_only
from lifecycle.store.folder import Folder, write_private

_STAMP = "kkini-%Y%m%d-%H%M%S.db"


def path_for(folder: Folder, now: float) -> Path:
    return folder.backups / datetime.fromtimestamp(now, UTC).strftime(_STAMP)


def write(folder: Folder, path: Path) -> None:
    """SQLite's own backup, since a copy of the file would miss what is still in its log."""
    with (
        closing(connect_read_only(folder.database)) as source,
        write_private(path) as file,
        closing(sqlite3.connect(file.name)) as copy,
    ):
        source.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")


def listed(folder: Folder) -> list[tuple[float, Path]]:
    """With the time each was taken, oldest first."""
    paths = sorted(folder.backups.glob("kkini-" + "[0-9]" * 8 + "-" + "[0-9]" * 6 + ".db"))
    return [(datetime.strptime(p.name, _STAMP).replace(tzinfo=UTC).timestamp(), p) for p in paths]


def daily(folder: Folder, keep_days: int, now: float) -> None:
    """Old ones go first: what was erased must not outstay its promise for want of disk space."""
    for taken_at, path in listed(folder):
        if taken_at + keep_days * calendar.DAY < now + calendar.DAY:  # before the next round
            path.unlink()
    if keep_days:
        write(folder, path_for(folder, now))
