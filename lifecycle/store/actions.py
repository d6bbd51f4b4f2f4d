"""What a button, or a reply to one of our messages, stands for."""

import secrets
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from compiler.digests import Json
from lifecycle.store import codec
from lifecycle.work import Intent


class Action(NamedTuple):
    name: str
    args: Json  # ids, and the digests of what was shown


class Keyboards:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(self, intent: Intent, actions: Sequence[Action], now: float) -> str:
        id, message_id = secrets.token_urlsafe(12), intent.args.get("edit")
        stored = codec.dumps([[*action] for action in actions])
        self._db.execute(
            "INSERT INTO keyboards VALUES (?, ?, ?, ?, ?, ?)",
            (id, intent.chat_id, message_id, intent.lifecycle_id, stored, now),
        )
        return id

    def place(self, id: str, message_id: int) -> None:
        self._db.execute("UPDATE keyboards SET message_id = ? WHERE id = ?", (message_id, id))

    def find(self, id: str, index: int, chat_id: int, message_id: int) -> Action | None:
        """A keyboard whose send had no receipt may be on any message of its chat."""
        row = self._db.execute(
            "SELECT actions FROM keyboards"
            " WHERE id = ?1 AND chat_id = ?2 AND coalesce(message_id, ?3) = ?3",
            (id, chat_id, message_id),
        ).fetchone()
        actions = codec.loads(row[0]) if row else []
        return Action(*actions[index]) if index < len(actions) else None

    def remove(self, id: str) -> None:
        self._db.execute("DELETE FROM keyboards WHERE id = ?", (id,))

    def count(self, lifecycle_id: str) -> int:
        query = "SELECT count(*) FROM keyboards WHERE lifecycle_id = ?"
        return int(self._db.execute(query, (lifecycle_id,)).fetchone()[0])

    def delete_of(self, lifecycle_id: str) -> int:
        query = "DELETE FROM keyboards WHERE lifecycle_id = ?"
        return self._db.execute(query, (lifecycle_id,)).rowcount

    def prune(self, before: float) -> None:
        self._db.execute("DELETE FROM keyboards WHERE created_at < ?", (before,))


class Links:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(self, intent: Intent, message_id: int, action: Action, now: float) -> None:
        self._db.execute(
            "INSERT OR REPLACE INTO links VALUES (?, ?, ?, ?, ?)",
            (intent.chat_id, message_id, intent.lifecycle_id, codec.dumps([*action]), now),
        )

    def remove(self, chat_id: int, message_id: int) -> None:
        self._db.execute(
            "DELETE FROM links WHERE chat_id = ? AND message_id = ?", (chat_id, message_id)
        )

    def find(self, chat_id: int, message_id: int) -> Action | None:
        query = "SELECT action FROM links WHERE chat_id = ? AND message_id = ?"
        row = self._db.execute(query, (chat_id, message_id)).fetchone()
        return Action(*codec.loads(row[0])) if row else None

    def delete_of(self, lifecycle_id: str) -> int:
        query = "DELETE FROM links WHERE lifecycle_id = ?"
        return self._db.execute(query, (lifecycle_id,)).rowcount

    def prune(self, before: float) -> None:
        self._db.execute("DELETE FROM links WHERE created_at < ?", (before,))
