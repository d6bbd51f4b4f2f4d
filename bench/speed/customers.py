"""Customers who answer the 22 questions, and time each reply as Telegram would see it."""

import asyncio
import gc
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import contextmanager

from bench.speed.bots import Bot
from bench.speed.processes import DEADLINE
from compiler.fields import FIELD_NAMES
from fakes.telegram.people import User
from kkini.golden import ANSWERS

QUESTIONS = len(FIELD_NAMES)


async def answer(bot: Bot, user: User, given: int) -> float:
    """Sends the next answer after `given`. The seconds until the next question arrived."""
    wanted = f"{given + 2}/{QUESTIONS}" if bot.asks and given + 1 < QUESTIONS else ""
    began = time.perf_counter()
    user.send(ANSWERS[FIELD_NAMES[given]])
    await user.expect(wanted, DEADLINE)
    return time.perf_counter() - began


async def replies(
    bot: Bot, user: User, think: Callable[[], float] | None = None
) -> AsyncIterator[float]:
    for given in range(QUESTIONS):
        if think:
            await asyncio.sleep(think())
        yield await answer(bot, user, given)


async def answer_all(bot: Bot, users: Sequence[User]) -> list[float]:
    """A closed loop: each answers the moment that their question arrives."""

    async def one(user: User) -> list[float]:
        return [seconds async for seconds in replies(bot, user)]

    return [seconds for each in await asyncio.gather(*map(one, users)) for seconds in each]


async def warm_up(bot: Bot) -> None:
    await answer_all(bot, await bot.admit(1))


def lost(bot: Bot, users: Sequence[User]) -> tuple[int, int]:
    """How many answers are not stored under their question, and how many were sent."""
    field_of = {text: field for field, text in ANSWERS.items()}
    missing = [
        stored.get(field_of[message.text]) != message.text
        for user, stored in zip(users, bot.stored(users), strict=True)
        for message in user.messages
        if not message.from_bot and message.text in field_of
    ]
    return sum(missing), len(missing)


@contextmanager
def no_pauses() -> Iterator[None]:
    """A collection in the driver would be taken for a slow reply. The bots keep theirs."""
    gc.collect()
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
