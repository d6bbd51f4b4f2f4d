"""Flood control: 30 messages in any second overall, and per chat a bucket of 5 at 1 a second."""

import math
from collections import deque

from fakes.clock import Clock
from fakes.telegram.errors import too_many_requests

PER_SECOND = 30
CHAT_BURST = 5
_ROUNDING = 1e-6  # epoch seconds in a float are no finer


class FloodControl:
    def __init__(self, clock: Clock) -> None:
        self.fired = 0
        self._clock = clock
        self._recent = deque([-math.inf] * PER_SECOND, maxlen=PER_SECOND)
        self._full_at: dict[int, float] = {}  # when each chat's bucket will be full again

    def admit(self, chat_id: int) -> None:
        now = self._clock.now()
        full_at = max(self._full_at.get(chat_id, now), now)
        wait = max(self._recent[0] + 1, full_at - (CHAT_BURST - 1)) - now
        if wait > _ROUNDING:
            self.fired += 1
            raise too_many_requests(math.ceil(wait))
        self._recent.append(now)
        self._full_at[chat_id] = full_at + 1
