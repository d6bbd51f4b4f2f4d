"""The service as a process: its signals, and what it says at the start."""

import asyncio
import gc
import logging
import signal
from collections.abc import Callable

from audit.gate import reasons_against
from bot.service import Service
from bot.settings import CannotRun, Settings
from compiler.checkin import read_checkin
from compiler.reconcile import Context, reconcile
from compiler.screening.screen import screen
from kkini import first_run, golden
from kkini.build import build_digest

NO_GO = "This build has no GO. `make gate` tests and rehearses it."
YOUNG_OBJECTS = 10_000  # between collections: most of a round's are gone before that

log = logging.getLogger("kkini")


def stop_on_signals(stop: Callable[[], object]) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop)


def _has_go(settings: Settings) -> bool:
    reasons = reasons_against(settings.evidence_dir.expanduser())
    if reasons and settings.require_gate:
        raise CannotRun(f"KKINI_REQUIRE_GATE: {NO_GO} The first reason: {reasons[0]}")
    return not reasons


def _warm_up(settings: Settings) -> None:
    """Word lists and patterns are built on first use, and no customer should wait for that."""
    today, language = golden.NOON.date(), settings.language
    reconcile(golden.ANSWERS, Context(language, today, today))
    read_checkin("70kg 2000kcal", language=language, today=today)
    for text in golden.ANSWERS.values():
        screen(text)


async def serve(settings: Settings, *, keep_token: bool) -> None:
    build, go = build_digest(), _has_go(settings)
    async with Service.open(settings, build=build) as service:
        if keep_token:
            first_run.keep_token(settings)
        stop_on_signals(service.stop)
        _warm_up(settings)
        gc.freeze()  # what start-up loaded stays, and need not be scanned again and again
        gc.set_threshold(YOUNG_OBJECTS)
        if not go:
            log.info(NO_GO)
        log.info("@%s is running, build %s", service.setup.username, build[:12])
        if service.setup.claim_code:
            first_run.offer_claim(settings, service.setup.link(service.setup.claim_code))
        await service.run()
    log.info("Stopped")
