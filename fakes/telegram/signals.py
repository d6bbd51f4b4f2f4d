"""Waiting for a change without sleeping or polling."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


class Signal:
    """Says that something changed, to whoever is watching and to its parent's watchers."""

    def __init__(self, parent: "Signal | None" = None) -> None:
        self._parent = parent
        self._watchers: list[asyncio.Event] = []

    def notify(self) -> None:
        for event in self._watchers:
            event.set()
        if self._parent:
            self._parent.notify()

    @contextmanager
    def watched_by(self, event: asyncio.Event) -> Iterator[None]:
        self._watchers.append(event)
        try:
            yield
        finally:
            self._watchers.remove(event)

    async def until(self, look: Callable[[], T | None], deadline: float) -> T:
        """The first true value of `look`, which is asked now and after every change."""
        changed = asyncio.Event()
        with self.watched_by(changed):
            async with asyncio.timeout(deadline):
                while not (found := look()):
                    changed.clear()
                    await changed.wait()
        return found
