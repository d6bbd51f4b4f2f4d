"""The journal of erasures, as a restore needs it: always there, and read from anywhere."""

import re
from collections.abc import Iterable
from pathlib import Path

from lifecycle.ending import erasure
from lifecycle.status import lifecycles_in
from lifecycle.store.folder import Folder, StoreError, open_private
from lifecycle.store.tx import Tx

_ENTRY = re.compile(r'\{\s*"lifecycle"\s*:\s*"([0-9a-f]+)"\s*\}')
_CUT_OFF = re.compile(r'\{[\s":0-9a-z]*')


def known_to(tx: Tx) -> set[str]:
    return {life.id for life in lifecycles_in(tx) if life.erased or life.erase}


def add(folder: Folder, ids: Iterable[str]) -> None:
    open_private(folder.erasures, "ab").close()
    for id in sorted(set(ids) - erasure.journalled(folder)):
        erasure.journal(folder, id)


def keep(folder: Folder, tx: Tx) -> None:
    """It exists from the first start, so that a restore can tell "none" from "missing"."""
    if not folder.erasures.exists():
        add(folder, known_to(tx))


def near(backup: Path) -> list[Path]:
    """A backup that was carried to another machine may have its journal beside it, or above."""
    journals = (Folder(place).erasures for place in backup.resolve().parents[:2])
    return [path for path in journals if path.is_file()]


def read(path: Path) -> set[str]:
    """Strict, because the wrong file read as an empty journal would bring people back."""
    try:
        text = path.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise StoreError(f"{path} cannot be read: {error.strerror}.") from None
    ids = set()
    for number, raw in enumerate(text.splitlines(), 1):
        line = raw.strip(" \t\0")  # a power cut can leave zeros
        if entry := _ENTRY.fullmatch(line):
            ids.add(entry[1])
        elif line and not _CUT_OFF.fullmatch(line):
            raise StoreError(f"{path}: line {number} is not an entry of a journal of erasures.")
    return ids
