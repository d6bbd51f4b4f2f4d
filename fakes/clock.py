"""Clocks that a test or the demo can move. Times are seconds since the epoch."""

import asyncio
import heapq
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Protocol


class Cancellable(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def now(self) -> float: ...

    def call_at(self, when: float, callback: Callable[[], object], /) -> Cancellable: ...


@dataclass(order=True)
class Timer:
    when: float
    order: int
    callback: Callable[[], object] | None = field(compare=False)

    def cancel(self) -> None:
        self.callback = None

    def fire(self) -> None:
        callback, self.callback = self.callback, None
        if callback:
            callback()


class _Timers:
    """Timers by due time, and in order of creation where that is equal."""

    def __init__(self) -> None:
        self._heap: list[Timer] = []
        self._order = count()

    def add(self, when: float, callback: Callable[[], object]) -> Timer:
        timer = Timer(when, next(self._order), callback)
        heapq.heappush(self._heap, timer)
        return timer

    def next_due(self) -> float | None:
        while self._heap and self._heap[0].callback is None:
            heapq.heappop(self._heap)
        return self._heap[0].when if self._heap else None

    def pop_due(self, now: float) -> Timer | None:
        due = self.next_due()
        return heapq.heappop(self._heap) if due is not None and due <= now else None


class FakeClock:
    """Stands still until it is advanced."""

    def __init__(self, start: float) -> None:
        self._now = start
        self._timers = _Timers()

    def now(self) -> float:
        return self._now

    def call_at(self, when: float, callback: Callable[[], object]) -> Timer:
        timer = self._timers.add(max(when, self._now), callback)
        if when <= self._now:
            asyncio.get_running_loop().call_soon(timer.fire)
        return timer

    def next_due(self) -> float | None:
        return self._timers.next_due()

    def advance(self, seconds: float) -> None:
        self.advance_to(self._now + seconds)

    def advance_to(self, when: float) -> None:
        """Fire what falls due on the way. Each callback sees its own time as `now()`."""
        if when < self._now:
            raise ValueError(f"the clock cannot go back from {self._now} to {when}")
        while timer := self._timers.pop_due(when):
            self._now = timer.when
            timer.fire()
        self._now = when


class SkippingClock:
    """Runs with real time, and can skip ahead of it."""

    def __init__(self, offset: float = 0.0) -> None:
        self._offset = offset
        self._timers = _Timers()
        self._alarm: Cancellable | None = None

    def now(self) -> float:
        return time.time() + self._offset

    def call_at(self, when: float, callback: Callable[[], object]) -> Timer:
        timer = self._timers.add(when, callback)
        self._set_alarm()
        return timer

    def advance(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError(f"the clock cannot go back by {-seconds} seconds")
        self._offset += seconds
        self._ring()

    def _ring(self) -> None:
        try:
            while timer := self._timers.pop_due(self.now()):
                timer.fire()
        finally:
            self._set_alarm()

    def _set_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        if (due := self._timers.next_due()) is not None:
            self._alarm = asyncio.get_running_loop().call_later(due - self.now(), self._ring)
