"""The coach's decisions on a reply, and everything that takes an approval back."""

from collections.abc import Sequence

from lifecycle import calendar
from lifecycle.acts import move_cycle, require
from lifecycle.machines import APPROVED, UNDECIDED, UNSENT, Stage
from lifecycle.refusals import Refusal
from lifecycle.replies import desk
from lifecycle.state import Cycle, Lifecycle
from lifecycle.store.tx import Tx
from lifecycle.work import Intent

# A card must show the whole text beside the day's facts, within one message.
LONGEST_REPLY = 3000


def approve(
    tx: Tx, life: Lifecycle, cycle: Cycle, shown: str, card: int, *, send: bool, warnings: int = 0
) -> None:
    """`shown` is what the tapped button bound; `warnings`, how many the card showed."""
    require(cycle.card in (None, card))
    _approve(tx, life, cycle, shown, warnings)
    cycle.card, cycle.offered = card, True
    desk.refresh(tx, life, cycle)
    if send:
        cycle.send_at = _release_time(tx, life)
        desk.advance(tx, life.coach_id)


def approve_batch(
    tx: Tx, coach_id: int, members: Sequence[tuple[str, str]], card: int
) -> list[Cycle]:
    """Approves and sends each (cycle id, shown) that is still current, and returns those."""
    approved = []
    for id, shown in members:
        cycle = tx.cycles.find(id)
        if cycle is None or cycle.coach_id != coach_id:
            continue
        life = tx.lifecycles.get(cycle.lifecycle_id)
        if cycle.shown == shown and cycle.stage is Stage.DRAFT_READY and life.blocker is None:
            _approve(tx, life, cycle, shown, warnings=0)
            desk.take_down(tx, life, cycle)
            cycle.card, cycle.batch, cycle.offered = card, [id for id, _ in members], True
            cycle.send_at = _release_time(tx, life)
            desk.refresh(tx, life, cycle)
            approved.append(cycle)
    require(approved)
    return approved


def _approve(tx: Tx, life: Lifecycle, cycle: Cycle, shown: str, warnings: int) -> None:
    require(cycle.shown == shown and cycle.stage is Stage.DRAFT_READY)
    if life.blocker:
        raise Refusal(life.blocker)
    refs = {"text": cycle.text, "profile": life.profile}
    move_cycle(tx, life, cycle, "approve", refs, author=cycle.author, warnings=warnings)
    cycle.approval = life.revision


def send(tx: Tx, life: Lifecycle, cycle: Cycle, approval: int) -> None:
    require(cycle.approval == approval)
    require(cycle.stage in APPROVED and cycle.send_at is None, "already_sent")
    cycle.send_at = _release_time(tx, life)
    if cycle.stage is Stage.DELIVERY_CAPABILITY_ISSUED:
        queue_delivery(tx, life, cycle)
    desk.refresh(tx, life, cycle)
    desk.advance(tx, life.coach_id)


def _release_time(tx: Tx, life: Lifecycle) -> float:
    policy = tx.policy
    return calendar.after_quiet(tx.now + policy.undo_seconds, policy.quiet_hours, life.timezone)


def queue_delivery(tx: Tx, life: Lifecycle, cycle: Cycle) -> None:
    assert life.chat_id is not None and cycle.send_at is not None
    args, key = {"cycle": cycle.id}, f"delivery:{cycle.id}"
    tx.outbox.add(
        Intent(life.chat_id, "delivery", args, life.id, True, not_before=cycle.send_at, key=key)
    )


def undo(tx: Tx, life: Lifecycle, cycle: Cycle, approval: int) -> None:
    require(cycle.approval == approval)
    require(cycle.stage in APPROVED, "already_sent")
    revoke(tx, life, cycle, "undo")
    desk.advance(tx, life.coach_id)


def edit(tx: Tx, life: Lifecycle, cycle: Cycle, text: str) -> None:
    if len(text) > LONGEST_REPLY:
        raise Refusal("too_long", length=len(text), limit=LONGEST_REPLY)
    require(cycle.stage in (*UNDECIDED, *APPROVED), "cannot_edit")
    if cycle.stage in APPROVED:
        revoke(tx, life, cycle, "edit")
    cycle.text, cycle.author = tx.blobs.put(life, {"text": text}), "coach"
    cycle.failure, cycle.carried, cycle.routine = None, None, False
    cycle.version += 1
    move_cycle(tx, life, cycle, "edit", {"text": cycle.text})
    desk.offer(tx, life, cycle)


def skip(tx: Tx, life: Lifecycle, cycle: Cycle, shown: str) -> None:
    require(cycle.shown == shown)
    finish_unsent(tx, life, cycle, "skip")
    desk.advance(tx, life.coach_id)


def finish_unsent(tx: Tx, life: Lifecycle, cycle: Cycle, trigger: str) -> None:
    """Ends a reply that never left: `skip`, `supersede` or `close`."""
    move_cycle(tx, life, cycle, trigger)
    _drop_approval(tx, cycle)
    tx.jobs.cancel("generate", cycle.id)
    desk.refresh(tx, life, cycle)


def revoke(tx: Tx, life: Lifecycle, cycle: Cycle, cause: str) -> None:
    move_cycle(tx, life, cycle, "revoke", cause=cause)
    _drop_approval(tx, cycle)
    if cycle.batch:
        desk.take_down(tx, life, cycle)
    desk.refresh(tx, life, cycle)


def _drop_approval(tx: Tx, cycle: Cycle) -> None:
    cycle.approval = cycle.capability = cycle.send_at = None
    cycle.recalled = False
    cycle.version += 1
    tx.outbox.withdraw(f"delivery:{cycle.id}")


def recall(tx: Tx, life: Lifecycle, cause: str) -> None:
    """Something changed for this customer: whatever has not left needs a new approval."""
    for cycle in tx.cycles.open_of(life.id):
        if cycle.stage in APPROVED:
            revoke(tx, life, cycle, cause)
        elif cycle.stage in UNSENT:
            cycle.version += 1
            desk.refresh(tx, life, cycle)
        else:
            cycle.recalled = True
    desk.advance(tx, life.coach_id)
