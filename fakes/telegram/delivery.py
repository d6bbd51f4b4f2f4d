"""The Bot API methods by which a bot gets its updates: long polling or a webhook."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from fakes.clock import Clock
from fakes.telegram.errors import ApiError, bad_request, conflict
from fakes.telegram.updates import Updates
from fakes.telegram.webhook import Webhook
from fakes.telegram.wire import Json

LONGEST_POLL_SECONDS = 50
LOOPBACK = {"127.0.0.1", "::1", "localhost"}
OTHER_POLL = (
    "terminated by other getUpdates request; make sure that only one bot instance is running"
)
WEBHOOK_ACTIVE = (
    "can't use getUpdates method while webhook is active; "
    "use deleteWebhook to delete the webhook first"
)


@dataclass
class _Poll:
    offset: int
    started_at: float
    ended_by: ApiError | None = None


class Delivery:
    def __init__(self, updates: Updates, clock: Clock, *, throttled: bool) -> None:
        self._updates = updates
        self._clock = clock
        self._throttled = throttled
        self._poll = _Poll(0, -math.inf)
        self._webhook: Webhook | None = None

    async def get_updates(self, params: Json) -> list[Json]:
        if self._webhook:
            raise conflict(WEBHOOK_ACTIVE)
        poll = _Poll(params.get("offset", 0), self._clock.now())
        limit, timeout = self._limit_and_timeout(poll, params)
        self.end_poll(conflict(OTHER_POLL))
        self._poll = poll
        self._remember_allowed(params)
        self._updates.confirm_below(poll.offset)

        def look() -> list[Json]:
            if poll.ended_by:
                raise poll.ended_by
            return self._updates.batch(limit)

        with suppress(TimeoutError):
            return await self._updates.changed.until(look, timeout)
        return []

    async def set_webhook(self, params: Json) -> bool:
        url, secret = params.get("url", ""), params.get("secret_token", "")
        if url and urlsplit(url).hostname not in LOOPBACK:
            raise bad_request("bad webhook: the stand-in posts only to loopback")
        if not re.fullmatch(r"[A-Za-z0-9_-]{0,256}", secret):
            raise bad_request("secret token contains unallowed characters")
        await self.delete_webhook(params)
        if url:
            self.end_poll(conflict("terminated by setWebhook request"))
            self._remember_allowed(params)
            connections = min(max(params.get("max_connections", 40), 1), 100)
            self._webhook = Webhook(url, secret, connections, self._updates, self._clock)
        return True

    async def delete_webhook(self, params: Json) -> bool:
        webhook, self._webhook = self._webhook, None
        if webhook:
            await webhook.close()
        if params.get("drop_pending_updates"):
            self._updates.discard()
        return True

    def get_webhook_info(self, params: Json) -> Json:
        pending = len(self._updates.pending())
        info: Json = {"url": "", "has_custom_certificate": False, "pending_update_count": pending}
        if self._updates.allowed:
            info["allowed_updates"] = self._updates.allowed
        return info | (self._webhook.info if self._webhook else {})

    def end_poll(self, error: ApiError) -> None:
        self._poll.ended_by = error
        self._updates.changed.notify()

    def _remember_allowed(self, params: Json) -> None:
        self._updates.allowed = params.get("allowed_updates", self._updates.allowed)

    def _limit_and_timeout(self, poll: _Poll, params: Json) -> tuple[int, int]:
        limit = min(max(params.get("limit", 100), 1), 100)
        timeout = min(params.get("timeout", 0), LONGEST_POLL_SECONDS)
        since = poll.started_at - self._poll.started_at
        if self._throttled and poll.offset == self._poll.offset and since < 3:
            return 1 if since < 0.5 else limit, max(timeout, 3)
        return limit, timeout
