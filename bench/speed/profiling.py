"""Profiles of kkini's process, taken only while the timed work runs.

`samples` costs little, and so gives true shares. `calls` is cProfile: it counts every call, and
overstates the small ones. Both see the event loop's thread alone.
"""

import atexit
import cProfile
import os
import pstats
import shutil
import signal
import tempfile
from collections import Counter
from pathlib import Path
from types import FrameType

KINDS = ("samples", "calls")
LINES = 45
_FILES = {"samples": "profile.folded", "calls": "profile.pstats"}


class Sampler:
    def __init__(self) -> None:
        self._stacks: Counter[str] = Counter()
        signal.signal(signal.SIGPROF, self._sample)

    def enable(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, 0.001, 0.001)

    def disable(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, 0)

    def dump_stats(self, path: str) -> None:
        """Folded stacks, which flame graph viewers read."""
        Path(path).write_text("".join(f"{stack} {n}\n" for stack, n in self._stacks.items()))

    def _sample(self, _: int, frame: FrameType | None) -> None:
        names = []
        while frame is not None and frame.f_code.co_name != "run_forever":
            names.append(f"{frame.f_globals.get('__name__')}:{frame.f_code.co_qualname}")
            frame = frame.f_back
        self._stacks[";".join(reversed(names))] += 1


def install(kind: str) -> None:
    """In kkini's process. The profile is written to its working folder when it ends."""
    profiler, on = Sampler() if kind == "samples" else cProfile.Profile(), False

    def toggle(*_: object) -> None:
        nonlocal on
        on = not on
        (profiler.enable if on else profiler.disable)()

    signal.signal(signal.SIGUSR2, toggle)
    atexit.register(profiler.dump_stats, _FILES[kind])


def show(kind: str, folder: Path, title: str) -> None:
    descriptor, kept = tempfile.mkstemp(prefix="kkini-", suffix=f"-{_FILES[kind]}")
    os.close(descriptor)
    shutil.copyfile(folder / _FILES[kind], kept)
    print(f"\nProfile of {title}, kept in {kept}\n\n```text")
    if kind == "calls":
        pstats.Stats(kept).sort_stats("cumulative").print_stats(LINES)
    else:
        _print_shares(Path(kept))
    print("```")


def _print_shares(path: Path) -> None:
    own, within = Counter[str](), Counter[str]()
    for line in path.read_text().splitlines():
        stack, count = line.rsplit(" ", 1)
        names = stack.split(";")
        own[names[-1]] += int(count)
        within.update(dict.fromkeys(names, int(count)))
    total = own.total()
    print(f"{total} samples\n within    own")
    for ranking in (within.most_common(LINES), own.most_common(LINES // 3)):
        for name, _ in ranking:
            print(f"{within[name] / total:7.1%} {own[name] / total:6.1%}  {name}")
        print()
