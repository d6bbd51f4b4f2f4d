"""A month sends well over a hundred charts, and few are ever opened: each is drawn when it is."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from typing import Any

from coaching.chart import draw_progress


class ChartsOnDemand(ThreadPoolExecutor):
    """The bot's worker. It gives a ticket in place of a chart, and does all other work as usual."""

    def __init__(self) -> None:
        super().__init__(1)
        self._tickets: dict[bytes, Callable[[], bytes]] = {}
        self._easel = asyncio.Lock()  # matplotlib draws one figure at a time

    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if isinstance(work, partial) and work.func is draw_progress:
            ticket = b"chart %d" % len(self._tickets)
            self._tickets[ticket] = cache(work)
            return super().submit(bytes, ticket)
        return super().submit(work, *args, **kwargs)

    async def picture(self, file: bytes) -> bytes:
        """The chart, if the file is a ticket; otherwise the file."""
        if file not in self._tickets:
            return file
        async with self._easel:
            return await asyncio.to_thread(self._tickets[file])
