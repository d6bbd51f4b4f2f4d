"""The inbox at work: each update is applied once, in order per chat, in a savepoint of its own."""

import logging
from collections import deque
from contextlib import suppress
from functools import partial

from bot import routing
from bot.api import updates
from bot.api.client import Client
from bot.api.posts import LONGEST_TEXT
from bot.engine import Engine, Round
from bot.scene import Setup
from bot.shares import Shares
from bot.turn import Turn
from compiler.digests import Json
from lifecycle.acts import tell_coaches
from lifecycle.refusals import Refusal, Wait
from lifecycle.store.database import DiskFailure
from lifecycle.store.queues import Arrival

TRIES = 3
ALBUM_SIZE = 10
# A round's replies leave when it ends. In a rush they then travel while the next is decided.
TURNS_A_ROUND = 32

log = logging.getLogger("kkini.receiving")


class Receiver:
    def __init__(self, engine: Engine, client: Client, setup: Setup) -> None:
        self._engine = engine
        self._client = client
        self._setup = setup
        self._shares = Shares()
        self._in_line: deque[Arrival] = deque()

    def step(self, round: Round) -> None:
        """Every chat gets one turn before any gets another."""
        inbox, taken, waiting = round.tx.inbox, 0, set()
        self._in_line = self._in_line or deque(inbox.heads())
        while self._in_line and taken < TURNS_A_ROUND:
            if held_up := self._take_turn(round, self._in_line.popleft()):
                waiting.add(held_up.id)
            else:
                taken += 1
        if self._in_line or inbox.head_ids() - waiting:
            round.again_at(round.tx.now)

    def _take_turn(self, round: Round, arrival: Arrival) -> Arrival | None:
        """One update, or an album whole, so that it gets one reply. Returns what has to wait."""
        for _ in range(ALBUM_SIZE):
            if not self._take(round, arrival):
                return arrival
            behind = round.tx.inbox.head(arrival.chat_id) if _in_album(arrival) else None
            if behind is None or not _in_album(behind):
                break
            arrival = behind
        return None

    def _take(self, round: Round, arrival: Arrival) -> bool:
        """False if it has to wait for the outcome of a send, or for its chat's share."""
        tx = round.tx
        if (opens_at := self._shares.opens_at(arrival.chat_id)) > tx.now:
            round.again_at(opens_at)
            return False
        try:
            turn = self._apply(round, arrival)
        except Wait:
            return False
        except DiskFailure:
            raise
        except Exception:
            log.exception("Update %s failed", arrival.update_id)
            last_try = arrival.failures + 1 >= TRIES
            tx.inbox.fail(arrival, set_aside=last_try)
            if last_try:
                self._set_aside(round, arrival)
            return True
        self._engine.counts["updates", "applied" if turn else "ignored"] += 1
        log.debug("Update %s applied", arrival.update_id)
        if turn is not None and turn.role != "coach":
            self._shares.spend(turn.chat_id, min(len(turn.text), LONGEST_TEXT), tx.now)
        if turn is None or turn.changed_nothing:
            tx.inbox.discard(arrival)
        else:
            tx.inbox.finish(arrival)
        for method, params in turn.courtesies() if turn else ():
            round.then("courtesy", partial(self._call, method, params))
        return True

    def _apply(self, round: Round, arrival: Arrival) -> Turn | None:
        try:
            update = updates.read(arrival.payload)
        except updates.Malformed:
            log.warning("Update %s is malformed", arrival.update_id)
            return None
        if update is None:
            return None
        try:
            with round.tx.decision():
                turn = Turn(round.tx, self._setup, update, arrival.update_id)
                routing.route(turn)
        except Refusal as refusal:
            with round.tx.decision():
                turn = Turn(round.tx, self._setup, update, arrival.update_id)
                routing.refuse(turn, refusal)
        return turn

    def _set_aside(self, round: Round, arrival: Arrival) -> None:
        """The sender is told to try again, and a cry for help is heard even so."""
        self._engine.counts["updates", "set_aside"] += 1
        with round.tx.decision():
            tell_coaches(round.tx, "trouble")
        try:
            with round.tx.decision():
                if update := updates.read(arrival.payload):
                    turn = Turn(round.tx, self._setup, update, arrival.update_id)
                    routing.refuse(turn, Refusal("failed"))
        except DiskFailure:
            raise
        except Exception:
            log.exception("The sender of update %s could not be told", arrival.update_id)

    async def _call(self, method: str, params: Json) -> None:
        with suppress(Exception):  # nothing depends on a toast or a menu
            await self._client.call(method, params)


def _in_album(arrival: Arrival) -> bool:
    return updates.in_album(arrival.payload)
