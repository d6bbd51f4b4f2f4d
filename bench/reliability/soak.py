"""`make soak`: the real `kkini run` over HTTP, under load, killed with SIGKILL again and again."""

import argparse
import asyncio
import re
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random

from bench.reliability import calm
from bench.reliability.cast import Cast
from bench.reliability.checks import Verdict, judge
from bench.reliability.simulate import report
from bench.reliability.transcript import transcript
from bench.reliability.world import Stalled, World, add_witness
from fakes.telegram.server import FakeTelegram
from kkini.sandbox import COACH_ID
from lifecycle.policy import Policy
from lifecycle.store.database import Store
from lifecycle.store.folder import Folder
from tests.process import kkini

SLOWEST_SEND = 0.6  # to a customer, so that kills find some in flight
ACTS_A_SECOND = 40
LONGEST_QUEUE = 15  # then people wait for their answers
LONGEST_LIFE = 3  # seconds from the first poll
KILLED_WHILE_STARTING = 0.05
DEADLINE = 360  # a send that several kills interrupted waits for up to 300 s

_ERROR = re.compile(r"^.* ERROR .*|Traceback .*\n(?: .*\n)*.*", re.MULTILINE)


def errors_in(log: str) -> list[str]:
    """Python reports a worker whose parent was killed while starting it. That is no error."""
    return [
        error
        for error in _ERROR.findall(log)
        if not ("in spawn_main" in error and error.endswith("EOFError: Ran out of input"))
    ]


class Soak:
    def __init__(self, place: Path, customers: int, seed: int) -> None:
        self.random = Random(seed)
        self.telegram = FakeTelegram()
        self.cast = Cast(self.telegram, customers)
        self.cast.choose_characters(self.random)
        self.folder, self.log = Folder(place / "data"), place / "log"
        self.calls = place / "calls"
        self.url = ""
        self.world: World

    async def run(self, kills: int) -> Verdict:
        self.url = await self.telegram.start()
        try:
            async with Store.open(self.folder, Policy()):
                add_witness(self.folder)
            self.world = World(self.cast, self.folder, self._settle)
            try:
                return await self._storm_and_calm(kills)
            finally:
                self.world.close()
        finally:
            await self.telegram.stop()
            self.calls.write_text("\n".join(transcript(self.telegram.log)), encoding="utf-8")

    async def _storm_and_calm(self, kills: int) -> Verdict:
        failures = []
        try:
            async with self._process():
                await self._gather_customers()
            self.world.note_crash()
            self.telegram.choose_fault = self._slow_down
            for done in range(1, kills + 1):
                await self._live_and_die()
                if done % 20 == 0:
                    print(f"{done} kills", file=sys.stderr)
            self.telegram.choose_fault = None
            async with self._process():
                await calm.finish(self.world, self.random)
        except Stalled as stall:
            failures.append(("stalled", str(stall)))
        verdict = judge(self.world)
        verdict.findings += [*failures, *(("error", e) for e in errors_in(self.log.read_text()))]
        verdict.counts["kills"] = len(self.world.crashes[1:])
        return verdict

    async def _gather_customers(self) -> None:
        """One in five is still among the questions when the kills begin."""
        for number, customer in enumerate(self.cast.customers, 1):
            until = None if number % 5 else self.random.choice(["date_of_birth", "allergies"])
            await calm.onboard(self.world, customer, until)

    def _slow_down(self, method: str, params: dict) -> None:
        if method == "sendMessage" and (chat := params["chat_id"]) != COACH_ID:
            gate = self.telegram.hold(method, chat, after=self.random.random() < 0.5)
            delay = self.random.uniform(0, SLOWEST_SEND)
            asyncio.get_running_loop().call_later(delay, gate.release)

    async def _live_and_die(self) -> None:
        async with self._process():
            if started := self.random.random() >= KILLED_WHILE_STARTING:
                await self._until_polling()
            end = time.monotonic() + self.random.uniform(0, LONGEST_LIFE)
            while (left := end - time.monotonic()) > 0:
                if started and max(self.world.backlog().values(), default=0) < LONGEST_QUEUE:
                    self.cast.act(self.random)
                await asyncio.sleep(min(left, self.random.expovariate(ACTS_A_SECOND)))
        self.world.note_crash()

    @asynccontextmanager
    async def _process(self) -> AsyncIterator[None]:
        """It ends by SIGKILL, and must not have ended before."""
        settings = {
            "bot_token": self.telegram.token,
            "telegram_url": self.url,
            "owner_ids": COACH_ID,
            "data_dir": self.folder.path,
            "send_rate": 0,
        }
        with self.log.open("ab") as log:
            streams = {"stdout": log, "stderr": log}
            async with kkini("run", cwd=self.log.parent, settings=settings, **streams) as process:
                yield
        if process.returncode != -signal.SIGKILL:
            raise Stalled(f"it ended by itself: {self.log.read_text()[-1000:]}")

    async def _until_polling(self) -> None:
        log, start = self.telegram.log, len(self.telegram.log)
        try:
            await self.telegram.until(
                lambda: any(call.method == "getUpdates" for call in log[start:]), DEADLINE
            )
        except TimeoutError:
            raise Stalled("it does not start") from None

    async def _settle(self) -> None:
        """Another process gives no signal of its commits, so its database is looked at."""
        end = time.monotonic() + DEADLINE
        while backlog := self.world.backlog():
            if time.monotonic() > end:
                raise Stalled(f"left in the queues: {backlog}")
            await asyncio.sleep(0.005)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--customers", type=int, default=50)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="of the people; timing is real")
    parser.add_argument("--keep", type=Path, help="a new folder, kept even without a finding")
    options, began = parser.parse_args(), time.monotonic()
    if options.keep:
        options.keep.mkdir()
    place = Path(options.keep or tempfile.mkdtemp(prefix="kkini-")).resolve()
    verdict = asyncio.run(Soak(place, options.customers, options.seed).run(options.kills))
    for kind, what in verdict.findings:
        print(f"{kind}: {what}")
    if verdict.findings or options.keep:  # a run cannot be replayed, so this is all there is
        print(f"The data, the log and every call to Telegram are in {place}")
    else:
        shutil.rmtree(place)
    print(f"{options.customers} customers, {time.monotonic() - began:.0f} s")
    report(verdict.counts, Counter(kind for kind, _ in verdict.findings))
    return 1 if verdict.findings else 0


if __name__ == "__main__":
    sys.exit(main())
