"""`kkini verify` against the size of the record, `kkini --help`, and the record on the disk."""

import re
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from bench.speed.bots import KKINI
from bench.speed.imports import heavy_loaded_by
from bench.speed.options import Options
from bench.speed.processes import Failed, peak_mb, spawn
from bench.speed.report import Target, at_most, ms, table
from bench.speed.stores import FEW_DAYS, Practice, Stores
from lifecycle.store.folder import Folder


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu: float
    peak_mb: float
    output: str

    @property
    def events(self) -> int:
        return int(re.findall(r"events: ([\d,]+)", self.output)[-1].replace(",", ""))


async def _run(*arguments: object) -> Usage:
    with tempfile.TemporaryDirectory(prefix="kkini-") as scratch:
        usage, began = Path(scratch, "usage"), time.perf_counter()
        async with spawn((*KKINI, *arguments), Path(scratch), {"BENCH_USAGE": usage}) as process:
            if await process.child.wait():
                raise Failed(f"`kkini {arguments[0]}` failed:\n{process.last_words()}")
        seconds, (cpu, status) = time.perf_counter() - began, usage.read_text().split("\n", 1)
        return Usage(seconds, float(cpu), peak_mb(status), process.last_words())


async def verify(options: Options, shelf: Stores) -> list[Target]:
    """The cost of the smallest record is taken off, since it is mostly start-up."""
    many = max(options.stored // 20, 8)
    ways = {
        "customers": [Practice(many // 4), Practice(many)],
        "days": [Practice(days=max(options.days // 4, FEW_DAYS + 1)), Practice(days=options.days)],
    }
    practices = [Practice(), *(practice for pair in ways.values() for practice in pair)]
    folders = {practice: await shelf.get(practice) for practice in practices}
    runs = [
        {practice: await _run("verify", folder) for practice, folder in folders.items()}
        for _ in range(min(options.runs, 3))
    ]
    usage = {
        p: sorted((run[p] for run in runs), key=lambda u: u.cpu)[len(runs) // 2] for p in folders
    }
    least = usage.pop(Practice())
    each = {p: (u.cpu - least.cpu) / (u.events - least.events) for p, u in usage.items()}
    table(
        f"`kkini verify`, which takes {least.cpu:.2f} s of CPU for {least.events} events",
        ("Customers", "Days each", "Events", "CPU", "CPU for each further event", "Peak memory"),
        (
            (
                p.active,
                p.days,
                f"{u.events:,}",
                f"{u.cpu:.2f} s",
                ms(each[p]),
                f"{u.peak_mb:.0f} MB",
            )
            for p, u in usage.items()
        ),
    )
    targets = []
    for way, (few, more) in ways.items():
        memory = usage[more].peak_mb / usage[few].peak_mb
        targets += [
            at_most(f"Verify: CPU an event, 4 times the {way}", each[more] / each[few], 1.2),
            at_most(f"Verify: memory, 4 times the {way}", memory, 1.2),
        ]
    return targets


async def help(options: Options, _: Stores) -> list[Target]:
    runs = [await _run("--help") for _ in range(options.runs)]
    heavy = heavy_loaded_by("-m", "kkini", "--help")
    row = (
        *(ms(median(run.seconds for run in runs)), ms(median(run.cpu for run in runs))),
        *(f"{median(run.peak_mb for run in runs):.0f} MB", ", ".join(sorted(heavy)) or "none"),
    )
    table("`kkini --help`", ("Time", "CPU", "Peak memory", "Heavy libraries"), [row])
    return [at_most("Heavy libraries that `kkini --help` loads", len(heavy), 0, "")]


async def storage(options: Options, shelf: Stores) -> list[Target]:
    async def kb(practice: Practice) -> float:
        return Folder(await shelf.get(practice)).database.stat().st_size / 1024

    least = await kb(Practice())
    day = (await kb(Practice(days=options.days)) - least) / (options.days - FEW_DAYS)
    customer = (await kb(Practice(101)) - least) / 100
    rows = [
        (f"A customer-day, over {options.days:,} days", f"{day:.1f} KB"),
        (f"A new customer with {FEW_DAYS} days", f"{customer:.0f} KB"),
    ]
    table("Storage, indexes included", ("", "Size"), rows)
    return []
