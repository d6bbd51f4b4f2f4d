"""The queue of updates that the bot has not confirmed yet."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from fakes.clock import Clock
from fakes.telegram.signals import Signal
from fakes.telegram.wire import Json

RETENTION_SECONDS = 24 * 3600
TAP_RETENTION_SECONDS = 150
QUIET_WEEK_SECONDS = 7 * 24 * 3600
FIRST_ID = 700_000_001
REWIND = 1_000_000


@dataclass(eq=False)
class Queued:
    id: int
    update: Json
    expires_at: float
    lane: str  # a webhook gets the updates of one lane one at a time
    served: bool = False


class Updates:
    def __init__(self, clock: Clock, changed: Signal) -> None:
        self.changed = Signal(changed)
        self.allowed: list[str] = []  # empty means every kind
        self.confirmed: list[Json] = []
        self.expired: list[Json] = []
        self.forward: Callable[[Queued], None] | None = None  # set while there is a webhook
        self._clock = clock
        self._queue: deque[Queued] = deque()
        self._repeats: deque[Queued] = deque()
        self._next_id = FIRST_ID
        self._rewind = 0
        self._last_at: float | None = None

    def announce(self, kind: str, payload: Json, lane: str) -> Json:
        """Queue an update, unless the bot asked not to get its kind."""
        if self.allowed and kind not in self.allowed:
            return {kind: payload}
        return self.push({kind: payload}, lane)

    def push(self, fields: Json, lane: str = "") -> Json:
        update_id = self._take_id()
        return self._add(self._queue, update_id, {"update_id": update_id} | fields, lane)

    def repeat(self, update: Json) -> None:
        self._add(self._repeats, update["update_id"], update, "")

    def rewind(self, by: int = REWIND) -> None:
        self._rewind = by

    def pending(self) -> list[Queued]:
        self._expire()
        return [*self._queue, *self._repeats]

    def batch(self, limit: int) -> list[Json]:
        if any(map(self.is_expired, islice(self._queue, limit))):
            self._expire()
        # A repeat waits until its original is confirmed, or its id could confirm unseen updates.
        repeats = [r for r in self._repeats if all(r.id != queued.id for queued in self._queue)]
        batch = [*repeats, *islice(self._queue, limit)][:limit]
        for queued in batch:
            queued.served = True
        return [queued.update for queued in batch]

    def confirm_below(self, offset: int) -> None:
        """What the `offset` of getUpdates does. One far outside the queue is ignored."""
        self._repeats = deque(repeat for repeat in self._repeats if not repeat.served)
        if offset < 0:
            self.discard(keep=-offset)
        elif offset <= self._next_id + 10:
            while self._queue and self._queue[0].id < offset:
                self.confirmed.append(self._queue.popleft().update)
        self.changed.notify()

    def confirm(self, queued: Queued) -> None:
        if queued in self._queue:
            self._queue.remove(queued)
            self.confirmed.append(queued.update)
        elif queued in self._repeats:
            self._repeats.remove(queued)
        self.changed.notify()

    def discard(self, keep: int = 0) -> None:
        """Dropping the backlog counts as confirming it: the bot asked, and answers for the loss."""
        while len(self._queue) > keep:
            self.confirmed.append(self._queue.popleft().update)

    def is_expired(self, queued: Queued) -> bool:
        return queued.expires_at <= self._clock.now()

    def _expire(self) -> None:
        self.expired += [queued.update for queued in self._queue if self.is_expired(queued)]
        self._queue = deque(queued for queued in self._queue if not self.is_expired(queued))

    def _take_id(self) -> int:
        now = self._clock.now()
        if self._last_at is not None and now - self._last_at >= QUIET_WEEK_SECONDS:
            self._expire()
            self.rewind()
        if not self._queue:  # ids within the queue always rise
            self._next_id -= self._rewind
            self._rewind = 0
        self._last_at = now
        self._next_id += 1
        return self._next_id - 1

    def _add(self, queue: deque[Queued], update_id: int, update: Json, lane: str) -> Json:
        retention = TAP_RETENTION_SECONDS if "callback_query" in update else RETENTION_SECONDS
        queued = Queued(update_id, update, self._clock.now() + retention, lane)
        queue.append(queued)
        if self.forward:
            self.forward(queued)
        self.changed.notify()
        return update
