"""The data folder: its layout, its private files and the lock that allows one writer."""

import fcntl
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal


class StoreError(Exception):
    """The data folder cannot be used. The message is one line for the person who runs kkini."""


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def database(self) -> Path:
        return self.path / "kkini.db"

    @property
    def erasures(self) -> Path:
        return self.path / "erasures.jsonl"

    @property
    def backups(self) -> Path:
        return self.path / "backups"

    @property
    def foods(self) -> Path:
        return self.path / "foods"

    @property
    def archives(self) -> Path:
        return self.path / "archives"

    @property
    def staging(self) -> Path:
        """Where a restore prepares the new database."""
        return self.path / "restoring"

    @property
    def _lock(self) -> Path:
        return self.path / "kkini.lock"

    def archive(self, lifecycle_id: str) -> Path:
        return self.archives / f"{lifecycle_id}.jsonl.gz"

    def own_entries(self) -> list[Path]:
        """Someone may name a folder that holds other things too, such as their home."""
        own = (self.erasures, self.backups, self.foods, self.archives, self.staging, self._lock)
        return [p for p in self.path.iterdir() if p in own or p.name.startswith(self.database.name)]

    def lock(self) -> BinaryIO:
        """Held until the file is closed. Locking the database itself would drop SQLite's locks."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if len(self.own_entries()) == len(os.listdir(self.path)):
                self.path.chmod(0o700)
            file = open_private(self._lock, "ab")
        except OSError as error:
            raise StoreError(f"KKINI_DATA_DIR: cannot use {self.path}: {error.strerror}") from None
        if not _take(file, fcntl.LOCK_EX):
            time.sleep(0.05)  # `in_use` holds it for an instant
            if not _take(file, fcntl.LOCK_EX):
                file.close()
                raise Locked(f"Another kkini is already running on {self.path}.")
        shutil.rmtree(self.staging, ignore_errors=True)  # of a restore that was cut short
        return file

    def in_use(self) -> bool:
        if not self._lock.exists():
            return False
        with self._lock.open("rb") as file:
            return not _take(file, fcntl.LOCK_SH)


def _take(file: BinaryIO, kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


class Locked(StoreError):
    pass


def open_private(path: Path, mode: Literal["ab", "wb"]) -> BinaryIO:
    return open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def write_private(path: Path) -> Iterator[BinaryIO]:
    """The file appears whole and durable, or not at all."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    partial.unlink(missing_ok=True)  # one that a crash left would pass its mode on
    try:
        with open_private(partial, "wb") as file:
            yield file
        sync(partial)
        partial.replace(path)
        sync(path.parent)
    finally:
        partial.unlink(missing_ok=True)
