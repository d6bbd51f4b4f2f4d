"""The stand-in Telegram, as a test sees it. `faults.Fault` lists what it can make go wrong."""

import asyncio
import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import httpx

from fakes.clock import Clock, SkippingClock
from fakes.telegram.delivery import Delivery
from fakes.telegram.errors import ApiError, bad_request
from fakes.telegram.faults import RETRY_AFTER_SECONDS, Call, Fault, Gate, Injection, Match
from fakes.telegram.flood import FloodControl
from fakes.telegram.methods import METHODS, PACED
from fakes.telegram.network import InProcessTransport, Listener
from fakes.telegram.people import User
from fakes.telegram.updates import REWIND
from fakes.telegram.wire import Json, Request, Response, failure, parameters, success
from fakes.telegram.world import World

T = TypeVar("T")
Predicate = Callable[[Json], object]

_PATH = re.compile(r"(?P<file>/file)?/bot(?P<token>[^/]+)/(?P<name>.+)")


class FakeTelegram:
    def __init__(
        self,
        clock: Clock | None = None,
        *,
        flood_control: bool = False,
        latency: float = 0.0,
        bot_id: int = 7_000_000_001,
        username: str = "kkini_demo_bot",
    ) -> None:
        """`latency` is a round trip in real seconds, half of it each way."""
        self.clock = clock or SkippingClock()
        self.token = f"{bot_id}:stand-in_token_that_opens_nothing_00"
        self.username = username
        self.latency = latency
        self.log: list[Call] = []
        self.choose_fault: Callable[[str, Json], Fault | None] | None = None
        bot = {"id": bot_id, "is_bot": True, "first_name": "kkini", "username": username}
        self._world = World(bot, self.clock)
        self.changed = self._world.changed
        self._updates = self._world.updates
        self._delivery = Delivery(self._updates, self.clock, throttled=flood_control)
        self._flood = FloodControl(self.clock) if flood_control else None
        self._users: dict[int, User] = {}
        self._injections: list[Injection] = []
        self._gates: list[Gate] = []
        self._listener: Listener | None = None

    # Reaching it

    async def start(self, port: int = 0) -> str:
        self._listener = Listener(partial(self._serve, connected=True))
        return await self._listener.start(port)

    async def stop(self) -> None:
        """Close the port and drop any webhook. Chats and updates stay for the next `start`."""
        listener, self._listener = self._listener, None
        if listener:
            await listener.stop()
        await self._delivery.delete_webhook({})

    def transport(self) -> httpx.AsyncBaseTransport:
        return InProcessTransport(partial(self._serve, connected=False))

    def user(self, id: int, name: str, language_code: str | None = None) -> User:
        if id not in self._users:
            self._users[id] = User(self._world, id, name, language_code)
        return self._users[id]

    # Watching it

    @property
    def unconfirmed(self) -> int:
        return len(self._updates.pending())

    @property
    def confirmed(self) -> list[Json]:
        return self._updates.confirmed

    @property
    def expired(self) -> list[Json]:
        """Updates that Telegram gave up on before the bot confirmed them."""
        self._updates.pending()
        return self._updates.expired

    @property
    def floods(self) -> int:
        """How many calls flood control has refused."""
        return self._flood.fired if self._flood else 0

    async def until(self, predicate: Callable[[], T | None], deadline: float = 10) -> T:
        """Ask `predicate` now and after every call or update, and return its first true value."""
        return await self.changed.until(predicate, deadline)

    # Making trouble

    def push(self, raw_update: Json) -> Json:
        """Queue anything at all as an update. It gets the next `update_id`."""
        return self._updates.push(raw_update)

    def repeat(self, update: Json) -> None:
        """Deliver an update once more under its old id, after the bot has confirmed it."""
        self._updates.repeat(update)

    def rewind_update_ids(self, by: int = REWIND) -> None:
        """Ids jump back at the next update that finds the queue empty."""
        self._updates.rewind(by)

    def revoke_token(self) -> None:
        """The old token gets 401 from now on, and `token` is its successor."""
        self.token += "R"
        self._delivery.end_poll(ApiError(401, "Unauthorized"))

    def inject(
        self,
        fault: Fault,
        method: str | None = None,
        chat_id: int | None = None,
        when: Predicate | None = None,
        times: int | None = 1,
        retry_after: int = RETRY_AFTER_SECONDS,
    ) -> Injection:
        injection = Injection(fault, Match(method, chat_id, when), times, retry_after)
        self._injections.append(injection)
        return injection

    def hold(
        self,
        method: str | None = None,
        chat_id: int | None = None,
        when: Predicate | None = None,
        *,
        after: bool = False,
    ) -> Gate:
        """Hold the next matching call, before it takes effect or `after`."""
        gate = Gate(Match(method, chat_id, when), after)
        self._gates.append(gate)
        return gate

    # One request's way through

    async def _serve(self, request: Request, *, connected: bool) -> Response:
        await self._travel()
        try:
            return await self._answer(self._admit(request), connected)
        except ApiError as error:
            return failure(error)
        finally:
            self.changed.notify()
            await self._travel()

    async def _travel(self) -> None:
        if self.latency:
            await asyncio.sleep(self.latency / 2)

    def _admit(self, request: Request) -> Call:
        if not (path := _PATH.fullmatch(request.path)):
            raise ApiError(404, "Not Found")
        if path["file"]:
            call = Call("download", {"file_path": path["name"]}, self.clock.now())
        else:
            call = Call(path["name"], parameters(request), self.clock.now())
        self.log.append(call)
        if path["token"] != self.token:
            call.error = "Unauthorized"
            raise ApiError(401, call.error)
        return call

    async def _answer(self, call: Call, connected: bool) -> Response:
        fault, retry_after = self._fault_for(call)
        if fault and fault.precedes_connection and connected:
            fault = Fault.DROPPED_THEN_HUNG_UP  # too late to refuse; the log says what happened
        call.fault = fault
        self.changed.notify()
        await self._pass_gates(call, after=False)
        if fault and not fault.delivers:
            return fault.outcome(retry_after)
        response = await self._perform(call)
        await self._pass_gates(call, after=True)
        return fault.outcome(retry_after) if fault else response

    def _fault_for(self, call: Call) -> tuple[Fault | None, int]:
        self._injections = [injection for injection in self._injections if not injection.spent]
        for injection in self._injections:
            if injection.matches(call):
                injection.fired += 1
                return injection.fault, injection.retry_after
        chosen = self.choose_fault(call.method, call.params) if self.choose_fault else None
        return chosen, RETRY_AFTER_SECONDS

    async def _pass_gates(self, call: Call, *, after: bool) -> None:
        if gate := next((g for g in self._gates if g.after == after and g.matches(call)), None):
            self._gates.remove(gate)
            await gate.hold()

    async def _perform(self, call: Call) -> Response:
        try:
            call.result = await self._dispatch(call.method, call.params)
        except ApiError as error:
            call.error = error.description
            return failure(error)
        call.took_effect = True
        if isinstance(call.result, bytes):
            return Response(200, call.result, {"Content-Type": "application/octet-stream"})
        return success(call.result)

    async def _dispatch(self, method: str, params: Json) -> object:
        match method:
            case "getUpdates":
                return await self._delivery.get_updates(params)
            case "setWebhook":
                return await self._delivery.set_webhook(params)
            case "deleteWebhook":
                return await self._delivery.delete_webhook(params)
            case "getWebhookInfo":
                return self._delivery.get_webhook_info(params)
            case "download":
                return self._world.files.download(params.get("file_path", ""))
        if method not in METHODS:
            raise ApiError(404, "Not Found")
        if self._flood and method in PACED:
            self._flood.admit(params.get("chat_id", 0))
        try:
            return METHODS[method](self._world, params)
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise bad_request(f"can't parse the parameters of {method}: {error!r}") from error
