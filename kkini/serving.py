"""The service as a process: its signals, and what it says at the start."""

import asyncio
import gc
import logging
import signal
from collections.abc import Callable

from audit.gate import reasons_against
from bot.service import Service
from bot.settings import CannotRun, Settings
from compiler.screening.screen import lexicon
from kkini import first_run
from kkini.build import build_digest

log = logging.getLogger("kkini")


def stop_on_signals(stop: Callable[[], object]) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop)


def _ask_the_gate(settings: Settings) -> None:
    if reasons := reasons_against(settings.evidence_dir.expanduser()):
        more = f", and {len(reasons) - 1} more" if len(reasons) > 1 else ""
        note = f"This build has no GO; `make gate` rehearses it. ({reasons[0]}{more})"
        if settings.require_gate:
            raise CannotRun(f"KKINI_REQUIRE_GATE: {note}")
        log.info("%s", note)


async def serve(settings: Settings, *, keep_token: bool) -> None:
    _ask_the_gate(settings)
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
