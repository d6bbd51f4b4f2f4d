"""Measures kkini against its speed targets: python -m bench.speed [PART ...]"""

import argparse
import asyncio
import os
import platform
import signal
import sqlite3
import sys
import tempfile
import time
from dataclasses import fields, replace
from pathlib import Path

from bench.speed import commands, contenders, kills, lone, neighbours, pacing, scale, throughput
from bench.speed.options import BOTS, QUICK, Options
from bench.speed.processes import Failed
from bench.speed.profiling import KINDS
from bench.speed.report import progress, verdicts
from bench.speed.stores import FEW_DAYS, Stores

PARTS = {
    "throughput": throughput.measure,
    "lone": lone.measure,
    "kills": kills.measure,
    "scale": scale.measure,
    "pacing": pacing.measure,
    "neighbours": neighbours.measure,
    "verify": commands.verify,
    "help": commands.help,
    "storage": commands.storage,
}
WITH_PEERS = {"throughput", "lone", "kills"}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def parse() -> tuple[list[str], Options, Path | None]:
    parser = argparse.ArgumentParser("python -m bench.speed", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all")
    add("--quick", action="store_true", help="small sizes, for a first look")
    for size in fields(Options):
        if size.metadata:
            add(f"--{size.name}", type=positive, help=f"{size.metadata['help']} ({size.default})")
    add("--bot", dest="bots", action="append", choices=BOTS, help="only this one; may be repeated")
    add("--trip", dest="trips", action="append", type=int, help="only this round trip, in ms")
    add("--profile", choices=KINDS, help="profile kkini in throughput and scale")
    add("--stores", type=Path, help="a folder that keeps the built stores for the next run")
    given = vars(parser.parse_args())
    parts, shelf = given.pop("parts") or list(PARTS), given.pop("stores")
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"no part is called {unknown[0]}; choose from {', '.join(PARTS)}")
    options = Options(**QUICK) if given.pop("quick") else Options()
    options = replace(options, **{name: v for name, v in given.items() if v is not None})
    if options.days < 4 * (FEW_DAYS + 1):
        parser.error(f"--days must be at least {4 * (FEW_DAYS + 1)}")
    if min(options.trips) < 0:
        parser.error("--trip cannot be negative")
    return parts, options, shelf


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return (
        f"{next(models, platform.machine())}, {len(os.sched_getaffinity(0))} cores,"
        f" load {os.getloadavg()[0]:.1f} at the start;"
        f" Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}."
    )


async def run(parts: list[str], options: Options, shelf: Stores) -> None:
    if sys.platform != "linux":
        raise Failed("The benchmark reads CPU time and memory from /proc, so it needs Linux.")
    if WITH_PEERS.intersection(parts) and "aiogram" in options.bots:
        contenders.require_installed()
    # So that a terminated run, like an interrupted one, ends the bots that it started.
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    print(machine())
    if options != Options():
        print("\nThese are not the standard options, so the verdicts are only a hint.")
    targets = []
    for part in parts:
        began = time.perf_counter()
        targets += await PARTS[part](options, shelf)
        progress(f"{part} took {time.perf_counter() - began:.0f} s")
    if targets:
        verdicts(f"Targets: {sum(t.met for t in targets)} of {len(targets)} met", targets)


def main() -> None:
    parts, options, kept = parse()
    with tempfile.TemporaryDirectory(prefix="kkini-") as scratch:
        shelf = (kept or Path(scratch)).resolve()
        shelf.mkdir(parents=True, exist_ok=True)
        try:
            asyncio.run(run(parts, options, Stores(shelf)))
        except* Failed as failures:
            sys.exit("\n".join(map(str, failures.exceptions)))


if __name__ == "__main__":
    main()
