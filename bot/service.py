"""The running bot: the one place where its parts are wired together."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator
from concurrent.futures import Executor
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field

import httpx
from aiohttp import web

from bot import chores, logs, monitor, startup
from bot.api import polling, webhook
from bot.api.client import Client
from bot.api.ingress import Ingress
from bot.clock import Clock, SystemClock
from bot.drafting import Drafting
from bot.engine import Engine
from bot.importing import Importing
from bot.jobs import Jobs
from bot.model import ModelClient
from bot.receiving import Receiver
from bot.scene import Setup
from bot.sending import Sender
from bot.settings import CannotRun, Settings
from bot.worker import Worker
from lifecycle import outbox
from lifecycle.policy import Policy
from lifecycle.restore import journal
from lifecycle.store.database import Store
from lifecycle.store.tx import Tx

GRACE_SECONDS = 10  # for sends in flight, when the service is asked to stop

log = logging.getLogger("kkini.service")


@dataclass(frozen=True)
class Outside:
    """What a test, the demo or the rehearsal may stand in for."""

    clock: Clock = field(default_factory=SystemClock)
    telegram: httpx.AsyncBaseTransport | None = None
    model: httpx.AsyncBaseTransport | None = None
    executor: Executor | None = None


class Service:
    def __init__(
        self,
        store: Store,
        client: Client,
        model: ModelClient | None,
        worker: Worker,
        setup: Setup,
        clock: Clock,
        last_contact: float | None,
    ) -> None:
        self.store, self.setup, self._client = store, setup, client
        self.engine = engine = Engine(store, clock)
        self.ingress = Ingress(engine.commit, clock, last_contact)
        self.chores = chores.Chores(engine, store)
        drafting = Drafting(engine.commit, worker, model, setup.settings)
        jobs = Jobs(
            engine,
            {
                **self.chores.handlers(),
                "generate": drafting.generate,
                "advise": drafting.advise,
                "propose": drafting.propose,
                "import": Importing(engine.commit, client, worker).begin,
            },
        )
        # Jobs come first, so that one which an update queues runs in the commit after it.
        receiver, sender = Receiver(engine, client, setup), Sender(engine, client, worker, setup)
        engine.steps = [jobs.step, receiver.step, sender.step, jobs.look_ahead]
        self._stopping = asyncio.Event()

    @classmethod
    @asynccontextmanager
    async def open(
        cls, settings: Settings, outside: Outside | None = None, build: str = Policy.build
    ) -> AsyncIterator["Service"]:
        """Takes the lock, checks the token and settles what a crash left. Then call `run`."""
        outside = outside or Outside()
        if settings.bot_token is None:
            raise CannotRun("KKINI_BOT_TOKEN: is not set. @BotFather in Telegram gives you one.")
        logs.silence_libraries()
        token, clock = settings.bot_token.get_secret_value(), outside.clock
        async with AsyncExitStack() as stack:
            enter = stack.enter_async_context
            store = await enter(Store.open(settings.folder, settings.policy(build), clock.now))
            client = await enter(Client.open(token, settings.telegram_url, outside.telegram))
            model, worker = model_of(settings, outside), Worker(outside.executor)
            stack.callback(worker.close)
            if model is not None:
                stack.push_async_callback(model.close)
            known = await store.commit(lambda tx: tx.meta.get("bot"))
            bot = await startup.identify(client, settings, known)

            def begin(tx: Tx) -> tuple[list[int], float | None]:
                startup.bind_bot(tx, bot)
                journal.keep(settings.folder, tx)
                coaches = startup.seat_coaches(tx, settings.owner_ids)
                chores.plan_standing_jobs(tx)
                outbox.recover(tx)
                return coaches, tx.meta.get("last_contact")

            coaches, last_contact = await store.commit(begin)
            claim_code = None if coaches else secrets.token_urlsafe(18)
            setup = Setup(settings, bot["username"], claim_code)
            yield cls(store, client, model, worker, setup, clock, last_contact)

    def stop(self) -> None:
        """Takes nothing new, lets the sends in flight end, and makes `run` return."""
        self._stopping.set()

    async def run(self) -> None:
        """Raises as soon as any part dies. Cancelling it is as abrupt as a crash."""
        engine = asyncio.create_task(self.engine.run())
        listening = asyncio.create_task(self._listen())
        parts = [engine, listening, asyncio.create_task(self._stopping.wait())]
        try:
            await _first_of(*parts)
            listening.cancel()
            parts.append(asyncio.create_task(self._finish_sends()))
            await _first_of(engine, parts[-1])
        finally:
            for part in parts:
                part.cancel()
            await asyncio.gather(*parts, return_exceptions=True)

    async def _finish_sends(self) -> None:
        self.engine.steps = []
        await self.engine.commit(lambda _: None)  # the round under way may have claimed some more
        if sends := [task for task in self.engine.tasks if task.get_name() == "send"]:
            await asyncio.wait(sends, timeout=GRACE_SECONDS)

    async def _listen(self) -> None:
        settings, client, ingress = self.setup.settings, self._client, self.ingress
        async with AsyncExitStack() as stack:
            if settings.health_listen:
                await self._serve_health(stack, settings.health_listen)
            coaches = await self.engine.commit(lambda tx: [c.id for c in tx.coaches.active()])
            menus = asyncio.create_task(startup.set_menus(client, settings, coaches))
            stack.callback(menus.cancel)
            if settings.webhook_url is None:
                await polling.poll(client, ingress)
            else:
                secret = webhook.secret_of(settings.secrets[0])
                app = webhook.make_app(ingress, settings.webhook_url, secret)
                await _serve(stack, app, settings.webhook_listen, "KKINI_WEBHOOK_LISTEN")
                await webhook.keep_set(client, ingress, settings.webhook_url, secret)

    async def _serve_health(self, stack: AsyncExitStack, address: tuple[str, int]) -> None:
        """A second bot on the same machine finds the default port taken, and runs without."""
        app = monitor.make_app(self.engine, self.ingress)
        try:
            await _serve(stack, app, address, "KKINI_HEALTH_LISTEN")
        except CannotRun as problem:
            if "health_listen" in self.setup.settings.model_fields_set:
                raise
            log.warning("%s Running without /healthz and /metrics.", problem)


async def _first_of(*tasks: asyncio.Task[object]) -> None:
    done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in done:
        task.result()


def model_of(settings: Settings, outside: Outside) -> ModelClient | None:
    if settings.model_url is None or settings.model_name is None:
        return None
    key = settings.model_key.get_secret_value() if settings.model_key else None
    timeout, transport = settings.model_timeout, outside.model
    return ModelClient(
        settings.model_url, settings.model_name, key, timeout=timeout, transport=transport
    )


async def _serve(
    stack: AsyncExitStack, app: web.Application, address: tuple[str, int], setting: str
) -> None:
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    try:
        await web.TCPSite(runner, *address).start()
    except OSError as error:
        host, port = address
        raise CannotRun(f"{setting}: cannot listen on {host}:{port} ({error.strerror}).") from None
