"""Opening a cycle, and the job that writes its draft."""

from collections.abc import Iterable
from datetime import date

from coaching import trend
from coaching.drafts.request import DraftRequest
from coaching.drafts.runs import Run
from compiler.digests import Json
from lifecycle import calendar
from lifecycle.acts import Refs, move_cycle, record_start, require
from lifecycle.machines import APPROVED, QUEUED, UNDECIDED, Stage
from lifecycle.replies import approvals, desk
from lifecycle.state import Cycle, CycleKind, Lifecycle, Ref, new_id
from lifecycle.store.ledger import address
from lifecycle.store.tx import Tx
from lifecycle.targets import history, profile_of, targets_of
from lifecycle.work import Job

REPLIES_REMEMBERED = 7


def open_cycle(
    tx: Tx,
    life: Lifecycle,
    kind: CycleKind,
    days: Iterable[date],
    *,
    replaces: Iterable[Cycle] = (),
    blobs: Refs | None = None,
    order: Json | None = None,
) -> Cycle:
    """The reply is owed, and its one job queued, in the same commit as its cause."""
    replaced = list(replaces)
    for old in replaced:
        approvals.finish_unsent(tx, life, old, "supersede")
    cycle = Cycle(
        id=new_id(),
        lifecycle_id=life.id,
        coach_id=life.coach_id,
        kind=kind,
        days=sorted(set(days)),
        since=min((old.since for old in replaced), default=tx.now),
        possibly_answered=any(old.possibly_answered for old in replaced),
        carried=next(filter(None, map(_own_text, reversed(replaced))), None),
        order=order or {},
    )
    tx.cycles.add(cycle)
    record_start(tx, life, cycle, blobs, kind=kind, replaces=[old.id for old in replaced])
    _queue_job(tx, life, cycle)
    return cycle


def _own_text(cycle: Cycle) -> Ref | None:
    return cycle.text if cycle.author == "coach" else cycle.carried


def _queue_job(tx: Tx, life: Lifecycle, cycle: Cycle) -> None:
    tx.jobs.schedule(Job("generate", cycle.id, tx.now, life.id))


def requeue(tx: Tx, life: Lifecycle, cycle: Cycle, **order: object) -> None:
    if cycle.stage in APPROVED:
        approvals.revoke(tx, life, cycle, "rewrite")
    if cycle.stage is not QUEUED:
        move_cycle(tx, life, cycle, "requeue")
    cycle.order |= order
    cycle.text = cycle.run = cycle.author = cycle.failure = None
    cycle.routine = False
    cycle.version += 1
    _queue_job(tx, life, cycle)
    desk.refresh(tx, life, cycle)


def rewrite(tx: Tx, life: Lifecycle, cycle: Cycle, shown: str, **order: object) -> None:
    require(cycle.shown == shown and cycle.stage in UNDECIDED)
    requeue(tx, life, cycle, **order)


def recheck(tx: Tx, life: Lifecycle, cause: str) -> None:
    """The profile, targets or holds changed. A coach's own text stays, and is checked anew."""
    approvals.recall(tx, life, cause)
    for cycle in tx.cycles.open_of(life.id):
        if cycle.stage in (Stage.GENERATING, *UNDECIDED) and cycle.author != "coach":
            requeue(tx, life, cycle, swap=None)


def request_for(tx: Tx, life: Lifecycle, cycle: Cycle) -> DraftRequest:
    sent = tx.cycles.newest_sent(life.id, REPLIES_REMEMBERED)
    return DraftRequest(
        kind="weekly" if cycle.kind == "weekly" else "daily",
        language=life.language,
        profile=profile_of(tx, life),
        targets=targets_of(tx, life),
        days=history(tx, life),
        answering=tuple(cycle.days),
        recent_replies=tuple(text_of(tx, life, old) for old in reversed(sent)),
        numbers=life.numbers,
        held=bool(life.holds),
        limited=life.limited,
        salt=address(life, f"run {cycle.id}".encode()),
        today=life.day_at(tx.now),
        checkpoint=life.trend_checkpoint,
    )


