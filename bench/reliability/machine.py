"""The simulated machine: one thread, a disk and a wire that take random time, and sudden death.

The service, the store's SQL and the HTTP client are the real ones.
"""

import asyncio
import sqlite3
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any
from unittest.mock import patch

import httpx

from bench.reliability.world import Stalled
from bot.service import Outside, Service
from bot.settings import Settings
from fakes.model import FakeModel
from fakes.telegram.faults import Fault
from fakes.telegram.server import FakeTelegram
from kkini.sandbox import COACH_ID

CRASH_POINTS = [
    f"{when} {what}" for what in ("commit", "call", "file") for when in ("before", "after")
]
MOST_TURNS = 50_000


@dataclass(frozen=True)
class Weather:
    """The chance of each trouble, at each call or commit."""

    fault: float = 0
    crash: float = 0
    slow: float = 0  # it is still under way when the next person acts


class Loop(asyncio.SelectorEventLoop):
    """Real time never passes, and what would run on a thread runs in place."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.process: Process | None = None
        super().__init__()

    def time(self) -> float:
        return self.seconds

    def run_in_executor(self, executor: object, work: Callable[..., Any], *args: Any) -> Any:
        return self.process.around("file", lambda: work(*args))

    async def idle(self) -> None:
        for _ in range(MOST_TURNS):
            await asyncio.sleep(0)
            if not self._ready:
                return
        raise Stalled("the service never comes to rest")


class Machine:
    def __init__(self, settings: Settings, telegram: FakeTelegram, random: Random) -> None:
        self.settings, self.telegram, self.random = settings, telegram, random
        self.weather = Weather()
        self.crashes: Counter[str] = Counter()
        self.process: Process | None = None
        self.loop: Loop = asyncio.get_running_loop()
        self.held: list[asyncio.Future[None]] = []
        telegram.choose_fault = self._choose_fault

    def _choose_fault(self, method: str, params: dict) -> Fault | None:
        # Few calls go to customers, and they are the ones that matter most.
        weight = 1 if params.get("chat_id", COACH_ID) == COACH_ID else 3
        if self.random.random() < self.weather.fault * weight:
            return self.random.choice(list(Fault))
        return None

    def start(self) -> None:
        self.loop.process = self.process = Process(self)

    def release(self) -> None:
        held, self.held = self.held, []
        for waiter in held:
            if not waiter.done():
                waiter.set_result(None)

    async def run_until_idle(self) -> bool:
        """True if the process has crashed meanwhile. Raises if it ended in any other way."""
        await self.loop.idle()
        process = self.process
        if process is None or not process.task.done():
            return False
        self.process = None
        if not process.dead:
            process.task.result()
        return True

    async def halt(self) -> None:
        process, self.process = self.process, None
        if process is not None:
            process.die()
            with suppress(asyncio.CancelledError):
                await process.task


class Process:
    """One life of the service. From its death on, nothing that it does reaches disk or wire."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.dead = False
        self.task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        machine = self._machine
        telegram, model = _Wire(self, machine.telegram.transport()), FakeModel().transport()
        outside = Outside(machine.telegram.clock, telegram, _Wire(self, model), executor=object())
        with patch("aiosqlite.Connection", lambda connect, **_: _Disk(self, connect())):
            async with Service.open(machine.settings, outside) as service:
                await service.run()

    def die(self) -> None:
        self.dead = True
        self.task.cancel()

    async def reach(self, point: str, weight: float = 1) -> None:
        machine, random = self._machine, self._machine.random
        if random.random() < machine.weather.slow * weight:
            machine.held.append(machine.loop.create_future())
            await machine.held[-1]
        elif machine.weather.slow:
            for _ in range(random.choice((0, 0, 1, 2, 8))):
                await asyncio.sleep(0)
        if not self.dead and random.random() < machine.weather.crash * weight:
            machine.crashes[point] += 1
            self.die()
        if self.dead:
            await asyncio.Future()  # until it is cancelled with the rest

    async def around(self, what: str, work: Callable[[], Any]) -> Any:
        weight = 5 if what == "file" else 1
        await self.reach(f"before {what}", weight)
        result = work()
        await self.reach(f"after {what}", weight)
        return result


class _Disk:
    """In place of aiosqlite's thread."""

    def __init__(self, process: Process, db: sqlite3.Connection) -> None:
        self._process, self._db = process, db

    async def __aenter__(self) -> None:
        pass

    async def __aexit__(self, *_: object) -> None:
        self._db.close()

    async def commit(self) -> None:
        await self._process.around("commit", self._db.commit)

    async def rollback(self) -> None:
        self._db.rollback()

    async def execute_fetchall(self, statement: str) -> list[Any]:
        return await self._process.around("file", lambda: self._db.execute(statement).fetchall())


class _Wire(httpx.AsyncBaseTransport):
    def __init__(self, process: Process, beyond: httpx.AsyncBaseTransport) -> None:
        self._process, self._beyond = process, beyond

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        sends = request.url.path.endswith("/sendMessage")
        weight = 5 if sends and str(COACH_ID).encode() not in request.content else 1
        await self._process.reach("before call", weight)
        response = await self._beyond.handle_async_request(request)
        await self._process.reach("after call", weight)
        return response
