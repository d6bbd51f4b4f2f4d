"""The first day: an explicit act of the coach, now or on the planned date."""

from compiler.reconcile import reconcile
from lifecycle import calendar
from lifecycle.acts import move, plan, require, tell_coach, tell_customer
from lifecycle.daily import routines
from lifecycle.intake import asking, reconciliation
from lifecycle.machines import Phase
from lifecycle.state import Lifecycle, Ref
from lifecycle.store.tx import Tx
from lifecycle.work import Intent


def start(tx: Tx, life: Lifecycle, shown: Ref, *, today: bool) -> None:
    brought_forward = today and life.phase is Phase.ACTIVATION_INTENT
    require(shown == life.reconciliation and (life.phase is Phase.READY or brought_forward))
    require(not life.holds, "held")
    if life.phase is Phase.READY:
        move(tx, life, "plan_activation", {"reconciliation": shown})
    if today:
        _activate(tx, life, greet_at=tx.now)
    else:
        assert life.planned_starts_on is not None
        plan(tx, life, "activate", life.start_of(life.planned_starts_on))
        tell_customer(tx, life, "starts_later", once=f"starts_later:{life.id}")


def start_as_planned(tx: Tx, life: Lifecycle) -> None:
    if life.phase is not Phase.ACTIVATION_INTENT:
        return
    if life.holds:
        move(tx, life, "postpone")
        tell_coach(tx, life, "profile_card", once=f"profile:{life.id}")
    else:
        _activate(tx, life, greet_at=calendar.after_quiet(tx.now, calendar.NIGHT, life.timezone))


def _activate(tx: Tx, life: Lifecycle, greet_at: float) -> None:
    assert life.chat_id is not None
    reconciliation.redate(tx, life)
    life.planned_starts_on = today = life.day_at(tx.now)
    if reconcile(life.answers, asking.context_of(life), life.confirmed).issues:
        reconciliation.commit(tx, life)
        tell_coach(tx, life, "start_needs_answers")
        return
    life.started_on = today
    move(tx, life, "activate", {"start": tx.blobs.put(life, {"on": str(today)})})
    tx.jobs.cancel("activate", life.id)
    tx.outbox.add(Intent(life.chat_id, "welcome", {}, life.id, not_before=greet_at))
    routines.plan_reminder(tx, life)
    routines.plan_review(tx, life)
