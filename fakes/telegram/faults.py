"""What can go wrong between a bot and Telegram, and which call it happens to."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import httpx

from fakes.telegram.errors import ApiError, bad_request, too_many_requests
from fakes.telegram.wire import Json, Response, failure

RETRY_AFTER_SECONDS = 5


class Fault(Enum):
    # The request never left, and the bot can tell.
    CONNECTION_REFUSED = auto()
    CONNECT_TIMEOUT = auto()
    POOL_TIMEOUT = auto()
    # Telegram says no.
    TOO_MANY_REQUESTS = auto()
    BAD_REQUEST = auto()
    # Nothing happened, but the bot cannot know.
    DROPPED_THEN_HUNG_UP = auto()
    DROPPED_THEN_502 = auto()
    DROPPED_THEN_BARE_429 = auto()
    # It happened, but the bot cannot know.
    DELIVERED_THEN_HUNG_UP = auto()
    DELIVERED_THEN_RESET = auto()
    DELIVERED_THEN_TIMED_OUT = auto()
    DELIVERED_THEN_500 = auto()
    DELIVERED_THEN_NOT_JSON = auto()
    DELIVERED_THEN_WRONG_SHAPE = auto()

    @property
    def delivers(self) -> bool:
        return self.name.startswith("DELIVERED")

    @property
    def is_ambiguous(self) -> bool:
        return self.name.startswith(("DELIVERED", "DROPPED"))

    @property
    def precedes_connection(self) -> bool:
        return self in (Fault.CONNECTION_REFUSED, Fault.CONNECT_TIMEOUT, Fault.POOL_TIMEOUT)

    def outcome(self, retry_after: int) -> Response:
        """The response that the bot gets, or the error that its client raises for lack of one."""
        if self in _NO_RESPONSE:
            raise _NO_RESPONSE[self](self.name.lower().replace("_", " "))
        if self is Fault.TOO_MANY_REQUESTS:
            return failure(too_many_requests(retry_after))
        return _RESPONSES[self]


_HTML = {"Content-Type": "text/html"}
_NO_RESPONSE: dict[Fault, type[httpx.TransportError]] = {
    Fault.CONNECTION_REFUSED: httpx.ConnectError,
    Fault.CONNECT_TIMEOUT: httpx.ConnectTimeout,
    Fault.POOL_TIMEOUT: httpx.PoolTimeout,
    Fault.DROPPED_THEN_HUNG_UP: httpx.RemoteProtocolError,
    Fault.DELIVERED_THEN_HUNG_UP: httpx.RemoteProtocolError,
    Fault.DELIVERED_THEN_RESET: httpx.ReadError,
    Fault.DELIVERED_THEN_TIMED_OUT: httpx.ReadTimeout,
}
_RESPONSES = {
    Fault.BAD_REQUEST: failure(bad_request("refused by an injected fault")),
    Fault.DROPPED_THEN_502: Response(502, b"<h1>502 Bad Gateway</h1>", _HTML),
    Fault.DROPPED_THEN_BARE_429: Response(429, b"<h1>429 Too Many Requests</h1>", _HTML),
    Fault.DELIVERED_THEN_500: failure(ApiError(500, "Internal Server Error: restart")),
    Fault.DELIVERED_THEN_NOT_JSON: Response(200, b"<h1>Sign in to this network</h1>", _HTML),
    Fault.DELIVERED_THEN_WRONG_SHAPE: Response(200, b'{"ok": true}'),
}


@dataclass(slots=True)
class Call:
    """One line of the log: what the bot asked for, and what really happened."""

    method: str
    params: Json
    at: float
    took_effect: bool = False
    result: Any = None
    error: str | None = None  # Telegram's own refusal
    fault: Fault | None = None

    @property
    def chat_id(self) -> int | None:
        return self.params.get("chat_id")


@dataclass(frozen=True)
class Match:
    method: str | None
    chat_id: int | None
    when: Callable[[Json], object] | None

    def __call__(self, call: Call) -> bool:
        return (
            self.method in (None, call.method)
            and self.chat_id in (None, call.chat_id)
            and (self.when is None or bool(self.when(call.params)))
        )


@dataclass(eq=False)
class Injection:
    fault: Fault
    matches: Match
    times: int | None  # None: until cancelled
    retry_after: int
    fired: int = 0

    @property
    def spent(self) -> bool:
        return self.fired == self.times

    def cancel(self) -> None:
        self.times = self.fired


@dataclass(eq=False)
class Gate:
    """Holds one call, before or after it takes effect, until released."""

    matches: Match
    after: bool
    _reached: asyncio.Event = field(default_factory=asyncio.Event)
    _released: asyncio.Event = field(default_factory=asyncio.Event)

    async def reached(self, deadline: float = 10) -> None:
        async with asyncio.timeout(deadline):
            await self._reached.wait()

    def release(self) -> None:
        self._released.set()

    async def hold(self) -> None:
        self._reached.set()
        await self._released.wait()
