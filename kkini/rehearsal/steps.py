"""The rehearsal's steps in order, each with a name to report, and what they leave."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from logging.handlers import BufferingHandler

from compiler.digests import Json, digest
from kkini.rehearsal import fixture, golden_pass
from kkini.rehearsal.branches import BRANCHES, replies
from kkini.rehearsal.checks import Broken, check
from kkini.rehearsal.run import Record, Run

RUN_DEADLINE = 120  # real seconds; each wait has a shorter one of its own


class StepFailed(Exception):
    def __init__(self, step: str, why: str) -> None:
        super().__init__(f'The rehearsal failed at "{step}": {why}')


class Steps:
    def __init__(self, report: Callable[[str], object]) -> None:
        self._report = report

    @contextmanager
    def step(self, name: str, *, quiet: bool = False) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        except StepFailed:
            raise
        except Exception as error:
            why = str(error) if isinstance(error, Broken) else f"{type(error).__name__}: {error}"
            raise StepFailed(name, why) from error
        if not quiet:
            self._report(f"ok {time.monotonic() - began:5.2f} s  {name}")


class Rehearsal:
    def __init__(self, build: str, steps: Steps) -> None:
        self.records: list[Record] = []  # the golden pass first
        self.receipts: dict[str, Json] = {}  # by file name
        self.branches: list[Json] = []
        self._build = build
        self._step = steps.step

    async def perform(self) -> None:
        await self.golden_pass()
        for number in BRANCHES:
            await self.branch(number)

    async def golden_pass(self) -> None:
        with self._step("golden pass", quiet=True):
            async with self._run(with_model=True, over_http=True) as run:
                with self._step("observer, invite and consent"):
                    transport = await golden_pass.invite(run)
                    self.receipts["observer-subscription.json"] = golden_pass.subscription(run)
                with self._step("22 answers"):
                    await golden_pass.answer(run)
                with self._step("attestation, approval and activation"):
                    await golden_pass.activate(run)
                with self._step("check-in and draft"):
                    await golden_pass.check_in(run)
                with self._step("one delivery, and its replay"):
                    transport |= await golden_pass.deliver(run)
                    id = run.transcript.lifecycle
                    self.receipts["transport-receipts.json"] = {"lifecycle": id, **transport}
                with self._step("cleanup"):
                    self.receipts["cleanup-receipt.json"] = await golden_pass.clean_up(run)
                with self._step("branch 1: model questions"):
                    rows = [_row(run, golden_pass.model_questions(run))]
                    self.branches.append({"branch": 1, "name": "model_questions", "runs": rows})

    async def branch(self, number: int) -> None:
        name, play = BRANCHES[number]
        rows, verdicts = [], set()
        cases = fixture.cases()[number]
        with self._step(f"branch {number}: {name.replace('_', ' ')}"):
            for case in cases:
                async with self._run(with_model=play is replies.failed_generation) as run:
                    rows.append(_row(run, await play(run, case)))
                    for event in run.events("reconcile")[:1]:
                        verdict = run.blob(event, "reconciliation")["digest"]
                        verdicts.add((digest(case.answers), verdict))
            check(len(dict(verdicts)) == len(verdicts), "the same answers gave different records")
        self.branches.append({"branch": number, "name": name, "runs": rows})

    @asynccontextmanager
    async def _run(self, **options: bool) -> AsyncIterator[Run]:
        with _errors_logged() as errors:
            async with asyncio.timeout(RUN_DEADLINE), Run.open(self._build, **options) as run:
                yield run
                self.records.append(run.end())
            if errors and not run.errors_expected:
                raise Broken(f"the service logged an error: {errors[0].getMessage()}")


def _row(run: Run, window: Json) -> Json:
    life = run.read(run.life)
    return {"lifecycle": life.id, "head": life.head, **window}


@contextmanager
def _errors_logged() -> Iterator[list[logging.LogRecord]]:
    """Also keeps the warnings about faults that are made on purpose off the screen."""
    log, handler = logging.getLogger("kkini"), BufferingHandler(capacity=1_000_000)
    handler.setLevel(logging.ERROR)
    log.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        log.removeHandler(handler)
