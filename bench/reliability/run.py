"""One simulated run: a prepared start, a storm, a calm, and the verdict."""

import asyncio
import hashlib
import logging
import pickle
import shutil
import tempfile
import traceback
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

from bench.reliability import calm
from bench.reliability.cast import Cast
from bench.reliability.checks import Verdict, judge
from bench.reliability.machine import Loop, Weather
from bench.reliability.storm import Simulation
from bench.reliability.world import Stalled
from fakes.clock import FakeClock
from fakes.telegram.server import FakeTelegram
from kkini import golden
from lifecycle.store.folder import Folder

RAM_DISK = "/dev/shm" if Path("/dev/shm").is_dir() else None


@dataclass(frozen=True)
class Start:
    """Where each customer stands: invited by nobody, at the question for a field, or active."""

    customers: tuple[str, ...]
    model: bool = False


STARTS = {
    Start(("active",)): 55,
    Start(("active", "active")): 22,
    Start(("active", "active", "active")): 2,
    Start(("active",), model=True): 12,
    Start(("meal_count",)): 7,
    Start(("active", "pregnancy_breastfeeding")): 1,
    Start(("new", "new")): 0.2,
    Start(("new",), model=True): 0.8,
}


@dataclass
class Result:
    verdict: Verdict
    cast: Cast

    @property
    def fingerprint(self) -> str:
        """Equal for two runs in which the bot made the same calls at the same times."""
        calls = [(c.method, c.params, c.at, c.fault) for c in self.cast.telegram.log]
        return hashlib.sha256(repr(calls).encode()).hexdigest()[:16]


def simulate(seed: int, weather: Weather | None = None, steps: int | None = None) -> Result:
    random = Random(seed)
    (start,) = random.choices(list(STARTS), list(STARTS.values()))
    cast = cast_of(start)
    cast.choose_characters(random)
    drawn = Weather(
        fault=random.choice((0, 0.04, 0.1, 0.2)),
        crash=random.choice((0, 0.005, 0.01, 0.025)),
        slow=random.choice((0.001, 0.01, 0.04)),
    )
    settings = {
        "undo_seconds": random.choice((0, 0, 8)),
        "quiet_hours": random.choice((None, None, None, "16:00-07:00")),
        "send_rate": random.choice((0, 0, 25)),
    }
    is_long = random.random() < 0.01 or "new" in start.customers
    usual = 50 if is_long else random.randint(3, 9)
    storm = partial(Simulation.storm, weather=weather or drawn, steps=steps or usual)
    return play(start, cast, storm, random, f"run {seed}", **settings)


def cast_of(start: Start) -> Cast:
    return pickle.loads(prepare(start)[1])


def play(
    start: Start,
    cast: Cast,
    trouble: Callable[[Simulation], Awaitable[None]],
    random: Random,
    seed_of_ids: str,
    **settings: Any,
) -> Result:
    async def run(path: Path) -> Verdict:
        simulation = Simulation(cast, path, random, **_model(start), **settings)
        async with simulation.running() as world:
            failures = []
            try:
                await trouble(simulation)
                await calm.finish(world, random)
            except Stalled as stall:
                failures.append(("stalled", str(stall)))
            except Exception:
                failures.append(("error", traceback.format_exc()))
            verdict = judge(world)
        verdict.findings += failures
        verdict.counts.update({f"crash {at}": n for at, n in simulation.machine.crashes.items()})
        return verdict

    with _folder() as folder, _errors() as errors:
        folder.database.touch(0o600)
        folder.database.write_bytes(prepare(start)[0])
        verdict = _run_seeded(run(folder.path), seed_of_ids)
    verdict.findings += [("error", error) for error in errors]
    return Result(verdict, cast)


@cache
def prepare(start: Start) -> tuple[bytes, bytes]:
    """The database and the chats, made once with no faults."""
    cast, random = Cast(FakeTelegram(FakeClock(golden.START)), len(start.customers)), Random(0)

    async def run(path: Path) -> None:
        async with Simulation(cast, path, random, send_rate=0, **_model(start)).running() as world:
            for customer, stands in zip(cast.customers, start.customers, strict=True):
                if stands == "new":
                    cast.coach.user.send("/start")
                else:
                    await calm.onboard(world, customer, until=stands)
                if stands == "active":
                    customer.welcomed = True
                    customer.check_in(random)
                await world.settle()
            world.close()  # so that the service's connection is the last, and empties the log

    with _folder() as folder:
        _run_seeded(run(folder.path), "start")
        database = folder.database.read_bytes()
    cast.telegram.choose_fault = None
    cast.telegram.log.clear()
    cast.telegram.confirmed.clear()
    cast.taps.clear()
    return database, pickle.dumps(cast)


def _model(start: Start) -> dict[str, Any]:
    return {"model_url": "http://127.0.0.1:9/v1", "model_name": "stand-in"} if start.model else {}


def _run_seeded(work: Coroutine[Any, Any, Any], seed: str) -> Any:
    with (
        patch("secrets.token_bytes", Random(seed).randbytes),
        asyncio.Runner(loop_factory=Loop) as runner,
    ):
        return runner.run(work)


@contextmanager
def _folder() -> Iterator[Folder]:
    path = tempfile.mkdtemp(prefix="kkini-", dir=RAM_DISK)
    try:
        yield Folder(Path(path))
    finally:
        shutil.rmtree(path)


@contextmanager
def _errors() -> Iterator[list[str]]:
    errors: list[str] = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: errors.append(handler.format(record))
    logging.root.addHandler(handler)
    try:
        yield errors
    finally:
        logging.root.removeHandler(handler)
