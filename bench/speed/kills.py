"""Answers lost when the bot is killed at full load."""

import asyncio
import random

from bench.speed import customers
from bench.speed.bots import Bot
from bench.speed.contenders import entered
from bench.speed.options import Options
from bench.speed.processes import Failed
from bench.speed.report import Target, at_most, progress, table
from bench.speed.stores import Stores
from fakes.telegram.people import User


async def measure(options: Options, shelf: Stores) -> list[Target]:
    bots = entered(options, shelf, options.customers * options.kills)
    bots = {key: bot for key, bot in bots.items() if bot.asks}
    async with asyncio.TaskGroup() as group:  # side by side, since nothing here is timed
        runs = {key: group.create_task(_run(bot, options)) for key, bot in bots.items()}
    table(
        f"{options.kills} kills, each with {options.customers} customers answering",
        ("Bot", "Answers lost", "Answers sent", "Customers left with no reply"),
        ((bots[key].name, *(f"{n:,}" for n in run.result())) for key, run in runs.items()),
    )
    if "kkini" not in runs:
        return []
    return [at_most(f"Answers lost over {options.kills} kills", runs["kkini"].result()[0], 0, "")]


async def _run(bot: Bot, options: Options) -> tuple[int, int, int]:
    dice, everyone = random.Random(0), list[User]()
    async with bot.opened():
        for _ in range(options.kills):
            await bot.start()
            users = await bot.admit(options.customers)
            everyone += users
            await _answer_until_killed(
                bot, users, dice.randint(len(users) // 2 + 1, 2 * len(users))
            )
        await bot.start()  # to finish whatever it still can
        await bot.settle()
        await bot.process.stop()
        progress(f"{bot.name} was killed {options.kills} times")
        stalled = sum(not user.messages[-1].from_bot for user in everyone)
        return *customers.lost(bot, everyone), stalled


async def _answer_until_killed(bot: Bot, users: list[User], replies: int) -> None:
    async def one(user: User) -> None:
        nonlocal replies
        async for _ in customers.replies(bot, user):
            replies -= 1
            if replies == 0:
                bot.process.child.kill()

    answering = asyncio.gather(*map(one, users))
    ended = asyncio.create_task(bot.process.child.wait())
    await asyncio.wait([answering, ended], return_when=asyncio.FIRST_COMPLETED)
    answering.cancel()
    await asyncio.gather(answering, return_exceptions=True)
    if replies > 0:
        raise Failed(f"{bot.name} gave up before it was killed:\n{bot.process.last_words()}")
    await ended
