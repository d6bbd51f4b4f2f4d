"""What happens by the calendar: reminders, weekly reviews, pauses and the coach's digest."""

from dataclasses import replace
from datetime import date, time, timedelta

from coaching.adjustment import propose
from coaching.drafts.marks import is_under_way
from lifecycle import calendar
from lifecycle.acts import plan, record, require, require_active, tell_coach, tell_customer
from lifecycle.machines import UNSENT, Stage
from lifecycle.refusals import Refusal
from lifecycle.replies import approvals, drafts
from lifecycle.state import Cycle, Lifecycle
from lifecycle.store.tx import Tx
from lifecycle.targets import history, profile_of, targets_of
from lifecycle.work import Intent, Job, Priority

REMINDER_GRACE = 15 * calendar.MINUTE  # after an outage, a later one is dropped
LONGEST_PAUSE_DAYS = 90
REVIEW_TIME = time(8)
DAYS_FOR_REVIEW = 3


def plan_reminder(tx: Tx, life: Lifecycle) -> None:
    if life.reminder is None:
        tx.jobs.cancel("remind", life.id)
    elif life.started_on is not None:
        plan(tx, life, "remind", calendar.next_moment(tx.now, life.reminder, life.timezone))


def remind(tx: Tx, life: Lifecycle, due_at: float) -> None:
    if reminder_wanted(tx, life, due_at):
        tell_customer(tx, life, "reminder", priority=Priority.BULK, due_at=due_at)
    plan_reminder(tx, life)


def reminder_wanted(tx: Tx, life: Lifecycle, due_at: float) -> bool:
    """Asked when it is due, and again when its turn to be sent comes."""
    resting = life.paused_until or life.holds or life.unreachable or life.wizard or not life.live
    empty = life.last_checkin_on is None or life.last_checkin_on < life.day_at(due_at)
    return empty and not resting and tx.now <= due_at + REMINDER_GRACE


def plan_review(tx: Tx, life: Lifecycle) -> None:
    assert life.started_on is not None
    weeks = (life.day_at(tx.now) - life.started_on).days // 7 + 1
    day = life.started_on + timedelta(weeks=weeks)
    plan(tx, life, "review", calendar.next_moment(life.start_of(day), REVIEW_TIME, life.timezone))


def review(tx: Tx, life: Lifecycle) -> None:
    """The week's review is a draft like any other; a change of target is the coach's to take."""
    plan_review(tx, life)
    today = life.day_at(tx.now)
    days = [day for day in history(tx, life) if day.on < today]
    week = [today - timedelta(days=back) for back in range(1, 8)]
    life.adjustment = None  # last week's, if the coach has left it
    if life.blocker or sum(day.on in week for day in days) < DAYS_FOR_REVIEW:
        return
    unsent = [c for c in tx.cycles.open_of(life.id) if c.kind == "weekly" and c.stage in UNSENT]
    drafts.open_cycle(tx, life, "weekly", week, replaces=unsent)
    if change := propose(profile_of(tx, life), targets_of(tx, life), days, limited=life.limited):
        life.adjustment = tx.blobs.put(life, change.to_json())
        record(tx, life, "propose_targets", {"adjustment": life.adjustment})


def pause(tx: Tx, life: Lifecycle, until: date, *, by: str) -> None:
    """`until` is the last day of the pause."""
    require_active(life)
    if not 0 <= (until - life.day_at(tx.now)).days <= LONGEST_PAUSE_DAYS:
        raise Refusal("pause_out_of_range", limit=LONGEST_PAUSE_DAYS)
    life.paused_until = until
    record(tx, life, "pause", {"pause": tx.blobs.put(life, {"until": str(until)})}, by=by)
    approvals.recall(tx, life, "pause")
    plan(tx, life, "resume", life.start_of(until + timedelta(days=1)))
    tell_customer(tx, life, "paused")
    tell_coach(tx, life, "paused")


def resume(tx: Tx, life: Lifecycle) -> None:
    require(life.live and life.paused_until is not None)
    life.paused_until = None
    record(tx, life, "resume")
    tx.jobs.cancel("resume", life.id)
    approvals.recall(tx, life, "resume")


def plan_digest(tx: Tx) -> None:
    due_at = calendar.next_moment(tx.now, tx.policy.digest_time, tx.policy.timezone)
    tx.jobs.schedule(Job("digest", due_at=due_at))


def digest(tx: Tx) -> None:
    coaches = tx.coaches.active()
    if outlived := [c for coach in coaches for c in tx.cycles.queue(coach.id) if _outlived(tx, c)]:
        for cycle in outlived:
            drafts.requeue(tx, tx.lifecycles.get(cycle.lifecycle_id), cycle)
        tx.jobs.schedule(Job("digest", due_at=tx.now))  # behind the new drafts, to count them
        return
    for coach in coaches:
        tx.outbox.add(Intent(coach.id, "digest", key=f"digest:{coach.id}"))
    plan_digest(tx)


def _outlived(tx: Tx, cycle: Cycle) -> bool:
    """A draft that speaks of the meals still to come, on a day that has ended since."""
    if cycle.kind != "daily" or cycle.stage is not Stage.DRAFT_READY or cycle.author == "coach":
        return False
    life = tx.lifecycles.get(cycle.lifecycle_id)
    written = date.fromisoformat(drafts.run_of(tx, life, cycle).payload("input")["today"])
    if written >= life.day_at(tx.now):
        return False
    request = replace(drafts.request_for(tx, life, cycle), today=written)
    return any(is_under_way(day, request) for day in request.covered)