def take_up(tx: Tx, life: Lifecycle, cycle: Cycle) -> DraftRequest:
    """What a writer starts from. Its trend stays on the cycle, for each drawing of the card."""
    request = request_for(tx, life, cycle)
    cycle.trend = trend.latest(request.days, request.trend)
    life.trend_checkpoint = request.next_checkpoint
    return request


def text_of(tx: Tx, life: Lifecycle, cycle: Cycle) -> str:
    return str(tx.blobs.get(life, cycle.text)["text"])


def run_of(tx: Tx, life: Lifecycle, cycle: Cycle) -> Run:
    return Run.from_json(tx.blobs.get(life, cycle.run))


def begin(tx: Tx, life: Lifecycle, cycle: Cycle) -> bool:
    """False if the draft is no longer wanted. After a crash, it begins again."""
    if cycle.stage is Stage.GENERATING:
        move_cycle(tx, life, cycle, "requeue")
    if cycle.stage is not QUEUED:
        return False
    move_cycle(tx, life, cycle, "generate")
    cycle.generation = life.revision
    return True


def _awaiting(tx: Tx, id: str, generation: int) -> Cycle | None:
    cycle = tx.cycles.find(id)
    current = cycle and cycle.stage is Stage.GENERATING and cycle.generation == generation
    return cycle if current else None


def give_up(tx: Tx, id: str, generation: int, reason: str, why: str = "") -> None:
    """No writer could even begin, so there is no run record. `why` is for the coach's card."""
    if cycle := _awaiting(tx, id, generation):
        life = tx.lifecycles.get(cycle.lifecycle_id)
        cycle.failure, cycle.order["why"] = reason, why
        cycle.version += 1
        move_cycle(tx, life, cycle, "fail_generation", reason=reason)
        desk.announce(tx, life, cycle)


def finish(tx: Tx, id: str, generation: int, run: Run, plan: Json | None = None) -> None:
    if (cycle := _awaiting(tx, id, generation)) is None:
        return
    life = tx.lifecycles.get(cycle.lifecycle_id)
    cycle.run = tx.blobs.put(life, run.to_json())
    record = {"root": run.root, "shape": run.shape}
    if run.text is None:
        cycle.failure = run.reason
        move_cycle(tx, life, cycle, "fail_generation", {"run": cycle.run}, **record)
    else:
        cycle.text = tx.blobs.put(life, {"text": run.text})
        cycle.plan = tx.blobs.put(life, plan) if plan else None
        cycle.author = "model" if run.shape == "model" else "built_in"
        cycle.routine = run.routine and cycle.answers_days and not cycle.possibly_answered
        refs = {"run": cycle.run, "text": cycle.text, "plan": cycle.plan}
        move_cycle(tx, life, cycle, "draft", refs, **record)
    if cycle.carried is not None:  # what the coach wrote stays, and needs a new approval
        cycle.text, cycle.author, cycle.failure = cycle.carried, "coach", None
        cycle.routine = False
        move_cycle(tx, life, cycle, "edit", {"text": cycle.text})
    cycle.version += 1
    desk.announce(tx, life, cycle)


def may_use_model(tx: Tx, life: Lifecycle) -> bool:
    return tx.policy.has_model and life.live and life.consents.get("model", False)


def spend_model_call(tx: Tx) -> bool:
    """Counts one call against the daily cap, or says that none is left."""
    today = str(calendar.local(tx.now, tx.policy.timezone).date())
    used = (tx.meta.get("model_calls") or {}).get(today, 0)
    if used >= tx.policy.model_daily_cap:
        return False
    tx.meta.set("model_calls", {today: used + 1})
    return True


def coach_voice(tx: Tx, coach_id: int) -> list[str]:
    cycles = tx.cycles.written_by_coach(coach_id, REPLIES_REMEMBERED)
    return [text_of(tx, tx.lifecycles.get(cycle.lifecycle_id), cycle) for cycle in cycles]
