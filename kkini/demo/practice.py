"""`kkini demo --practice`: a month is lived first, and the page opens on the morning after."""

import asyncio
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from compiler.catalogue import Language
from fakes.clock import FakeClock
from fakes.telegram.server import FakeTelegram
from kkini.demo.month import cast, living
from kkini.demo.month.charts import ChartsOnDemand
from kkini.demo.month.story import month_of
from kkini.demo.page import DAY_SECONDS, WORDS
from kkini.sandbox import Sandbox
from lifecycle import calendar


async def live_month(
    folder: Path, telegram: FakeTelegram, charts: ChartsOnDemand, language: Language
) -> living.Month:
    with Progress(console=Console(stderr=True)) as progress:
        bar = progress.add_task(WORDS.text(language, "living"), total=living.DAYS)
        async with Sandbox(folder, telegram, executor=charts, language=language) as bot:
            month = month_of(bot)
            await month.live(lambda: progress.advance(bar))
    return month


async def keep_time(clock: FakeClock) -> None:
    while True:
        await asyncio.sleep(1)
        clock.advance(1)


def one_more_day(month: living.Month) -> None:
    """Everyone who is around logs their evening, so that the next morning has a queue again."""
    clock = month.bot.clock
    assert isinstance(clock, FakeClock)
    for person in month.people:
        person.log(calendar.local(clock.now(), person.timezone).date(), cast.EVENING)
    clock.advance(DAY_SECONDS)
