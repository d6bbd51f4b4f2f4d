"""A bot as a process, with a stand-in Telegram of its own on loopback; and kkini as one."""

import asyncio
import signal
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from itertools import count
from pathlib import Path
from typing import ClassVar, Self

from bench.speed import launch, stores
from bench.speed.processes import DEADLINE, Failed, Process, spawn
from bench.speed.stores import FIRST_JOINED, Practice, Stores
from fakes.clock import SkippingClock
from fakes.telegram.people import User
from fakes.telegram.server import FakeTelegram
from kkini.sandbox import COACH_ID
from lifecycle.store.database import snapshot
from lifecycle.store.folder import Folder

Answers = dict[str, str]
Command = tuple[Sequence[str], dict[str, object]]  # and its environment
KKINI = (sys.executable, "-m", "bench.speed.launch")
_LATER_MESSAGES = 2_100_000_000  # above every message id in a store


class Bot(ABC):
    name: ClassVar[str]
    asks: ClassVar[bool] = True  # and stores the answers
    profile: str | None = None

    def __init__(self, *, latency: float = 0, flood_control: bool = False) -> None:
        self.clock = SkippingClock(stores.NOW - time.time())
        self.telegram = FakeTelegram(self.clock, latency=latency, flood_control=flood_control)
        self.process: Process
        self.helpers: list[Process] = []  # whose CPU and memory count as the bot's
        self._stack = AsyncExitStack()
        self._joined = count(FIRST_JOINED)

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[Self]:
        """Ready for `start`. All that was started ends on the way out."""
        async with self._stack as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="kkini-")))
            self.url = await self.telegram.start()
            stack.push_async_callback(self.telegram.stop)
            await self._prepare()
            try:
                yield self
            except (TimeoutError, OSError) as error:
                said = self.process.last_words() if hasattr(self, "process") else ""
                raise Failed(f"{self.name}: {error!r}\n{said}") from error

    async def start(self) -> None:
        """Returns at its first poll."""
        log, seen = self.telegram.log, len(self.telegram.log)
        command, settings = self._command()
        self.process = await self._stack.enter_async_context(spawn(command, self.folder, settings))
        polled = self.telegram.until(
            lambda: any(call.method == "getUpdates" for call in log[seen:]), DEADLINE
        )
        waits = [asyncio.create_task(polled), asyncio.create_task(self.process.child.wait())]
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        waits[1].cancel()
        if waits[0].cancel():
            raise Failed(f"{self.name} ended as it started:\n{self.process.last_words()}")
        waits[0].result()

    @abstractmethod
    async def admit(self, customers: int) -> list[User]:
        """New customers, each looking at the first question."""

    async def settle(self) -> None:
        await self.telegram.until(lambda: not self.telegram.unconfirmed, DEADLINE)
        await asyncio.sleep(self.telegram.latency)
        await self.process.idle()

    def cpu(self) -> float:
        return sum(process.cpu() for process in (self.process, *self.helpers))

    def peak_mb(self) -> float:
        return sum(process.peak_mb() for process in (self.process, *self.helpers))

    @contextmanager
    def profiled(self) -> Iterator[None]:
        if self.profile:
            self.process.child.send_signal(signal.SIGUSR2)
        yield
        if self.profile:
            self.process.child.send_signal(signal.SIGUSR2)

    @abstractmethod
    def stored(self, users: Sequence[User]) -> list[Answers]:
        """Read from its storage, after it has stopped."""

    @abstractmethod
    async def _prepare(self) -> None: ...

    @abstractmethod
    def _command(self) -> Command: ...


class Kkini(Bot):
    name = "kkini"

    def __init__(
        self,
        shelf: Stores,
        practice: Practice,
        *,
        latency: float = 0,
        paced: bool = False,
        profile: str | None = None,
        **settings: object,
    ) -> None:
        super().__init__(latency=latency, flood_control=paced)
        self.profile = profile
        self._shelf, self._practice = shelf, practice
        self._settings = settings if paced else settings | {"send_rate": 0}
        self.telegram.rewind_update_ids()  # away from those in the store
        self.coach = self.known(COACH_ID)

    @property
    def data(self) -> Folder:
        return Folder(self.folder / "data")

    def known(self, chat_id: int) -> User:
        """Someone in the store, whose chat this stand-in takes up where another left it."""
        user = self.telegram.user(chat_id, "고객")
        user.chat.closed, user.chat._ids = None, count(_LATER_MESSAGES)
        return user

    async def admit(self, customers: int) -> list[User]:
        await self.settle()
        return [self.known(next(self._joined)) for _ in range(customers)]

    def skip_an_hour(self) -> None:
        self.clock.advance(launch.SKIP_SECONDS)
        self.process.child.send_signal(signal.SIGUSR1)

    def stored(self, users: Sequence[User]) -> list[Answers]:
        with snapshot(self.data) as tx:
            answers = []
            for user in users:
                with tx.decision():  # or each look would go over every document loaded so far
                    answers.append(tx.lifecycles.in_chat(user.id).answers)
            return answers

    async def _prepare(self) -> None:
        await self._shelf.copy(self._practice, self.data.path)

    def _command(self) -> Command:
        settings = self._settings | {
            "telegram_url": self.url,
            "bot_token": self.telegram.token,
            "owner_ids": COACH_ID,
            "data_dir": self.data.path,
            "health_listen": "127.0.0.1:0",
        }
        hooks = {"BENCH_CLOCK": self.clock.now() - time.time(), "BENCH_PROFILE": self.profile or ""}
        return (*KKINI, "run"), hooks | {f"KKINI_{k.upper()}": v for k, v in settings.items()}
