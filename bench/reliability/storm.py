"""People and time on the simulated machine."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random
from typing import Any

from bench.reliability.cast import Cast
from bench.reliability.machine import Machine, Weather
from bench.reliability.world import Stalled, World, add_witness
from bot.settings import Settings
from kkini.sandbox import COACH_ID

LONGEST_BACKOFF = 60  # of a poll, or of the pacing; a send's own is in the outbox


class Simulation:
    def __init__(self, cast: Cast, path: Path, random: Random, **settings: Any) -> None:
        self.cast, self.random, self.clock = cast, random, cast.telegram.clock
        fixed = {
            "bot_token": cast.telegram.token,
            "telegram_url": "http://127.0.0.1:9",  # never dialled: calls go to the transport
            "owner_ids": (COACH_ID,),
            "data_dir": path,
            "health_listen": None,
            "backup_days": 0,
        }
        self.machine = Machine(Settings.only(**fixed, **settings), cast.telegram, random)
        self.world: World

    @asynccontextmanager
    async def running(self) -> AsyncIterator[World]:
        folder = self.machine.settings.folder
        is_new = not folder.database.exists()
        self.machine.start()
        await self.machine.run_until_idle()
        if is_new:
            add_witness(folder)
        self.world = World(self.cast, folder, self._settle)
        try:
            yield self.world
        finally:
            await self.machine.halt()
            self.world.close()

    async def storm(self, weather: Weather, steps: int) -> None:
        machine, random = self.machine, self.random
        machine.weather = weather
        for _ in range(steps):
            for _ in range(random.choice((1, 1, 1, 1, 2, 3))):
                self.cast.act(random)
            await self._run()
            if random.random() < 0.7:
                machine.release()
            (seconds,) = random.choices((0, 2, 10, 200, 5 * 3600), (20, 40, 30, 4, 2))
            self.clock.advance(seconds)
            if seconds > LONGEST_BACKOFF and not machine.held:
                machine.loop.seconds += 26  # the long poll comes back empty
            if machine.process is None and random.random() < 0.7:
                machine.start()
            await self._run()
        machine.weather = Weather()
        machine.release()
        await self._run()
        if machine.process is None:
            machine.start()

    async def _run(self) -> None:
        if await self.machine.run_until_idle():
            self.world.note_crash()

    async def _settle(self) -> None:
        """Time passes only for what waits for it, so no later timer can hide a lost wake-up."""
        for _ in range(1000):
            await self._run()
            if not (backlog := self.world.backlog()):
                return
            now, due = self.clock.now(), self.clock.next_due()
            latest = max(self.world.tx.outbox.next_due(now) or 0, now + LONGEST_BACKOFF)
            if due is None or due > latest:
                break
            self.clock.advance_to(due)
        raise Stalled(f"left in the queues: {backlog} {self.world.tx.outbox.all()}")
