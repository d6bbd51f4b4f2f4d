"""The inbox, the outbox and the jobs. The last two hold only unfinished work."""

import sqlite3
from dataclasses import dataclass
from typing import Any

from compiler.digests import Json
from lifecycle.store import codec
from lifecycle.work import Intent, Job, Priority


@dataclass(frozen=True)
class Arrival:
    id: int
    update_id: int
    chat_id: int | None
    failures: int
    payload: Json


class Inbox:
    _HEADS = "SELECT min(id) FROM inbox WHERE state = 'pending' GROUP BY chat_id"

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(self, update_id: int, chat_id: int | None, payload: Json, now: float) -> bool:
        """False for a repeat. Ids may go backwards, so only an equal one is a repeat."""
        added = self._db.execute(
            "INSERT OR IGNORE INTO inbox (update_id, received_at, chat_id, payload)"
            " VALUES (?, ?, ?, ?)",
            (update_id, now, chat_id, codec.dumps(payload)),
        )
        return added.rowcount == 1

    def heads(self) -> list[Arrival]:
        """The oldest pending update of each chat, so that one sender's flood delays only them."""
        return self._select(f"id IN ({self._HEADS}) ORDER BY id")

    def head_ids(self) -> set[int]:
        return {id for (id,) in self._db.execute(self._HEADS)}

    def head(self, chat_id: int | None) -> Arrival | None:
        return next(iter(self.first(chat_id, 1)), None)

    def first(self, chat_id: int | None, most: int) -> list[Arrival]:
        where = "state = 'pending' AND chat_id IS ? ORDER BY id LIMIT ?"
        return self._select(where, chat_id, most)

    def has_backlog(self, chat_id: int, length: int) -> bool:
        query = "SELECT 1 FROM inbox WHERE state = 'pending' AND chat_id = ? LIMIT 1 OFFSET ?"
        return self._db.execute(query, (chat_id, length - 1)).fetchone() is not None

    def finish(self, arrival: Arrival) -> None:
        self._db.execute(
            "UPDATE inbox SET state = 'done', chat_id = NULL, payload = NULL WHERE id = ?",
            (arrival.id,),
        )

    def discard(self, arrival: Arrival) -> None:
        """For an update that changed nothing, so that a repeat of it is harmless."""
        self._db.execute("DELETE FROM inbox WHERE id = ?", (arrival.id,))

    def fail(self, arrival: Arrival, set_aside: bool) -> None:
        self._db.execute(
            "UPDATE inbox SET failures = failures + 1, state = ? WHERE id = ?",
            ("set_aside" if set_aside else "pending", arrival.id),
        )

    def count(self, state: str) -> int:
        # Spelt out for `pending`, which lets SQLite use the partial index.
        where = "state = 'pending' AND state = ?" if state == "pending" else "state = ?"
        query = f"SELECT count(*) FROM inbox WHERE {where}"
        return int(self._db.execute(query, (state,)).fetchone()[0])

    def prune(self, done_before: float, set_aside_before: float) -> None:
        self._db.execute(
            "DELETE FROM inbox WHERE (state = 'done' AND received_at < ?)"
            " OR (state = 'set_aside' AND received_at < ?)",
            (done_before, set_aside_before),
        )

    def drop_set_aside(self, chat_id: int) -> None:
        self._db.execute("DELETE FROM inbox WHERE state = 'set_aside' AND chat_id = ?", (chat_id,))

    def _select(self, where: str, *values: Any) -> list[Arrival]:
        query = f"SELECT id, update_id, chat_id, failures, payload FROM inbox WHERE {where}"
        return [
            Arrival(id, update_id, chat_id, failures, codec.loads(payload))
            for id, update_id, chat_id, failures, payload in self._db.execute(query, values)
        ]


