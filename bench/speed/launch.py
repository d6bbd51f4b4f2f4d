"""The `kkini` command, with the hooks that the benchmark needs. The environment turns them on.

BENCH_CLOCK    seconds to add to the time of day; SIGUSR1 adds an hour more
BENCH_PROFILE  the profiler that SIGUSR2 turns on and off
BENCH_USAGE    a file for the CPU time and peak memory at exit
"""

import atexit
import os
import signal
import time
from pathlib import Path

SKIP_SECONDS = 3600


def shift_clock(offset: float) -> None:
    real = time.time

    def skip(*_: object) -> None:
        nonlocal offset
        offset += SKIP_SECONDS

    time.time = lambda: real() + offset
    signal.signal(signal.SIGUSR1, skip)


def write_usage(path: Path) -> None:
    """Not from rusage, whose peak starts at that of the parent."""
    path.write_text(f"{time.process_time()}\n{Path('/proc/self/status').read_text()}")


if __name__ == "__main__":
    if offset := os.environ.get("BENCH_CLOCK"):
        shift_clock(float(offset))
    if usage := os.environ.get("BENCH_USAGE"):
        atexit.register(write_usage, Path(usage))
    if kind := os.environ.get("BENCH_PROFILE"):
        from bench.speed import profiling

        profiling.install(kind)

    from kkini.cli import app

    app(prog_name="kkini")
