"""One process beside the service for charts, files and plans, so that nobody waits for them."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from typing import TypeVar

from bot import logs

T = TypeVar("T")


class Worker:
    def __init__(self, executor: Executor | None = None) -> None:
        """Without an executor, the process is started when it is first needed."""
        self._given = executor
        self._own: Executor | None = None

    async def run(self, work: Callable[[], T]) -> T:
        if self._given is None and self._own is None:
            self._own = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _settle_in)
        try:
            return await asyncio.get_running_loop().run_in_executor(self._given or self._own, work)
        except BrokenExecutor:
            self.close()  # the next call starts a new one
            raise

    def close(self) -> None:
        if self._own is not None:
            self._own.shutdown(wait=False, cancel_futures=True)
            self._own = None


def _settle_in() -> None:
    os.nice(19)
    logs.configure("WARNING", [])  # a font's or a workbook's warning quotes what it stumbled on
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)
