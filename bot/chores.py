"""What each kind of job does, drafts and imports aside."""

import asyncio
from collections.abc import Callable
from functools import partial

from bot.engine import Engine
from bot.jobs import Handler
from lifecycle import calendar
from lifecycle.acts import plan
from lifecycle.daily import routines, wizard
from lifecycle.ending import cleanup
from lifecycle.intake import activation, answers, invites
from lifecycle.observer import Observer
from lifecycle.state import Lifecycle
from lifecycle.store import backups
from lifecycle.store.database import Store
from lifecycle.store.tx import Tx
from lifecycle.work import Job

# Telegram repeats an update for a day at most, and may reuse its id after a week.
UPDATE_IDS_KEPT = 3 * calendar.DAY
SET_ASIDE_KEPT = 6 * calendar.DAY
BUTTONS_KEPT = 60 * calendar.DAY
CATCHING_UP = 2 * calendar.MINUTE
SCRUB_RETRY = calendar.MINUTE


def plan_standing_jobs(tx: Tx) -> None:
    for kind in ("prune", "backup"):
        tx.jobs.schedule(Job(kind, due_at=tx.now), replace=False)
    routines.plan_digest(tx)


def _of_lifecycle(act: Callable[[Tx, Lifecycle], object]) -> Handler:
    def handle(tx: Tx, job: Job) -> None:
        act(tx, tx.lifecycles.get(job.lifecycle_id))

    return handle


def _after_the_inbox(act: Callable[[Tx, Lifecycle], object]) -> Handler:
    """For a time-out that fell due during an outage: the answer may have been sent in time."""

    def handle(tx: Tx, job: Job) -> None:
        life = tx.lifecycles.get(job.lifecycle_id)
        if tx.now - job.due_at > CATCHING_UP:
            plan(tx, life, job.kind, tx.now + CATCHING_UP)
        else:
            act(tx, life)

    return handle


def _prune(tx: Tx, job: Job) -> None:
    tx.inbox.prune(tx.now - UPDATE_IDS_KEPT, tx.now - SET_ASIDE_KEPT)
    tx.keyboards.prune(tx.now - BUTTONS_KEPT)
    tx.links.prune(tx.now - BUTTONS_KEPT)
    tx.jobs.schedule(Job("prune", due_at=tx.now + calendar.DAY))


def _remind(tx: Tx, job: Job) -> None:
    routines.remind(tx, tx.lifecycles.get(job.lifecycle_id), job.due_at)


class Chores:
    def __init__(self, engine: Engine, store: Store) -> None:
        self._commit = engine.commit
        self._store = store
        self.observer = Observer(store)
        self.cleanup = cleanup.Cleanup(
            store.folder, engine.commit, self.observer, engine.stop_tasks
        )

    def handlers(self) -> dict[str, Handler]:
        return {
            "observe": _of_lifecycle(self._observe),
            "invite": _of_lifecycle(invites.issue),
            "nudge": _of_lifecycle(invites.nudge),
            "leave_question": _after_the_inbox(answers.leave_if_reopened),
            "activate": _of_lifecycle(activation.start_as_planned),
            "remind": _remind,
            "review": _of_lifecycle(routines.review),
            "resume": _of_lifecycle(routines.resume),
            "leave_wizard": _after_the_inbox(wizard.leave),
            "digest": lambda tx, _: routines.digest(tx),
            "expire": _of_lifecycle(partial(cleanup.request_erasure, cause="expired")),
            "cleanup": lambda _, job: partial(self._clean_up, job.subject),
            "scrub": lambda *_: self._scrub,
            "prune": _prune,
            "backup": lambda tx, _: partial(self._back_up, tx.now),
        }

    def _observe(self, tx: Tx, life: Lifecycle) -> None:
        """The invite is a job of its own, so the observer's readiness commits before it."""
        self.observer.attach(tx, life)
        plan(tx, life, "invite")

    async def _clean_up(self, id: str) -> None:
        await self.cleanup.run(id)

    async def _scrub(self) -> None:
        if not await self._store.scrub():
            await self._commit(
                lambda tx: tx.jobs.schedule(Job("scrub", due_at=tx.now + SCRUB_RETRY))
            )

    async def _back_up(self, now: float) -> None:
        await asyncio.to_thread(
            backups.daily, self._store.folder, self._store.policy.backup_days, now
        )
        await self._commit(lambda tx: tx.jobs.schedule(Job("backup", due_at=now + calendar.DAY)))
