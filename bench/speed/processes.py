"""Child processes, and what Linux says that they have used."""

import asyncio
import os
import re
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]
DEADLINE = 180  # seconds, for anything that is waited for
_GLANCE = 0.005


class Failed(Exception):
    """The benchmark cannot give a true figure. The message says why."""


def peak_mb(status: str) -> float:
    found = re.search(r"VmHWM:\s+(\d+)", status)
    return int(found[1]) / 1024 if found else 0  # a process that has ended has none


class Process:
    def __init__(self, child: asyncio.subprocess.Process, log: Path) -> None:
        self.child, self.log = child, log
        self._proc = Path(f"/proc/{child.pid}")

    def cpu(self) -> float:
        """Seconds, in all its threads. The id is what clock_getcpuclockid(3) would give."""
        return time.clock_gettime(~self.child.pid << 3 | 2)

    def peak_mb(self) -> float:
        """Its own peak and those of its children, added up."""
        children = [pid for listed in self._of_threads("children") for pid in listed.split()]
        statuses = (Path(f"/proc/{pid}/status") for pid in (self.child.pid, *children))
        return sum(peak_mb(status.read_text()) for status in statuses)

    def read_mb(self) -> float:
        return int((self._proc / "io").read_text().split()[1]) / 2**20

    async def idle(self) -> None:
        """Until every thread sleeps, and has used no CPU for a moment."""
        async with asyncio.timeout(DEADLINE):
            while True:
                before = self.cpu()
                await asyncio.sleep(_GLANCE)
                states = {stat.rpartition(") ")[2][0] for stat in self._of_threads("stat")}
                if states == {"S"} and self.cpu() == before:
                    return

    async def stop(self) -> None:
        self.child.terminate()
        await asyncio.wait_for(self.child.wait(), DEADLINE)

    async def kill(self) -> None:
        if self.child.returncode is None:
            self.child.kill()
        await self.child.wait()

    def last_words(self) -> str:
        return self.log.read_text(errors="replace")[-2000:]

    def _of_threads(self, name: str) -> list[str]:
        texts = []
        for thread in (self._proc / "task").iterdir():
            with suppress(FileNotFoundError, ProcessLookupError):  # it has just ended
                texts.append((thread / name).read_text())
        return texts


@asynccontextmanager
async def spawn(
    command: Sequence[object], folder: Path, settings: Mapping[str, object], log: str = "bot.log"
) -> AsyncIterator[Process]:
    """It gets none of this machine's settings or proxies, and is killed on the way out."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("KKINI_", "BENCH_")) and not name.lower().endswith("_proxy")
    }
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or every start would compile the project
    environment |= {name: str(value) for name, value in settings.items()}
    with (folder / log).open("wb") as file:
        child = await asyncio.create_subprocess_exec(
            *map(str, command),
            cwd=folder,
            env=environment | {"PYTHONPATH": str(ROOT)},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=file,
            stderr=file,
        )
    process = Process(child, folder / log)
    try:
        yield process
    finally:
        await process.kill()
