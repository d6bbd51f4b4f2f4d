"""The demo as a process: the service, the stand-in Telegram and the page, all on loopback."""

import asyncio
import socket
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web

from bot.service import Outside, Service
from bot.settings import CannotRun, Settings
from compiler.catalogue import Language
from compiler.digests import Json
from fakes.clock import FakeClock, SkippingClock
from fakes.telegram.server import FakeTelegram
from fakes.telegram.signals import Signal
from kkini.demo import page
from kkini.demo.month import living
from kkini.demo.month.charts import ChartsOnDemand
from kkini.demo.practice import keep_time, live_month, one_more_day
from kkini.demo.samples import SAMPLES
from kkini.sandbox import COACH_ID
from kkini.serving import stop_on_signals
from lifecycle.daily.checkins import recent_weights
from lifecycle.store.tx import Tx

CUSTOMER_ID = 2_000_001


async def serve(port: int, language: Language, *, practice: bool = False) -> None:
    async with AsyncExitStack() as stack:
        port_held = stack.enter_context(_hold(port))  # first, so that nobody waits a month to fail
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="kkini-demo-")))
        clock = FakeClock(living.START) if practice else SkippingClock()
        telegram = FakeTelegram(clock)
        coach = telegram.user(COACH_ID, page.WORDS.text(language, "coach"), language)
        charts, next_day = ChartsOnDemand(), partial(clock.advance, page.DAY_SECONDS)
        if isinstance(clock, FakeClock):
            month = await live_month(folder, telegram, charts, language)
            # The picker opens on someone who writes in the coach's language.
            people = sorted(month.people, key=lambda person: person.language != language)
            customers, next_day = [person.user for person in people], partial(one_more_day, month)
            stack.callback(asyncio.create_task(keep_time(clock)).cancel)
        else:
            name = SAMPLES[language]["invite"].removeprefix("/invite ")
            customers = [telegram.user(CUSTOMER_ID, name, language)]
            coach.send("/start")

        stack.push_async_callback(telegram.stop)
        settings = Settings.only(
            bot_token=telegram.token,
            telegram_url=await telegram.start(),
            owner_ids=(coach.id,),
            data_dir=folder,
            language=language,
            send_rate=0,
            health_listen=None,
        )
        service = await stack.enter_async_context(Service.open(settings, Outside(clock)))
        changed = Signal()
        service.store.listeners.append(changed.notify)
        app = page.make_app(
            telegram,
            coach,
            customers,
            status=lambda chat_id: service.engine.commit(partial(_status, chat_id)),
            changed=changed,
            next_day=next_day,
            picture=charts.picture,
            language=language,
            timezone=settings.timezone,
        )
        stop_on_signals(service.stop)
        print(
            page.WORDS.text(language, "open", url=await _listen(stack, app, port_held)), flush=True
        )
        await service.run()


def _hold(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError:
        raise CannotRun(f"Port {port} is taken. Choose another with --port.") from None


async def _listen(stack: AsyncExitStack, app: web.Application, port: socket.socket) -> str:
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    await web.SockSite(runner, port).start()
    return f"http://127.0.0.1:{runner.addresses[0][1]}"


def _status(chat_id: int, tx: Tx) -> Json:
    status: Json = {"phase": None, "cycle": None, "field": None, "checkin": False}
    life = tx.lifecycles.in_chat(chat_id)
    if life is None:
        return status | {"language": tx.policy.language}
    status |= {"phase": life.phase, "language": life.language}
    if weights := recent_weights(tx, life, life.day_at(tx.now)):
        status["weight_kg"] = weights[-1]
    if cycles := tx.cycles.newest(life.id, 1):
        status["cycle"] = cycles[0].stage
    if life.asking and life.asking.field:
        status["field"] = life.asking.field
    elif life.wizard:
        status |= {"field": life.wizard.fields[0], "checkin": True}
    return status
