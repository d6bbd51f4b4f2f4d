"""The real service on a real store, with stand-ins for Telegram and the clock, in one process."""

import asyncio
import re
from collections.abc import Callable, Coroutine, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import httpx

from bot.service import Outside, Service
from bot.settings import Settings
from bot.words import Words
from compiler.catalogue import Language
from compiler.digests import Json
from compiler.fields import FIELD_NAMES
from fakes.clock import FakeClock
from fakes.telegram.chats import Message
from fakes.telegram.people import User
from fakes.telegram.server import FakeTelegram
from lifecycle.policy import Policy
from lifecycle.state import Lifecycle
from lifecycle.store.database import snapshot
from lifecycle.store.tx import Tx

T = TypeVar("T")

COACH_ID = 1_000_001
DEADLINE = 20  # real seconds for anything that is waited for
_INVITE_CODE = re.compile(r"\?start=(\S+)")


class Sandbox:
    def __init__(
        self,
        folder: Path,
        telegram: FakeTelegram,
        *,
        model: httpx.AsyncBaseTransport | None = None,
        build: str = Policy.build,
        executor: Executor | None = None,
        **settings: Any,
    ) -> None:
        """`settings` are fields of `Settings`. The environment and `.env` are not read."""
        self.telegram, self.clock, self.build = telegram, telegram.clock, build
        self.coach = telegram.user(COACH_ID, "Coach")
        self.settings = Settings.only(
            **{
                "bot_token": telegram.token,
                "telegram_url": "http://127.0.0.1:9",  # never dialled: calls go to the transport
                "owner_ids": (COACH_ID,),
                "data_dir": folder,
                "send_rate": 0,
                "health_listen": None,
                "backup_days": 0,
            }
            | settings
        )
        self.service: Service
        self.running: asyncio.Task[None] | None = None
        self._executor = executor or ThreadPoolExecutor(1)
        self._outside = Outside(self.clock, telegram.transport(), model, self._executor)

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await self.crash()
        finally:
            self._executor.shutdown()

    # The process

    async def start(self) -> None:
        opened = asyncio.Event()

        async def run() -> None:
            async with Service.open(self.settings, self._outside, self.build) as self.service:
                opened.set()
                await self.service.run()

        self.running = asyncio.create_task(run())
        await self._while_running(opened.wait())

    async def crash(self) -> None:
        """Ends it at whatever it is doing. Raises if it had died by itself."""
        running, self.running = self.running, None
        if running is not None:
            running.cancel()
            with suppress(asyncio.CancelledError):
                await running

    async def stop(self) -> None:
        self.service.stop()
        running, self.running = self.running, None
        if running is not None:
            await running

    async def restart(self) -> None:
        await self.crash()
        await self.start()
        await self.settle()

    # Waiting

    async def settle(self) -> None:
        """Until every update is confirmed and the service has nothing left that is due."""

        async def settled() -> None:
            await self.telegram.until(lambda: not self.telegram.unconfirmed, DEADLINE)
            await self.service.engine.quiet()

        await self._while_running(settled())

    async def _while_running(self, waiting: Coroutine[Any, Any, object]) -> None:
        assert self.running is not None
        task = asyncio.create_task(waiting)
        try:
            async with asyncio.timeout(DEADLINE):
                await asyncio.wait([task, self.running], return_when=asyncio.FIRST_COMPLETED)
        finally:
            task.cancel()
        if self.running.done():
            running, self.running = self.running, None
            running.result()
            raise RuntimeError("the service has stopped")
        task.result()

    async def pass_time(self, seconds: float) -> None:
        """Lets everything that falls due on the way happen at its own time."""
        clock = self.clock
        assert isinstance(clock, FakeClock)
        end = clock.now() + seconds
        await self.settle()
        while (due := clock.next_due()) is not None and due <= end:
            clock.advance_to(due)
            await self.settle()
        clock.advance_to(end)

    # Looking

    def read(self, look: Callable[[Tx], T]) -> T:
        """What is committed, through a connection of its own."""
        with snapshot(self.settings.folder) as tx:
            return look(tx)

    def lifecycle(self, customer: User) -> Lifecycle:
        life = self.read(lambda tx: tx.lifecycles.in_chat(customer.id))
        if life is None:
            raise LookupError(f"{customer.name} has no lifecycle")
        return life

    # Acting, and waiting for all that follows from it

    async def send(self, user: User, text: str, reply_to: Message | None = None) -> Message:
        message = user.send(text, reply_to)
        await self.settle()
        return message

    async def tap(self, user: User, label: str, message: Message | None = None) -> Json:
        update = user.tap(label, message)
        await self.settle()
        return update

    async def invite(self, name: str, coach: User | None = None) -> str:
        """The code in the link."""
        coach = coach or self.coach
        await self.send(coach, f"/invite {name}")
        return invite_code(await coach.expect("?start="))

    async def join(
        self, customer: User, *, language: Language | None = None, coach: User | None = None
    ) -> None:
        """From the invite to the first question, with every consent given."""
        await self.send(customer, f"/start {await self.invite(customer.name, coach)}")
        say = Words(language or self.settings.language).say
        if say("language") in customer.last.buttons:
            await self.tap(customer, say("language"))
        while say("button.agree") in customer.last.buttons:
            await self.tap(customer, say("button.agree"))

    async def onboard(
        self,
        customer: User,
        answers: Mapping[str, str],
        *,
        language: Language | None = None,
        coach: User | None = None,
    ) -> None:
        """From the invite to the first day. The answers must raise no question and no hold."""
        await self.join(customer, language=language, coach=coach)
        for field in FIELD_NAMES:
            await self.send(customer, answers[field])
        await self.tap(customer, Words(language or self.settings.language).say("button.attest"))
        for button in ("button.approve", "button.activate"):
            await self.tap(coach or self.coach, Words(self.settings.language).say(button))


def invite_code(message: Message) -> str:
    found = _INVITE_CODE.search(message.text)
    assert found is not None
    return found[1]
