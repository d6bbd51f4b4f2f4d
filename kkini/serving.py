"""The service as a process: its signals, and what it says at the start."""

import asyncio
import gc
import logging
import signal
from collections.abc import Callable

from bot.service import Service
from bot.settings import Settings
from compiler.screening.screen import lexicon
from kkini import first_run
from kkini.build import build_digest

log = logging.getLogger("kkini")


def stop_on_signals(stop: Callable[[], object]) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop)


async def serve(settings: Settings, *, keep_token: bool) -> None:
    build = build_digest()
    async with Service.open(settings, build=build) as service:
        if keep_token:
            first_run.keep_token(settings)
        stop_on_signals(service.stop)
        lexicon()  # built now, so that no customer waits for it
        gc.freeze()  # what start-up loaded stays, and need not be scanned again and again
        log.info("@%s is running, build %s", service.setup.username, build[:12])
        if service.setup.claim_code:
            first_run.offer_claim(settings, service.setup.link(service.setup.claim_code))
        await service.run()
    log.info("Stopped")
