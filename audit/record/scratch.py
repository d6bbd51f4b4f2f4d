"""What must be remembered of a whole chain, kept out of memory.

It is a private temporary database, which spills to the disk past half a megabyte. It holds ids,
revisions and refs, and nothing from inside a blob.
"""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass

_SCHEMA = """
PRAGMA cache_size = -512;
PRAGMA journal_mode = OFF;
CREATE TABLE cycles (
    id PRIMARY KEY, stage, repeats, text, approved, approval, capability, receipts
) WITHOUT ROWID;
CREATE TABLE blobs (ref PRIMARY KEY, name, revision, archived DEFAULT 0) WITHOUT ROWID;
CREATE TABLE messages (written INTEGER PRIMARY KEY, state);
BEGIN;
"""


@dataclass
class Cycle:
    id: str
    stage: str | None = None
    repeats: str | None = None
    text: str | None = None  # the ref of its last draft, edit or copy
    approved: str | None = None  # the ref of the text that is approved
    approval: int = 0  # the revision of its last `approve`
    capability: str | None = None  # issued and not yet used
    receipts: int = 0


class Scratch:
    def __init__(self) -> None:
        self._db = sqlite3.connect("", isolation_level=None)
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def clear(self) -> None:
        for table in ("cycles", "blobs", "messages"):
            self._db.execute(f"DELETE FROM {table}")

    def cycle(self, cycle_id: str) -> Cycle:
        row = self._db.execute("SELECT * FROM cycles WHERE id = ?", (cycle_id,)).fetchone()
        return Cycle(*row) if row else Cycle(cycle_id)

    def keep(self, cycle: Cycle) -> None:
        self._db.execute(
            "REPLACE INTO cycles VALUES (?, ?, ?, ?, ?, ?, ?, ?)", tuple(vars(cycle).values())
        )

    def stages(self) -> Iterator[tuple[str, str]]:
        return self._db.execute("SELECT id, stage FROM cycles ORDER BY id")

    def name_blob(self, ref: str, name: str, revision: int) -> None:
        self._db.execute("INSERT INTO blobs VALUES (?, ?, ?, 0)", (ref, name, revision))

    def blob_name(self, ref: str) -> str | None:
        """What the first event to name it called it."""
        row = self._db.execute("SELECT name FROM blobs WHERE ref = ?", (ref,)).fetchone()
        return row[0] if row else None

    def blobs_up_to(self, revision: int) -> int:
        query = "SELECT count(*) FROM blobs WHERE revision <= ?"
        return int(self._db.execute(query, (revision,)).fetchone()[0])

    def tick_archived(self, ref: str, revision: int) -> bool:
        """Whether it was named by that revision, and not ticked before."""
        query = "UPDATE blobs SET archived = 1 WHERE ref = ? AND revision <= ? AND NOT archived"
        return self._db.execute(query, (ref, revision)).rowcount == 1

    def message(self, written: int) -> str | None:
        query = "SELECT state FROM messages WHERE written = ?"
        row = self._db.execute(query, (written,)).fetchone()
        return row[0] if row else None

    def keep_message(self, written: int, state: str) -> None:
        self._db.execute("REPLACE INTO messages VALUES (?, ?)", (written, state))
