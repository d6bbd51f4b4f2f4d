"""The loop that makes everything happen, one durable commit a round.

A round takes what was handed in (updates, outcomes), runs the jobs that are due, applies the
inbox and claims intents. Nothing is sent, started or answered until the round has committed.
"""

import asyncio
from collections import Counter
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from bot.clock import Clock, Timer
from lifecycle.store.database import DiskFailure, Store
from lifecycle.store.tx import Tx

T = TypeVar("T")
Work = Callable[[], Coroutine[Any, Any, None]]


@dataclass
class Round:
    """What a round leaves for after its commit."""

    tx: Tx
    work: list[tuple[str, Work]] = field(default_factory=list)
    next_at: float | None = None

    def then(self, name: str, work: Work) -> None:
        self.work.append((name, work))

    def again_at(self, at: float | None) -> None:
        if at is not None:
            self.next_at = at if self.next_at is None else min(self.next_at, at)


class Engine:
    def __init__(self, store: Store, clock: Clock) -> None:
        self.steps: list[Callable[[Round], None]] = []
        self.counts: Counter[tuple[str, str]] = Counter()
        self.tasks: set[asyncio.Task[None]] = set()
        self._store = store
        self._clock = clock
        self._handed: list[tuple[Callable[[Tx], Any], asyncio.Future[Any]]] = []
        self._due = asyncio.Event()
        self._quiet = asyncio.Event()
        self._in_round = False
        self._timer: Timer | None = None
        self._failure: BaseException | None = None

    def commit(self, decide: Callable[[Tx], T], /) -> asyncio.Future[T]:
        """Runs `decide` in the next round, in a savepoint of its own."""
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._handed.append((decide, future))
        self.wake()
        return future

    def wake(self) -> None:
        self._quiet.clear()
        self._due.set()

    async def quiet(self) -> None:
        """Returns when nothing is due and no send or job is under way."""
        while not self._quiet.is_set():
            await self._quiet.wait()

    async def run(self) -> None:
        self.wake()
        try:
            while True:
                await self._due.wait()
                self._due.clear()
                if self._failure:
                    raise self._failure
                self._in_round = True
                await self._round()
        finally:
            if self._timer:
                self._timer.cancel()
            await self.stop_tasks()

    async def stop_tasks(self, name: str | None = None) -> int:
        tasks = [task for task in self.tasks if name in (None, task.get_name())]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        return len(tasks)

    async def _round(self) -> None:
        handed, self._handed = self._handed, []
        answers: list[tuple[asyncio.Future[Any], Callable[[], None]]] = []

        def decide_all(tx: Tx) -> Round:
            for decide, future in handed:
                if not future.cancelled():
                    answers.append((future, _answer(tx, decide, future)))
            round = Round(tx)
            for step in self.steps:
                step(round)
            return round

        round = await self._store.commit(decide_all)
        for name, work in round.work:
            task = asyncio.create_task(work(), name=name)
            task.add_done_callback(self._ended)
            self.tasks.add(task)
        for future, answer in answers:
            if not future.cancelled():
                answer()
        self._set_timer(round.next_at)
        self._in_round = False
        self._note_quiet()
        if self._due.is_set():
            await asyncio.sleep(0)  # a round that wrote nothing has not let anyone else run

    def _set_timer(self, at: float | None) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if at is not None and at <= self._clock.now():
            self.wake()
        elif at is not None:
            self._timer = self._clock.call_at(at, self.wake)

    def _ended(self, task: asyncio.Task[None]) -> None:
        """A task that dies takes the service with it, and the restart finds its work."""
        self.tasks.discard(task)
        if not task.cancelled() and task.exception():
            self._failure = task.exception()
            self.wake()
        self._note_quiet()

    def _note_quiet(self) -> None:
        if not (self.tasks or self._in_round or self._due.is_set()):
            self._quiet.set()


def _answer(tx: Tx, decide: Callable[[Tx], T], future: asyncio.Future[T]) -> Callable[[], None]:
    try:
        with tx.decision():
            return partial(future.set_result, decide(tx))
    except DiskFailure:
        raise
    except Exception as error:
        return partial(future.set_exception, error)
