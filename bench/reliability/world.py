"""What the simulation and the soak share: Telegram, the people, and a look at the data folder."""

import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import dataclass

from bench.reliability.cast import Cast
from bench.reliability.customer import Customer
from lifecycle.policy import Policy
from lifecycle.state import Lifecycle
from lifecycle.store.database import connect_read_only
from lifecycle.store.folder import Folder
from lifecycle.store.tx import Tx

# SQLite itself notes each update that leaves the inbox, in the transaction that applies it.
_WITNESS = """
CREATE TABLE witnessed (update_id INTEGER NOT NULL, state TEXT NOT NULL);
CREATE TRIGGER witness_applied AFTER UPDATE OF state ON inbox WHEN new.state != 'pending'
BEGIN INSERT INTO witnessed VALUES (new.update_id, new.state); END;
CREATE TRIGGER witness_ignored AFTER DELETE ON inbox WHEN old.state = 'pending'
BEGIN INSERT INTO witnessed VALUES (old.update_id, 'ignored'); END;
"""


class Stalled(Exception):
    pass


def add_witness(folder: Folder) -> None:
    with closing(sqlite3.connect(folder.database)) as db:
        db.executescript(_WITNESS)


@dataclass
class World:
    cast: Cast
    folder: Folder
    settle: Callable[[], Awaitable[None]]  # until every queue is empty; raises Stalled

    def __post_init__(self) -> None:
        self.telegram = self.cast.telegram
        self.db = connect_read_only(self.folder.database)
        self.crashes: list[int] = []  # the last event on the disk at each

    def close(self) -> None:
        self.db.close()

    @property
    def tx(self) -> Tx:
        return Tx(self.db, Policy(), self.telegram.clock.now())

    def life(self, customer: Customer) -> Lifecycle | None:
        return self.tx.lifecycles.in_chat(customer.user.id)

    def note_crash(self) -> None:
        self.crashes.append(self.tx.events.cursor())

    def backlog(self) -> dict[str, int]:
        query = """SELECT
            (SELECT count(*) FROM inbox WHERE state = 'pending'),
            (SELECT count(*) FROM outbox),
            (SELECT count(*) FROM jobs WHERE running OR attempts OR due_at <= ?)"""
        counts = self.db.execute(query, (self.telegram.clock.now(),)).fetchone()
        named = dict(zip(("inbox", "outbox", "jobs"), counts, strict=True))
        return {k: n for k, n in (named | {"unconfirmed": self.telegram.unconfirmed}).items() if n}
