"""The data folder: its layout, its private files and the lock that allows one writer."""

import fcntl
import os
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

    def archive(self, lifecycle_id: str) -> Path:
        return self.path / "archives" / f"{lifecycle_id}.jsonl.gz"

    def lock(self) -> BinaryIO:
        """Held until the file is closed. Locking the database itself would drop SQLite's locks."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.chmod(0o700)
            file = open_private(self.path / "kkini.lock", "ab")
        except OSError as error:
            raise StoreError(f"KKINI_DATA_DIR: cannot use {self.path}: {error.strerror}") from None
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.close()
            raise Locked(f"Another kkini is already running on {self.path}.") from None
        return file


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
    try:
        with open_private(partial, "wb") as file:
            yield file
        sync(partial)
        partial.replace(path)
        sync(path.parent)
    finally:
        partial.unlink(missing_ok=True)