class Outbox:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(self, intent: Intent) -> None:
        if intent.key is not None and self.waits(intent.key):
            return
        self._db.execute(
            "INSERT INTO outbox"
            " (chat_id, kind, args, lifecycle_id, guarded, priority, not_before, key)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(intent.chat_id, intent.kind, codec.dumps(intent.args), intent.lifecycle_id),
                *(intent.guarded, intent.priority, intent.not_before, intent.key),
            ),
        )

    def due(self, now: float, limit: int) -> list[Intent]:
        """The first intent of each chat that is free.

        One that waits for its time blocks nothing. One that is in flight, or waits to be tried
        again, keeps the order of its chat; only an emergency passes it.
        """
        return self._select(
            """NOT in_flight AND not_before <= ?1 AND retry_at <= ?1 AND NOT EXISTS (
                SELECT 1 FROM outbox other WHERE other.chat_id = outbox.chat_id AND (
                    (other.priority, other.id) < (outbox.priority, outbox.id)
                        AND other.not_before <= ?1
                    OR (other.in_flight OR other.retry_at > ?1) AND outbox.priority > ?2))
            ORDER BY priority, id LIMIT ?3""",
            now,
            Priority.EMERGENCY,
            limit,
        )

    def next_due(self, now: float) -> float | None:
        query = "SELECT min(max(not_before, retry_at)) FROM outbox"
        query += " WHERE max(not_before, retry_at) > ?"
        due: float | None = self._db.execute(query, (now,)).fetchone()[0]
        return due

    def launch(self, intent: Intent) -> None:
        intent.attempts += 1
        self._db.execute(
            "UPDATE outbox SET in_flight = 1, attempts = ? WHERE id = ?",
            (intent.attempts, intent.id),
        )

    def retry(self, intent: Intent, at: float) -> None:
        self._db.execute(
            "UPDATE outbox SET in_flight = 0, retry_at = ? WHERE id = ?", (at, intent.id)
        )

    def put_off(self, intent: Intent, until: float) -> None:
        """Unlike a retry, this lets the rest of its chat pass."""
        self._db.execute(
            "UPDATE outbox SET in_flight = 0, not_before = ? WHERE id = ?", (until, intent.id)
        )

    def remove(self, intent: Intent) -> None:
        self._db.execute("DELETE FROM outbox WHERE id = ?", (intent.id,))

    def waits(self, key: str) -> bool:
        query = "SELECT 1 FROM outbox WHERE key = ? AND NOT in_flight"
        return self._db.execute(query, (key,)).fetchone() is not None

    def withdraw(self, key: str) -> None:
        self._db.execute("DELETE FROM outbox WHERE key = ? AND NOT in_flight", (key,))

    def all(self) -> list[Intent]:
        return self._select("1 ORDER BY id")

    def in_flight(self) -> list[Intent]:
        return self._select("in_flight")

    def busy(self, chat_id: int | None) -> bool:
        query = "SELECT 1 FROM outbox WHERE chat_id = ? AND in_flight"
        return self._db.execute(query, (chat_id,)).fetchone() is not None

    def of(self, lifecycle_id: str, *, in_flight: bool) -> list[Intent]:
        return self._select("lifecycle_id = ? AND in_flight = ?", lifecycle_id, in_flight)

    def count(self, kind: str | None = None) -> int:
        query = "SELECT count(*) FROM outbox WHERE kind = coalesce(?, kind)"
        return int(self._db.execute(query, (kind,)).fetchone()[0])

    def delete_of(self, lifecycle_id: str) -> None:
        self._db.execute("DELETE FROM outbox WHERE lifecycle_id = ?", (lifecycle_id,))

    def _select(self, where: str, *values: Any) -> list[Intent]:
        rows = self._db.execute(
            "SELECT chat_id, kind, args, lifecycle_id, guarded, priority, not_before, key,"
            f" attempts, id FROM outbox WHERE {where}",
            values,
        )
        return [Intent(chat, kind, codec.loads(args), *rest) for chat, kind, args, *rest in rows]


class Jobs:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def schedule(self, job: Job, *, replace: bool = True) -> None:
        self._db.execute(
            f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO jobs"
            " (kind, subject, due_at, lifecycle_id, args) VALUES (?, ?, ?, ?, ?)",
            (job.kind, job.subject, job.due_at, job.lifecycle_id, codec.dumps(job.args)),
        )

    def due(self, now: float, limit: int) -> list[Job]:
        return self._select("running = 0 AND due_at <= ? ORDER BY due_at, id LIMIT ?", now, limit)

    def next_due(self) -> float | None:
        query = "SELECT min(due_at) FROM jobs WHERE running = 0"
        due: float | None = self._db.execute(query).fetchone()[0]
        return due

    def start(self, job: Job) -> bool:
        """False if an earlier job of the same round has cancelled or replaced it."""
        return self._db.execute("UPDATE jobs SET running = 1 WHERE id = ?", (job.id,)).rowcount == 1

    def finish(self, job: Job) -> None:
        self._db.execute("DELETE FROM jobs WHERE id = ?", (job.id,))

    def retry(self, job: Job, at: float) -> None:
        self._db.execute(
            "UPDATE jobs SET running = 0, attempts = attempts + 1, due_at = ? WHERE id = ?",
            (at, job.id),
        )

    def release_all(self) -> None:
        self._db.execute("UPDATE jobs SET running = 0 WHERE running = 1")

    def cancel(self, kind: str, subject: str) -> None:
        self._db.execute("DELETE FROM jobs WHERE kind = ? AND subject = ?", (kind, subject))

    def of(self, lifecycle_id: str) -> list[Job]:
        return self._select("lifecycle_id = ?", lifecycle_id)

    def _select(self, where: str, *values: Any) -> list[Job]:
        rows = self._db.execute(
            "SELECT kind, subject, due_at, lifecycle_id, args, attempts, id"
            f" FROM jobs WHERE {where}",
            values,
        )
        return [
            Job(kind, subject, due_at, lifecycle_id, codec.loads(args), attempts, id)
            for kind, subject, due_at, lifecycle_id, args, attempts, id in rows
        ]
