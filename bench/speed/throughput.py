"""Many customers at once, with each bot in turn."""

import time
from collections import defaultdict
from dataclasses import astuple, dataclass
from statistics import median

from bench.speed import customers, profiling
from bench.speed.bots import Bot
from bench.speed.contenders import entered
from bench.speed.options import Options
from bench.speed.processes import Failed
from bench.speed.report import Target, at_least, at_most, ms, percentile, progress, table
from bench.speed.stores import Stores

DRIVER_BUSY = 80  # per cent of a core, above which the driver would be what is measured
WANTED = {(0, "aiogram"): 1.2, (0, "conversation"): 2, (50, "aiogram"): 1}


@dataclass(frozen=True)
class Run:
    rate: float
    p50: float
    p99: float
    cpu: float
    peak_mb: float
    driver_cpu: float
    driver_busy: float


async def measure(options: Options, shelf: Stores) -> list[Target]:
    targets = []
    for trip in options.trips:
        where = f"at a {trip} ms round trip" if trip else "on loopback"
        runs, names = defaultdict[str, list[Run]](list), {}
        for number in range(options.runs):
            bots = entered(options, shelf, options.customers + 1, trip / 1000, options.profile)
            names = {key: bot.name for key, bot in bots.items()}
            keys = list(bots)
            for key in keys[number % len(keys) :] + keys[: number % len(keys)]:
                runs[key].append(run := await _run(bots[key], options))
                progress(f"{names[key]} {where}, run {number + 1}: {run.rate:,.0f} a second")
        middle = {
            key: Run(*map(median, zip(*map(astuple, runs[key]), strict=True))) for key in runs
        }
        table(
            f"{options.customers} customers {where}, medians of {options.runs}",
            (
                *("Bot", "Updates a second", "Slowest and fastest run", "p50", "p99"),
                *("CPU an update", "Peak memory", "Driver's CPU an update", "Driver busy"),
            ),
            (_row(names[key], middle[key], runs[key]) for key in names),
        )
        for (at, peer), wanted in WANTED.items():
            if at == trip and {"kkini", peer} <= middle.keys():
                ratio = middle["kkini"].rate / middle[peer].rate
                targets.append(at_least(f"Throughput to {names[peer]}, {where}", ratio, wanted))
        if busy := [run.driver_busy * 100 for key, run in middle.items() if key != "echo"]:
            targets.append(at_most(f"The driver has room, {where}", max(busy), DRIVER_BUSY, "%"))
    return targets


def _row(name: str, run: Run, runs: list[Run]) -> tuple[str, ...]:
    rates = [each.rate for each in runs]
    return (
        *(name, f"{run.rate:,.0f}", f"{min(rates):,.0f}–{max(rates):,.0f}"),
        *(ms(run.p50), ms(run.p99), ms(run.cpu), f"{run.peak_mb:.0f} MB"),
        *(ms(run.driver_cpu), f"{run.driver_busy:.0%}"),
    )


async def _run(bot: Bot, options: Options) -> Run:
    async with bot.opened():
        await bot.start()
        await customers.warm_up(bot)
        users = await bot.admit(options.customers)
        with customers.no_pauses(), bot.profiled():
            cpu, driver, began = bot.cpu(), time.process_time(), time.perf_counter()
            waits = await customers.answer_all(bot, users)
            driver, took = time.process_time() - driver, time.perf_counter() - began
            await bot.settle()
        run = Run(
            rate=len(waits) / took,
            p50=percentile(waits, 50),
            p99=percentile(waits, 99),
            cpu=(bot.cpu() - cpu) / len(waits),
            peak_mb=bot.peak_mb(),
            driver_cpu=driver / len(waits),
            driver_busy=driver / took,
        )
        await bot.process.stop()
        if bot.asks and customers.lost(bot, users) != (0, len(waits)):
            raise Failed(f"{bot.name} did not store every answer, so its speed means nothing.")
        if bot.profile:
            profiling.show(bot.profile, bot.folder, f"{len(waits):,} answers")
        return run
