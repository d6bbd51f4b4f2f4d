"""Data folders of any size. The real bot coaches one invented customer, who is then copied."""

import random
import shutil
import sqlite3
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from audit.verify import verify
from bench.speed.cloning import Original
from bench.speed.processes import Failed
from bench.speed.report import progress
from bot.words import Words
from coaching.chart import draw_progress
from fakes.clock import FakeClock
from fakes.model import FakeModel
from fakes.telegram.people import ONE_PIXEL_PNG
from fakes.telegram.server import FakeTelegram
from kkini import golden
from kkini.sandbox import Sandbox
from lifecycle.calendar import DAY, HOUR
from lifecycle.store.folder import Folder, sync

# Every store ends at 11:00. Nothing is due until the backup at noon and the reminders at 21:00.
NOW = golden.START - HOUR
REMINDERS_AT = NOW + 10 * HOUR
FIRST_ACTIVE, FIRST_JOINED = 20_000_000, 30_000_000  # chat ids
FEW_DAYS = 3
APPROVE_AND_SEND = Words("ko").say("button.approve_and_send")


@dataclass(frozen=True)
class Practice:
    active: int = 1  # customers who have checked in on each of `days`, and not yet today
    days: int = FEW_DAYS
    joined: int = 1  # customers at the first question


def checkin(day: int) -> str:
    dice = random.Random(day)
    weight, carbs = dice.uniform(79.5, 80.5), dice.randint(330, 400)
    protein, fat = dice.randint(110, 150), dice.randint(65, 85)
    kcal = 4 * (carbs + protein) + 9 * fat
    return f"{weight:.1f}kg {kcal}kcal 탄{carbs} 단{protein} 지{fat}"


class Stores:
    def __init__(self, shelf: Path) -> None:
        """What lies on the shelf already is used again."""
        self._shelf = shelf

    async def copy(self, practice: Practice, to: Path) -> None:
        shutil.copytree(await self.get(practice), to)
        sync(Folder(to).database)  # or the first commit that is timed would pay for it

    async def get(self, practice: Practice) -> Path:
        name = f"{practice.active}-active-{practice.days}-days-{practice.joined}-joined"
        return await self._shelved(name, partial(self._multiply, practice))

    async def _shelved(self, name: str, build: Callable[[Path], Awaitable[None]]) -> Path:
        if not (path := self._shelf / name).exists():
            progress(f"building the store {name}")
            shutil.rmtree(unfinished := path.with_suffix(".partial"), ignore_errors=True)
            await build(unfinished)
            unfinished.rename(path)
        return path

    async def _multiply(self, practice: Practice, folder: Path) -> None:
        original = await self._shelved(f"original-{practice.days}", partial(_live, practice.days))
        _add_copies(original, folder, practice)


def _add_copies(original: Path, folder: Path, practice: Practice) -> None:
    shutil.copytree(original, folder)
    with closing(sqlite3.connect(Folder(folder).database)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -400000")
        ids, last = db.execute("SELECT count(*), max(update_id) FROM inbox").fetchone()
        for first, count in ((FIRST_ACTIVE, practice.active), (FIRST_JOINED, practice.joined)):
            customer = Original(db, first)
            for number in range(1, count):
                copy = 2 * number + (first == FIRST_JOINED)
                customer.copy(copy, first + number, f"고객{copy:05}")
        db.executemany(  # the ids of recent updates, which are kept to tell a repeat
            "INSERT INTO inbox (update_id, received_at, state) VALUES (?, ?, 'done')",
            ((last + 1 + n, NOW) for n in range(ids * (practice.active - 1))),
        )
        db.commit()
        db.execute("PRAGMA journal_mode = WAL")


class _NoCharts(ThreadPoolExecutor):
    """A weekly chart is slow to draw, and leaves nothing in the store."""

    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if getattr(work, "func", None) is draw_progress:
            return super().submit(lambda: ONE_PIXEL_PNG)
        return super().submit(work, *args, **kwargs)


async def _live(days: int, folder: Path) -> None:
    """Each day a check-in, its draft, approval and delivery; each week a review."""
    clock = FakeClock(golden.START - days * DAY)
    telegram = FakeTelegram(clock)
    customer = telegram.user(FIRST_ACTIVE, "김하늘")
    model = {"model_url": "http://127.0.0.1:9", "model_name": "stand-in"}  # never dialled
    async with Sandbox(folder, telegram, model=FakeModel().transport(), **model) as bot:
        await bot.onboard(customer, golden.ANSWERS)  # so that they have consented to a model
        await bot.stop()
    async with Sandbox(folder, telegram, executor=_NoCharts(1)) as bot:
        for day in range(days):
            evening = golden.START - (days - day) * DAY + 8.5 * HOUR
            await bot.pass_time(evening - clock.now())
            await bot.send(customer, checkin(day))
            await _approve_all(bot)
            await bot.pass_time(NOW - (days - day - 1) * DAY - clock.now())
            await _approve_all(bot)
        await bot.join(bot.telegram.user(FIRST_JOINED, "이바다"))
        await bot.stop()
    _check(folder, days)


async def _approve_all(bot: Sandbox) -> None:
    while any(APPROVE_AND_SEND in message.buttons for message in bot.coach.messages[-8:]):
        await bot.tap(bot.coach, APPROVE_AND_SEND)


def _check(original: Path, days: int) -> None:
    """The independent checker must take the copies for the bot's own work."""
    trial = original.with_suffix(".trial")
    shutil.rmtree(trial, ignore_errors=True)
    _add_copies(original, trial, Practice(2, days, 2))
    report = verify(trial)
    shutil.rmtree(trial)
    if not report.ok:
        raise Failed(f"A copied customer does not pass `kkini verify`: {report.findings[:3]}")
    if report.deliveries < 2 * days:
        raise Failed(f"Only {report.deliveries // 2} replies were delivered in {days} days.")
