"""Copies of the database: taken while the service runs, checked, set aside and expired."""

import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from lifecycle import calendar
from lifecycle.store import schema
from lifecycle.store.database import connect_read_only, damage_of
from lifecycle.store.folder import Folder, StoreError, sync, write_private
from lifecycle.store.tx import Meta

TAKEN_AT = "backup_at"  # kept inside the copy, whose name and file dates may not survive

_PAGES_A_FLUSH = 256  # a commit may have to wait for a flush, so each is small
_STAMP = "%Y%m%d-%H%M%S"
_OURS = re.compile(r"(?:kkini|replaced)-(\d{8}-\d{6})")


def _stamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).strftime(_STAMP)


def path_for(folder: Folder, now: float) -> Path:
    return folder.backups / f"kkini-{_stamp(now)}.db"


def copy(source: Path, path: Path, now: float | None = None) -> None:
    """SQLite's own backup, since a copy of the file would miss what is still in its log."""
    with closing(connect_read_only(source)) as original, write_private(path) as file:
        with closing(sqlite3.connect(file.name, isolation_level=None)) as db:
            original.execute("BEGIN")
            original.execute("PRAGMA schema_version")  # one snapshot, or each commit restarts it
            original.backup(db, pages=_PAGES_A_FLUSH, progress=lambda *_: os.fsync(file.fileno()))
            db.execute("PRAGMA journal_mode = DELETE")
            if now is not None:
                Meta(db).set(TAKEN_AT, now)
        if damage := damage_of(Path(file.name)):
            raise StoreError(f"{source} is damaged ({damage}), so no copy was kept.")


def write(folder: Folder, path: Path, now: float) -> None:
    copy(folder.database, path, now)


def check(path: Path) -> None:
    """Raises unless the file is a sound database of a format that this kkini knows."""
    if not path.is_file():
        raise StoreError(f"There is no file at {path}.")
    try:
        with closing(connect_read_only(path)) as db:
            if not schema.version_of(db):
                raise StoreError(f"{path} is not a backup of kkini.")
            Meta(db).get(TAKEN_AT)
    except sqlite3.DatabaseError as error:
        raise StoreError(f"{path} is not a usable backup of kkini ({error}).") from None
    if damage := damage_of(path):
        raise StoreError(f"{path} is damaged ({damage}). Try an older backup.")


def taken_at(path: Path) -> float | None:
    """None for a file that is no backup."""
    with suppress(sqlite3.DatabaseError), closing(connect_read_only(path)) as db:
        at: float | None = Meta(db).get(TAKEN_AT)
        return at
    return None


def set_aside(folder: Folder, now: float) -> Folder:
    """Copies the database byte for byte, since it may be damaged. The caller holds the lock."""
    if folder.database.exists():
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(folder.database)) as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # whole without its log, which must go
    folder.backups.mkdir(mode=0o700, exist_ok=True)
    aside = Path(tempfile.mkdtemp(prefix=f"replaced-{_stamp(now)}-", dir=folder.backups))
    for path in folder.path.glob(f"{folder.database.name}*"):
        with path.open("rb") as original, write_private(aside / path.name) as file:
            shutil.copyfileobj(original, file)
    sync(folder.backups)
    return Folder(aside)


def put_in_place(source: Path, folder: Folder) -> None:
    for log in folder.path.glob(f"{folder.database.name}-*"):  # it would be replayed onto ours
        log.unlink()
    source.replace(folder.database)
    sync(folder.path)


def _dated(folder: Folder) -> Iterator[tuple[float, Path]]:
    for path in sorted(folder.backups.glob("*")):
        if found := _OURS.match(path.name):
            with suppress(ValueError):
                yield datetime.strptime(found[1], _STAMP).replace(tzinfo=UTC).timestamp(), path


def listed(folder: Folder) -> list[tuple[float, Path]]:
    """With the time each was taken, oldest first."""
    return [(at, path) for at, path in _dated(folder) if path.match("kkini-*.db")]


def daily(folder: Folder, keep_days: int, now: float) -> None:
    """Old ones go first: what was erased must not outstay its promise for want of disk space.

    What a restore replaced, and what a crash left half written, expire like the rest.
    """
    for at, path in _dated(folder):
        if at + keep_days * calendar.DAY < now + calendar.DAY:  # before the next round
            (shutil.rmtree if path.is_dir() else Path.unlink)(path)
    if keep_days:
        write(folder, path_for(folder, now), now)
