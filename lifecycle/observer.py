"""Follows the committed events, and vouches for them at the start and end of a lifecycle."""

import asyncio
import secrets
from collections.abc import Callable

from compiler.digests import Json, digest
from lifecycle.acts import move
from lifecycle.state import Lifecycle
from lifecycle.store.database import Store
from lifecycle.store.tx import Tx


class BrokenChain(Exception):
    pass


class Observer:
    def __init__(self, store: Store) -> None:
        self.identity = secrets.token_hex(8)
        self._store = store
        self._waiters: set[asyncio.Event] = set()
        store.listeners.append(self._wake)

    def _wake(self) -> None:
        for waiter in self._waiters:
            waiter.set()

    async def wait_for(
        self, wanted: Callable[[Json], object], *, cursor: int = 0, deadline: float = 10
    ) -> Json:
        """The first wanted event after `cursor`, whether it is committed already or yet to be."""

        def replay(tx: Tx) -> Json | None:
            nonlocal cursor
            for seq, event in list(tx.events.after(cursor)):
                cursor = seq
                if wanted(event):
                    return event
            return None

        # Subscribed before reading, so that no commit can fall between the two.
        committed = asyncio.Event()
        self._waiters.add(committed)
        try:
            async with asyncio.timeout(deadline):
                while (event := await self._store.commit(replay)) is None:
                    await committed.wait()
                    committed.clear()
                return event
        finally:
            self._waiters.discard(committed)

    def attach(self, tx: Tx, life: Lifecycle) -> None:
        start = {"starting_revision": life.revision, "cursor": tx.events.cursor()}
        move(tx, life, "observe", None, observer=self.identity, source="sqlite:events", **start)

    def seal(self, tx: Tx, life: Lifecycle) -> Json:
        """Recomputes the chain from what is stored, and names its end and who was bound."""
        head, count, members = None, 0, []
        for count, event in enumerate(tx.events.of(life.id), 1):
            stored = event.pop("digest")
            if (event["revision"], event["prev"], digest(event)) != (count, head, stored):
                raise BrokenChain(f"lifecycle {life.id} at revision {count}")
            head = stored
            if "binding" in event["blobs"]:
                members.append(event["blobs"]["binding"])
        if head != life.head:
            raise BrokenChain(f"lifecycle {life.id} is cut off after revision {count}")
        return {
            "observer": self.identity,
            "revision": count,
            "head": head,
            "membership": digest(members),
        }
