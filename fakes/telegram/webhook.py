"""Posts updates to the bot's webhook, and posts them again until it answers 2xx."""

import asyncio
from collections import deque
from itertools import count

import aiohttp

from fakes.clock import Clock
from fakes.telegram.updates import Queued, Updates
from fakes.telegram.wire import Json

SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
SILENCE_SECONDS = 60
LONGEST_PAUSE_SECONDS = 60
LONGEST_RETRY_AFTER_SECONDS = 3600


class Webhook:
    def __init__(
        self, url: str, secret: str, connections: int, updates: Updates, clock: Clock
    ) -> None:
        self.info: Json = {"url": url, "max_connections": connections}
        self._updates = updates
        self._clock = clock
        self._lanes: dict[str, deque[Queued]] = {}
        self._workers: set[asyncio.Task[None]] = set()
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=connections),
            headers={SECRET_HEADER: secret} if secret else {},
            timeout=aiohttp.ClientTimeout(sock_read=SILENCE_SECONDS),
        )
        updates.forward = self._offer
        for queued in updates.pending():
            self._offer(queued)

    async def close(self) -> None:
        self._updates.forward = None
        for worker in self._workers:
            worker.cancel()
        await asyncio.gather(*self._workers, return_exceptions=True)
        await self._session.close()

    def _offer(self, queued: Queued) -> None:
        if queued.lane not in self._lanes:
            self._lanes[queued.lane] = deque()
            worker = asyncio.create_task(self._drain(queued.lane))
            self._workers.add(worker)
            worker.add_done_callback(self._workers.discard)
        self._lanes[queued.lane].append(queued)

    async def _drain(self, lane: str) -> None:
        while self._lanes[lane]:
            await self._deliver(self._lanes[lane].popleft())
        del self._lanes[lane]

    async def _deliver(self, queued: Queued) -> None:
        for attempt in count():
            if self._updates.is_expired(queued):
                return
            retry_after = await self._post(queued.update)
            if retry_after is None:
                self._updates.confirm(queued)
                return
            backoff = min(2**attempt, LONGEST_PAUSE_SECONDS) if attempt else 0
            await self._pause(retry_after or backoff)

    async def _post(self, update: Json) -> int | None:
        """None once the bot has the update; otherwise its Retry-After, or 0."""
        try:
            async with self._session.post(
                self.info["url"], json=update, allow_redirects=False
            ) as response:
                if 200 <= response.status < 300:
                    return None
        except (aiohttp.ClientError, TimeoutError):
            self._note("Connection failed")
            return 0
        self._note(f"Wrong response from the webhook: {response.status} {response.reason}")
        asked = response.headers.get("Retry-After", "")
        return min(int(asked), LONGEST_RETRY_AFTER_SECONDS) if asked.isdecimal() else 0

    def _note(self, error: str) -> None:
        self.info |= {"last_error_date": int(self._clock.now()), "last_error_message": error}
        self._updates.changed.notify()

    async def _pause(self, seconds: float) -> None:
        over = asyncio.Event()
        timer = self._clock.call_at(self._clock.now() + seconds, over.set)
        try:
            await over.wait()
        finally:
            timer.cancel()
