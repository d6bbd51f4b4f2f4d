"""Time, behind the two calls that a stand-in clock also has."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def now(self) -> float: ...

    def call_at(self, when: float, callback: Callable[[], object], /) -> Timer: ...


class SystemClock:
    # The loop's timers stand still while the machine sleeps, so a long one rings early and its
    # owner looks at the time again.
    LONGEST_TIMER = 300

    def now(self) -> float:
        return time.time()

    def call_at(self, when: float, callback: Callable[[], object], /) -> Timer:
        delay = min(when - self.now(), self.LONGEST_TIMER)
        return asyncio.get_running_loop().call_later(delay, callback)


async def wait(clock: Clock, seconds: float) -> None:
    rang = asyncio.Event()
    timer = clock.call_at(clock.now() + seconds, rang.set)
    try:
        await rang.wait()
    finally:
        timer.cancel()
