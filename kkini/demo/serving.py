"""The demo as a process: the service, the stand-in Telegram and the page, all on loopback."""

from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web

from bot.service import Outside, Service
from bot.settings import CannotRun, Settings
from compiler.catalogue import Language
from compiler.digests import Json
from fakes.clock import SkippingClock
from fakes.telegram.server import FakeTelegram
from fakes.telegram.signals import Signal
from kkini.demo import page
from kkini.demo.samples import SAMPLES
from kkini.sandbox import COACH_ID
from kkini.serving import stop_on_signals
from lifecycle.store.tx import Tx

CUSTOMER_ID = 2_000_001


async def serve(port: int, language: Language) -> None:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="kkini-demo-")))
        clock = SkippingClock()
        telegram = FakeTelegram(clock)
        coach = telegram.user(COACH_ID, page.WORDS.text(language, "coach"), language)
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
            next_day=partial(clock.advance, page.DAY_SECONDS),
            language=language,
            timezone=settings.timezone,
        )
        stop_on_signals(service.stop)
        print(page.WORDS.text(language, "open", url=await _listen(stack, app, port)), flush=True)
        await service.run()


async def _listen(stack: AsyncExitStack, app: web.Application, port: int) -> str:
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
    except OSError:
        raise CannotRun(f"Port {port} is taken. Choose another with --port.") from None
    return f"http://127.0.0.1:{runner.addresses[0][1]}"


def _status(chat_id: int, tx: Tx) -> Json:
    status: Json = {"phase": None, "cycle": None, "field": None, "checkin": False}
    life = tx.lifecycles.in_chat(chat_id)
    if life is None:
        return status | {"language": tx.policy.language}
    status |= {"phase": life.phase, "language": life.language}
    if cycles := tx.cycles.newest(life.id, 1):
        status["cycle"] = cycles[0].stage
    if life.asking and life.asking.field:
        status["field"] = life.asking.field
    elif life.wizard:
        status |= {"field": life.wizard.fields[0], "checkin": True}
    return status
