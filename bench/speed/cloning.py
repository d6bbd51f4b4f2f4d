"""Copies of a customer whom the real bot has stored, each under an identity of their own.

A copy gets its own ids, secret, chat and name, so every blob, event and capability gets a new
digest. Times, and the ids of messages and updates inside the record, stay those of the original.
"""

import hashlib
import hmac
import json
import re
import secrets
import sqlite3
from collections.abc import Callable
from typing import Any

from compiler.digests import digest

Row = dict[str, Any]
Names = dict[str, str]  # what a copy says in place of each of the original's identifiers

_OWN_ROWS = {
    "blobs": "lifecycle_id = :id",
    "events": "lifecycle_id = :id",
    "lifecycles": "id = :id",
    "cycles": "lifecycle_id = :id",
    "days": "id BETWEEN :id || '/' AND :id || '/~'",
    "jobs": "lifecycle_id = :id",
    "keyboards": "lifecycle_id = :id",
    "links": "lifecycle_id = :id",
}
_NUMBERED = {"events": "seq", "jobs": "id"}  # by SQLite
_MESSAGES_APART = 100_000


class Original:
    def __init__(self, db: sqlite3.Connection, chat_id: int) -> None:
        self._db, self._chat_id = db, chat_id
        db.row_factory = sqlite3.Row
        life = db.execute("SELECT * FROM lifecycles WHERE chat_id = ?", (chat_id,)).fetchone()
        self._name, self._secret = life["name"], json.loads(life["document"])["secret"]
        rows = {
            table: [dict(row) for row in db.execute(_select(table), {"id": life["id"]})]
            for table in _OWN_ROWS
        }
        self._ids = [life["id"], *(cycle["id"] for cycle in rows["cycles"])]
        self._words = re.compile(rf"([0-9a-f]{{16,}}|\b{chat_id}\b|{re.escape(self._name)})")
        self._forms = {
            table: [self._form(table, row) for row in rows[table]] for table in _OWN_ROWS
        }

    def copy(self, number: int, chat_id: int, name: str) -> None:
        secret = secrets.token_bytes(len(self._secret) // 2)
        names: Names = {id: secrets.token_hex(len(id) // 2) for id in self._ids}
        names |= {self._secret: secret.hex(), self._name: name, str(self._chat_id): str(chat_id)}
        digest_of: dict[str, Callable[[bytes], bytes]] = {
            "blobs": lambda body: hmac.digest(secret, body, "sha256"),
            "events": lambda body: hashlib.sha256(body).digest(),
        }
        for table, forms in self._forms.items():
            rows = []
            for fixed, templates in forms:
                row = fixed | {column: _fill(parts, names) for column, parts in templates.items()}
                if table == "events" and '"type":"issue_capability"' in row["body"]:
                    old, new = _capabilities(row["body"])
                    names[old], row["body"] = new, row["body"].replace(old, new)
                if table in digest_of:
                    row["digest"] = digest_of[table](row["body"].encode()).hex()
                    names[fixed["digest"]] = row["digest"]
                if row.get("chat_id") == self._chat_id:
                    row["chat_id"] = chat_id
                elif row.get("message_id"):  # in the coach's chat, which all copies share
                    row["message_id"] += number * _MESSAGES_APART
                if table == "keyboards":
                    row["id"] = secrets.token_urlsafe(32)[: len(row["id"])]
                rows.append(row)
            self._insert(table, rows)

    def _form(self, table: str, row: Row) -> tuple[Row, dict[str, list[str]]]:
        """The row, and its texts cut at whatever may be an identifier."""
        row.pop(_NUMBERED.get(table, ""), None)
        texts = {name: text for name, text in row.items() if isinstance(text, str)}
        cut = {name: self._words.split(text) for name, text in texts.items() if name != "digest"}
        return row, {name: parts for name, parts in cut.items() if len(parts) > 1}

    def _insert(self, table: str, rows: list[Row]) -> None:
        if rows:
            columns, marks = ", ".join(rows[0]), ", ".join(f":{column}" for column in rows[0])
            self._db.executemany(f"INSERT INTO {table} ({columns}) VALUES ({marks})", rows)


def _select(table: str) -> str:
    """Oldest first, so that a digest is known before anything names it."""
    order = "" if table == "links" else " ORDER BY rowid"
    return f"SELECT * FROM {table} WHERE {_OWN_ROWS[table]}{order}"


def _fill(parts: list[str], names: Names) -> str:
    filled = parts.copy()
    filled[1::2] = [names.get(word, word) for word in parts[1::2]]
    return "".join(filled)


def _capabilities(body: str) -> tuple[str, str]:
    """The original's, and the one that the copy's own cycle, text and recipient give."""
    event = json.loads(body)
    issued = {"cycle": event["cycle"], "issued": event["revision"]}
    bound = issued | event["blobs"] | {"approval": event["data"]["approval"]}
    return event["data"]["capability"], digest(bound)
