"""The one send of an approved text: a capability is issued, used up, and accounted for."""

from compiler.digests import digest
from lifecycle import calendar
from lifecycle.acts import move_cycle, record_start, require, tell_coach, tell_customer
from lifecycle.machines import Stage
from lifecycle.replies import approvals, desk, drafts
from lifecycle.state import Cycle, Lifecycle, new_id
from lifecycle.store.tx import Tx
from lifecycle.work import Intent, Outcome, Result

_KEPT_WHEN_SENT_AGAIN = {"kind", "days", "since", "order", "run", "text", "plan"}


def _capability(life: Lifecycle, cycle: Cycle, issued: int) -> str:
    bound = {"text": cycle.text, "recipient": life.binding, "approval": cycle.approval}
    return digest({"cycle": cycle.id, "issued": issued, **bound})


def issue_capability(tx: Tx, life: Lifecycle, cycle: Cycle) -> None:
    cycle.issued = life.revision + 1
    cycle.capability = _capability(life, cycle, cycle.issued)
    refs = {"text": cycle.text, "recipient": life.binding}
    data = {"capability": cycle.capability, "approval": cycle.approval}
    move_cycle(tx, life, cycle, "issue_capability", refs, **data)
    if cycle.send_at is not None:
        approvals.queue_delivery(tx, life, cycle)


def begin(tx: Tx, intent: Intent) -> bool:
    """Checks every guard again and uses up the capability. The send follows this commit."""
    cycle = tx.cycles.get(intent.args["cycle"])
    life = tx.lifecycles.get(cycle.lifecycle_id)
    if cycle.stage is not Stage.DELIVERY_CAPABILITY_ISSUED or cycle.send_at is None:
        return False
    intact = cycle.capability == _capability(life, cycle, cycle.issued)
    if life.blocker or not intact or intent.chat_id != life.chat_id:
        approvals.revoke(tx, life, cycle, "guard")
        return False
    if (awake := calendar.after_quiet(tx.now, tx.policy.quiet_hours, life.timezone)) > tx.now:
        cycle.send_at = awake
        tx.outbox.remove(intent)
        approvals.queue_delivery(tx, life, cycle)
        desk.refresh(tx, life, cycle)
        return False
    refs = {"text": cycle.text, "recipient": life.binding}
    move_cycle(tx, life, cycle, "attempt", refs, capability=cycle.capability)
    cycle.capability = None
    return True


def settle(tx: Tx, intent: Intent, outcome: Outcome) -> None:
    cycle = tx.cycles.get(intent.args["cycle"])
    life = tx.lifecycles.get(cycle.lifecycle_id)
    match outcome.result:
        case Result.NOT_SENT:
            move_cycle(tx, life, cycle, "prove_unsent", reason=outcome.reason)
            _try_again(tx, life, cycle)
            return
        case Result.RECEIPTED:
            move_cycle(tx, life, cycle, "receipt", message=outcome.message_id)
            move_cycle(tx, life, cycle, "audit")
            _follow_up(tx, life, cycle)
        case Result.REFUSED:
            move_cycle(tx, life, cycle, "refuse_delivery", reason=outcome.reason)
            if outcome.blocked:  # that has its own notice, and this one comes when they are back
                cycle.failure = "blocked"
            else:
                tell_coach(tx, life, "undelivered", cycle=cycle.id, shown=cycle.shown)
        case Result.UNKNOWN:
            move_cycle(tx, life, cycle, "lose_receipt", reason=outcome.reason)
            tell_coach(tx, life, "delivery_unknown", cycle=cycle.id)
    desk.refresh(tx, life, cycle)


def _follow_up(tx: Tx, life: Lifecycle, cycle: Cycle) -> None:
    """A review has its chart. A plan has its shopping list, which is a draft of its own."""
    if life.live and cycle.kind == "weekly":
        tell_customer(tx, life, "chart", until=str(cycle.days[-1]))
    elif life.live and cycle.kind == "plan" and cycle.author != "coach":
        order = {"plan": cycle.plan}
        drafts.open_cycle(tx, life, "shopping", cycle.days, order=order).asked_for = True


def _try_again(tx: Tx, life: Lifecycle, cycle: Cycle) -> None:
    if not life.live:
        approvals.finish_unsent(tx, life, cycle, "close")
    elif cycle.recalled:
        approvals.revoke(tx, life, cycle, "recalled")
        desk.advance(tx, life.coach_id)
    else:
        issue_capability(tx, life, cycle)


def vouch(tx: Tx, life: Lifecycle, cycle: Cycle, *, arrived: bool) -> None:
    """The coach's word on an unknown delivery. It is recorded as that, and not as a receipt."""
    require(life.live, "ended")
    move_cycle(tx, life, cycle, "vouch_arrived" if arrived else "vouch_lost")
    desk.refresh(tx, life, cycle)
    if arrived:
        _follow_up(tx, life, cycle)


def send_again(tx: Tx, life: Lifecycle, old: Cycle, shown: str) -> None:
    """The text of an undelivered reply, as a new cycle that needs its own approval."""
    require(old.stage is Stage.UNDELIVERED and old.shown == shown)
    require(life.live, "ended")
    old.version += 1
    kept = old.model_dump(include=_KEPT_WHEN_SENT_AGAIN)
    cycle = tx.cycles.add(Cycle(id=new_id(), lifecycle_id=life.id, coach_id=life.coach_id, **kept))
    record_start(tx, life, cycle, kind=cycle.kind, repeats=old.id)
    move_cycle(tx, life, cycle, "copy", {"text": cycle.text})
    cycle.author = "coach"  # they chose this text, and it is checked against today's profile
    desk.offer(tx, life, cycle)
