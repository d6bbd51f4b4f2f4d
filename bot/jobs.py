"""Stored jobs at work. A job that a crash interrupts is run again."""

import logging
from collections.abc import Callable, Mapping
from functools import partial

from bot.engine import Engine, Round, Work
from lifecycle import outbox
from lifecycle.acts import tell_coaches
from lifecycle.store.database import DiskFailure
from lifecycle.store.tx import Tx
from lifecycle.work import Job

# It runs inside a round. If it returns work, the job lasts until that has been done.
Handler = Callable[[Tx, Job], Work | None]

JOBS_A_ROUND = 8  # so that a thousand reminders keep nobody's answer waiting
REPORTED_AFTER = 5  # failures

log = logging.getLogger("kkini.jobs")


class Jobs:
    def __init__(self, engine: Engine, handlers: Mapping[str, Handler]) -> None:
        self._engine = engine
        self._handlers = handlers

    def step(self, round: Round) -> None:
        tx = round.tx
        for job in tx.jobs.due(tx.now, JOBS_A_ROUND):
            try:
                with tx.decision():
                    work = self._handlers[job.kind](tx, job) if tx.jobs.start(job) else None
                    if work is None:
                        tx.jobs.finish(job)
            except DiskFailure:
                raise
            except Exception:
                log.exception("Job %s (%s) failed", job.id, job.kind)
                with tx.decision():
                    _retry(tx, job)
            else:
                if work is not None:
                    # Cleanup ends a lifecycle's tasks by this name, and must not end itself.
                    name = job.lifecycle_id if job.kind != "cleanup" else None
                    round.then(name or job.kind, partial(self._work, job, work))

    @staticmethod
    def look_ahead(round: Round) -> None:
        round.again_at(round.tx.jobs.next_due())

    async def _work(self, job: Job, work: Work) -> None:
        try:
            await work()
        except Exception:
            log.exception("Job %s (%s) failed", job.id, job.kind)
            await self._engine.commit(lambda tx: _retry(tx, job))
        else:
            await self._engine.commit(lambda tx: tx.jobs.finish(job))


def _retry(tx: Tx, job: Job) -> None:
    tx.jobs.retry(job, tx.now + outbox.backoff(job.attempts + 1))
    if job.attempts + 1 == REPORTED_AFTER and job.kind != "cleanup":  # which reports for itself
        tell_coaches(tx, "trouble")
