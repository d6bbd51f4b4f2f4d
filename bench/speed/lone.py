"""One customer with the bot to themselves."""

from collections import defaultdict
from contextlib import AsyncExitStack

from bench.speed import customers
from bench.speed.contenders import entered
from bench.speed.options import Options
from bench.speed.report import Target, at_most, ms, percentile, table
from bench.speed.stores import Stores

CUSTOMERS_A_RUN = 2


async def measure(options: Options, shelf: Stores) -> list[Target]:
    turns = options.runs * CUSTOMERS_A_RUN
    bots, waits = entered(options, shelf, turns + 1), defaultdict[str, list[float]](list)
    async with AsyncExitStack() as stack:
        for bot in bots.values():
            await stack.enter_async_context(bot.opened())
            await bot.start()
            await customers.warm_up(bot)
        with customers.no_pauses():
            for _ in range(turns):
                for key, bot in bots.items():
                    (user,) = await bot.admit(1)
                    for given in range(customers.QUESTIONS):
                        waits[key].append(await customers.answer(bot, user, given))
                        await bot.settle()  # a person is slower than any of the bots
    p50 = {key: percentile(waits[key], 50) for key in bots}
    table(
        f"A lone customer on loopback, {turns * customers.QUESTIONS} replies",
        ("Bot", "p50", "p99"),
        ((bot.name, ms(p50[key]), ms(percentile(waits[key], 99))) for key, bot in bots.items()),
    )
    best = min(p50.keys() - {"kkini", "echo"}, key=p50.__getitem__, default=None)
    if best is None or "kkini" not in p50:
        return []
    name = f"A lone reply to the best peer's ({bots[best].name})"
    return [at_most(name, p50["kkini"] / p50[best], 1.5)]
