"""What polling and the webhook share: an update is on the disk before Telegram hears so."""

import logging
from collections.abc import Sequence
from contextlib import suppress

from telegram import error as errors

from bot.api import outcomes, updates
from bot.clock import Clock, wait
from bot.settings import CannotRun
from compiler.digests import Json
from lifecycle import calendar
from lifecycle.acts import tell_coaches
from lifecycle.intake import invites
from lifecycle.store.tx import Commit, Tx

KEPT_BY_TELEGRAM = calendar.DAY
NOTED_EVERY = 5 * calendar.MINUTE
LONGEST_BACKOFF = 30
STRANGER_BACKLOG = 20  # beyond this many waiting, a stranger's updates are not kept

log = logging.getLogger("kkini.ingress")


class Ingress:
    def __init__(self, commit: Commit, clock: Clock, last_contact: float | None) -> None:
        self.clock = clock
        self.failures = 0  # in a row
        self._commit = commit
        self._last_contact = last_contact
        self._noted = 0.0
        self._rival_reported = False

    async def receive(self, batch: Sequence[object]) -> int | None:
        """Commits the batch, and returns the id of its last update."""
        raws = [raw for raw in batch if isinstance(raw, dict) and updates.has_id(raw)]

        def store(tx: Tx) -> None:
            for raw in raws:
                chat_id = updates.chat_of(raw)
                if not _floods(tx, chat_id, raw):
                    tx.inbox.add(raw["update_id"], chat_id, raw, tx.now)

        if not raws:
            return None
        await self._commit(store)
        return int(raws[-1]["update_id"])

    async def reached(self, asked_at: float) -> None:
        """Telegram answered a call made at `asked_at`."""
        since, now = self._last_contact, self.clock.now()
        if self.failures:
            log.info("Telegram answers again")
        self._last_contact, self.failures = now, 0
        if since is not None and asked_at - since > KEPT_BY_TELEGRAM:
            log.warning("Telegram was not reached for over 24 hours; older updates are gone")
            until = asked_at - KEPT_BY_TELEGRAM
            await self._commit(lambda tx: tell_coaches(tx, "outage", since=since, until=until))
        if now - self._noted >= NOTED_EVERY:
            self._noted = now
            await self._commit(lambda tx: tx.meta.set("last_contact", now))

    def missed(self, cause: str) -> None:
        self.failures += 1
        if self.failures == 1:
            log.warning("No updates from Telegram (%s); trying again", cause)

    async def report_rival(self) -> None:
        if not self._rival_reported:
            self._rival_reported = True
            log.warning("Another program uses this token, and may be taking updates")
            await self._commit(lambda tx: tell_coaches(tx, "rival"))

    async def back_off(self, error: Exception) -> None:
        if outcomes.token_refused(error):
            raise CannotRun(
                "KKINI_BOT_TOKEN: Telegram no longer accepts this token."
                " Get the new one from @BotFather."
            ) from None
        self.missed(type(error).__name__)
        if rival := isinstance(error, errors.Conflict):
            await self.report_rival()
        if isinstance(error, errors.RetryAfter):
            await wait(self.clock, outcomes.seconds_of(error))
        elif rival or self.failures > 1:  # one failure is most often a connection gone stale
            await wait(self.clock, min(2 ** min(self.failures, 8) / 4, LONGEST_BACKOFF))


def _floods(tx: Tx, chat_id: int | None, raw: Json) -> bool:
    if chat_id is None or not tx.inbox.has_backlog(chat_id, STRANGER_BACKLOG):
        return False
    if tx.coaches.find(chat_id) or tx.lifecycles.in_chat(chat_id):
        return False
    # Whoever opened their invite during an outage is a customer as soon as that is applied.
    waiting = (arrival.payload for arrival in tx.inbox.first(chat_id, STRANGER_BACKLOG + 1))
    return not any(_opens_invite(tx, payload) for payload in (raw, *waiting))


def _opens_invite(tx: Tx, raw: Json) -> bool:
    with suppress(updates.Malformed):
        if (update := updates.read(raw)) and update.private and update.command:
            name, code = update.command
            return name == "start" and bool(invites.invited(tx, code.strip(), update.sent_at))
    return False
