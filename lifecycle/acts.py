"""What every decision is made of: record an event, make a move, say something, plan a job."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from compiler.digests import Json
from lifecycle.machines import CYCLE, ENGAGEMENT, Phase
from lifecycle.refusals import Refusal
from lifecycle.state import Cycle, Lifecycle, Ref
from lifecycle.store.tx import Tx
from lifecycle.work import Intent, Job, Priority

Refs = Mapping[str, Ref | None]


def record(tx: Tx, life: Lifecycle, type: str, blobs: Refs | None = None, **data: Any) -> None:
    """An event that moves neither machine. `data` holds codes and counts, never personal data."""
    _append(tx, life, type, blobs, data, {"cycle": None, "from": None, "to": None})


def move(tx: Tx, life: Lifecycle, trigger: str, blobs: Refs | None = None, **data: Any) -> None:
    before, life.phase = life.phase, ENGAGEMENT.after(life.phase, trigger)
    _append(tx, life, trigger, blobs, data, {"cycle": None, "from": before, "to": life.phase})


def move_cycle(
    tx: Tx, life: Lifecycle, cycle: Cycle, trigger: str, blobs: Refs | None = None, **data: Any
) -> None:
    before, cycle.stage = cycle.stage, CYCLE.after(cycle.stage, trigger)
    _append(tx, life, trigger, blobs, data, {"cycle": cycle.id, "from": before, "to": cycle.stage})


def record_start(
    tx: Tx, life: Lifecycle, cycle: Cycle | None, blobs: Refs | None = None, **data: Any
) -> None:
    """The first event of a lifecycle, or of one of its cycles."""
    type, id, state = ("queue", cycle.id, cycle.stage) if cycle else ("prepare", None, life.phase)
    _append(tx, life, type, blobs, data, {"cycle": id, "from": None, "to": state})


def _append(tx: Tx, life: Lifecycle, type: str, blobs: Refs | None, data: Json, step: Json) -> None:
    at = datetime.fromtimestamp(tx.now, UTC).isoformat(timespec="milliseconds")
    named = {name: ref for name, ref in (blobs or {}).items() if ref}
    tx.events.append(life, {"type": type, "at": at, "data": data, "blobs": named, **step})


def tell_customer(
    tx: Tx,
    life: Lifecycle,
    kind: str,
    /,
    *,
    priority: Priority = Priority.REPLY,
    once: str | None = None,
    **args: Any,
) -> None:
    if life.chat_id is not None:
        tx.outbox.add(Intent(life.chat_id, kind, args, life.id, priority=priority, key=once))


def tell_coach(
    tx: Tx,
    life: Lifecycle,
    kind: str,
    /,
    *,
    priority: Priority = Priority.REPLY,
    once: str | None = None,
    **args: Any,
) -> None:
    tx.outbox.add(Intent(life.coach_id, kind, args, life.id, priority=priority, key=once))


def tell_coaches(tx: Tx, kind: str, /, **args: Any) -> None:
    """For what concerns the whole installation."""
    for coach in tx.coaches.active():
        tx.outbox.add(Intent(coach.id, kind, args, key=f"{kind}:{coach.id}"))


def plan(tx: Tx, life: Lifecycle, kind: str, due_at: float | None = None, **args: Any) -> None:
    """A lifecycle has one job of a kind: planning it again moves it."""
    tx.jobs.schedule(Job(kind, life.id, tx.now if due_at is None else due_at, life.id, args))


def require(condition: object, reason: str = "stale") -> None:
    if not condition:
        raise Refusal(reason)


def require_active(life: Lifecycle) -> None:
    require(life.phase is Phase.ACTIVE, "not_active")
