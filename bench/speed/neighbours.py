"""What other customers notice while something slow runs."""

import asyncio
import random
from collections import defaultdict
from collections.abc import Awaitable, Callable
from functools import partial

from bench.speed import customers
from bench.speed.bots import Kkini
from bench.speed.options import Options
from bench.speed.processes import DEADLINE
from bench.speed.report import Target, at_most, ms, percentile, progress, table
from bench.speed.scale import SMALL
from bench.speed.stores import FIRST_ACTIVE, Practice, Stores, checkin
from fakes.model import FakeModel
from fakes.telegram.people import User
from lifecycle.store import backups

OTHERS = 5
THINK_SECONDS = 0.16  # on average: about the 30 replies a second that Telegram allows
CALM = "Nothing"
HELD_DRAFTS = 3


class Trial:
    """One process. Each method keeps its slow thing going while the others answer."""

    def __init__(self, bot: Kkini, model: FakeModel) -> None:
        self._bot, self._model = bot, model
        self._regulars = [bot.known(FIRST_ACTIVE + number) for number in range(SMALL)]
        self._users: list[User] = []

    async def calm(self) -> list[float]:
        return await self._others()

    async def slow_model(self) -> list[float]:
        holds = [self._model.hold() for _ in range(HELD_DRAFTS)]
        for customer in self._regulars[-HELD_DRAFTS:]:
            customer.send(checkin(-1))
        await asyncio.wait_for(holds[0].reached.wait(), DEADLINE)
        await self._bot.settle()
        waits = await self._others()
        for hold in holds:
            hold.release()
        return waits

    async def asking_for(self, command: str, files: int) -> list[float]:
        """Again and again, each time as soon as the last has arrived."""
        customer, others = self._regulars[0], asyncio.create_task(self._others())
        while not others.done():
            customer.send(command)
            await customer.expect(lambda _: _files(customer) == files, DEADLINE)
        return await others

    async def backup(self) -> list[float]:
        """The service's own daily one. Only the replies that began while it ran count."""
        self._bot.skip_an_hour()
        waits = await self._others(lambda: not backups.listed(self._bot.data))
        async with asyncio.timeout(DEADLINE):  # or it never began
            while not backups.listed(self._bot.data):
                await asyncio.sleep(0.05)
        return waits

    async def _others(self, under_way: Callable[[], bool] = lambda: True) -> list[float]:
        waits = []

        async def one(user: User, dice: random.Random) -> None:
            for given in range(customers.QUESTIONS):
                await asyncio.sleep(dice.uniform(0, 2 * THINK_SECONDS))
                if not under_way():
                    return
                waits.append(await customers.answer(self._bot, user, given))

        await asyncio.gather(*(one(user, random.Random(n)) for n, user in enumerate(self._users)))
        return waits

    async def during(self, slow: Callable[[], Awaitable[list[float]]]) -> list[float]:
        self._users = await self._bot.admit(OTHERS)
        with customers.no_pauses():
            return await slow()


def _files(customer: User) -> int:
    return sum(message.file is not None for message in customer.chat.unread)


async def measure(options: Options, shelf: Stores) -> list[Target]:
    waits = defaultdict[str, list[float]](list)
    practice = Practice(SMALL, options.days, joined=5 * OTHERS + 1)
    await shelf.get(practice)
    for run in range(options.runs):
        model = FakeModel()
        bot = Kkini(shelf, practice, model_url=await model.start(), model_name="stand-in")
        trial = Trial(bot, model)
        try:
            async with bot.opened():
                await bot.start()
                await customers.warm_up(bot)
                for name, slow in {
                    CALM: trial.calm,
                    "A slow model": trial.slow_model,
                    "Charts": partial(trial.asking_for, "/progress", 1),
                    "Exports": partial(trial.asking_for, "/export", 2),
                    "A backup": trial.backup,
                }.items():
                    waits[name] += await trial.during(slow)
        finally:
            await model.stop()
        progress(f"neighbours, run {run + 1}")
    p99 = {name: percentile(each, 99) for name, each in waits.items()}
    table(
        f"Other customers' replies, in a practice with {options.days:,} days of history",
        ("Meanwhile", "Replies", "p50", "p99", "Slowest"),
        (
            (name, len(each), ms(percentile(each, 50)), ms(p99[name]), ms(max(each)))
            for name, each in waits.items()
        ),
    )
    calm = p99.pop(CALM)
    return [at_most(f"Others' p99 during {name.lower()}", p99[name] / calm, 2) for name in p99]
