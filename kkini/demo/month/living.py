"""The month's agenda, and the loop that lives it."""

import gc
from collections import defaultdict
from collections.abc import Awaitable, Callable
from datetime import date, time, timedelta
from functools import partial
from random import Random

from compiler.fields import FIELD_NAMES
from kkini.demo.month import cast
from kkini.demo.month.cast import Person
from kkini.demo.month.coach import Coach
from kkini.sandbox import Sandbox
from lifecycle import calendar
from lifecycle.targets import targets_of

# The clocks of Europe and America change in this month.
FIRST_DAY = date(2026, 10, 12)
DAYS = 30
START = calendar.moment(FIRST_DAY, time(13), "Asia/Seoul")
DESK_HOUR = time(9, 5)
ONE_BY_ONE = (17,)  # on the other days, the coach works in batches
NO_GAPS = (15, 16, 17, 18, 19)
GAPS = 0.2  # of the other days, for each customer

Step = Callable[[], Awaitable[object] | None]


def day(number: int) -> date:
    return FIRST_DAY + timedelta(days=number)


class Month:
    def __init__(self, bot: Sandbox, seed: int = 1) -> None:
        """`bot` runs on a `FakeClock` that stands at `START`."""
        self.bot, self.coach = bot, Coach(bot)
        self.people = cast.people(bot.telegram, seed)
        self._agenda: dict[float, list[Step]] = defaultdict(list)
        dice = Random(seed)
        for number in range(DAYS):
            for person in self.people:
                if number not in NO_GAPS and dice.random() < GAPS:
                    person.away.add(day(number))
                for hour in cast.HOURS[person.habit]:
                    self.at(number, hour, partial(person.log, day(number), hour), person)
            in_batches = number not in ONE_BY_ONE
            self.at(number, DESK_HOUR, partial(self.coach.clear_queue, in_batches=in_batches))

    def __getitem__(self, name: str) -> Person:
        return next(person for person in self.people if person.name == name)

    def moment(self, number: int, hour: time, by: Person | None = None) -> float:
        return calendar.moment(day(number), hour, by.timezone if by else self.bot.settings.timezone)

    def at(self, number: int, hour: time, step: Step, by: Person | None = None) -> None:
        """On the clock of that customer, or else of the coach."""
        self._agenda[self.moment(number, hour, by)].append(step)

    async def live(self, on_day: Callable[[], object] = lambda: None) -> None:
        """Ends on the morning after the last day, with the digest sent and the queue untouched."""
        for number in range(1, DAYS + 1):
            end = self.moment(number, time(9, 1))
            for moment in sorted(at for at in self._agenda if START <= at < end):
                await self._wait_for(moment)
                for step in self._agenda.pop(moment):
                    if waiting := step():
                        await waiting
                await self._pick_foods()
            await self._wait_for(end)
            gc.freeze()  # the stand-in keeps every message and call, which need no rescanning
            on_day()
        gc.unfreeze()

    async def _wait_for(self, moment: float) -> None:
        await self.bot.pass_time(moment - self.bot.clock.now())

    async def _pick_foods(self) -> None:
        await self.bot.settle()
        for person in (person for person in self.people if person.habit == "meals"):
            while person.say("button.none_of_these") in (echo := person.user.last).buttons:
                await self.bot.tap(person.user, echo.buttons[0], echo)

    async def onboard(self, people: list[Person]) -> None:
        """From the first question to an approved profile. They all answer side by side."""
        bot, answers = self.bot, {person: person.answers() for person in people}
        for field in FIELD_NAMES:
            for person in people:
                person.user.send(answers[person][field])
            await bot.settle()
        for person in people:
            await bot.tap(person.user, person.say("button.attest"))
            await self.coach.tap("approve")

    async def settle_in(self, person: Person) -> None:
        """Their first day: they set their time zone, and from now on they log."""
        bot, user = self.bot, person.user
        if person.timezone != bot.settings.timezone:
            await bot.send(user, "/settings")
            await bot.tap(user, person.say("setting.timezone"))
            await bot.send(user, person.timezone.partition("/")[2].replace("_", " "))
        life = bot.lifecycle(user)
        targets = bot.read(lambda tx: targets_of(tx, life))
        person.targets = (targets.calories_kcal, targets.carbs_g, targets.protein_g, targets.fat_g)
