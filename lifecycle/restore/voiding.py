"""What a backup may no longer do. Whatever waited in it may have happened since."""

from contextlib import suppress
from datetime import UTC, datetime

from lifecycle import outbox
from lifecycle.acts import plan, record, tell_coach, tell_customer
from lifecycle.daily import routines, wizard
from lifecycle.intake import asking, consents, invites
from lifecycle.machines import APPROVED, LIVE, Phase, Stage
from lifecycle.refusals import Refusal
from lifecycle.replies import approvals, desk
from lifecycle.state import Lifecycle
from lifecycle.status import lifecycles_in
from lifecycle.store.tx import Tx
from lifecycle.work import Intent, Outcome, Result

_UNKNOWN = Outcome(Result.UNKNOWN, "restore")
# An old card is never edited: it may show a decision that the backup knows nothing of.
_PUT_UP_ANEW = {
    *("card", "card_edit", "card_moved", "batch_edit", "delivery_unknown", "hold_card"),
    *("profile_card", "field_card", "question", "consent", "wizard_step"),
    *("invite_qr", "invite_unknown", "invite_voided"),
}
_OPENS_A_CYCLE = {"review": routines.review, "leave_wizard": wizard.finish}


def void(tx: Tx, backup_at: float) -> None:
    """Every button, reply link, approval, capability, invite code and guarded intent."""
    at = datetime.fromtimestamp(backup_at, UTC).isoformat(timespec="milliseconds")
    lives = [life for life in lifecycles_in(tx) if life.phase is not Phase.SEALED]
    for life in lives:
        record(tx, life, "restore", backup_at=at)
    for intent in tx.outbox.in_flight():
        outbox.settle(tx, intent, _UNKNOWN)
    for intent in tx.outbox.all():
        if intent.guarded:
            _never_send(tx, intent)
    for life in lives:
        _void_lifecycle(tx, life)
    tx.keyboards.prune(float("inf"))
    tx.links.prune(float("inf"))
    for coach in tx.coaches.all():
        coach.broadcast = None


def _never_send(tx: Tx, intent: Intent) -> None:
    tx.outbox.remove(intent)
    life = tx.lifecycles.get(intent.lifecycle_id)
    if intent.kind == "invite":
        invites.settle(tx, intent, _UNKNOWN)
    elif intent.kind == "coach_message" and life.live:
        tell_coach(tx, life, "message_unknown", message=intent.args["message"])


def _void_lifecycle(tx: Tx, life: Lifecycle) -> None:
    life.invite_code = life.typing = None
    if not life.live:
        plan(tx, life, "cleanup")  # it may have been waiting for a send
    for job in tx.jobs.of(life.id):
        if job.kind in _OPENS_A_CYCLE and job.due_at <= tx.now:  # now, so that it is marked too
            with suppress(Refusal):
                _OPENS_A_CYCLE[job.kind](tx, life)
    for cycle in tx.cycles.open_of(life.id):
        if cycle.stage in APPROVED:
            approvals.revoke(tx, life, cycle, "restore")
        cycle.possibly_answered, cycle.routine = True, False
        cycle.version += 1


def put_up_anew(tx: Tx, **notice: object) -> None:
    """The coaches hear of the restore first; then comes all that waits for anyone, afresh."""
    waiting = tx.outbox.all()
    for intent in waiting:
        tx.outbox.remove(intent)
    for coach in tx.coaches.active():
        tx.outbox.add(Intent(coach.id, "restored", dict(notice)))
    for intent in waiting:
        if intent.kind not in _PUT_UP_ANEW:
            tx.outbox.add(intent)
    for life in lifecycles_in(tx, LIVE):
        _ask_coach_again(tx, life)
        _ask_customer_again(tx, life)
    for cycle in tx.cycles.all_open():
        cycle.card, cycle.batch, cycle.offered = None, [], False
    for coach in tx.coaches.active():
        desk.advance(tx, coach.id)


def _ask_coach_again(tx: Tx, life: Lifecycle) -> None:
    if life.phase in (Phase.INVITE_RECEIPTED, Phase.INVITE_UNKNOWN):
        tell_coach(tx, life, "invite_voided")
    for hold in life.holds:
        tell_coach(tx, life, "hold_card", once=f"hold:{hold.id}", hold=hold.id, again=True)
    for field in life.handed:
        tell_coach(tx, life, "field_card", field=field)
    if life.awaiting and not life.handed:
        tell_coach(tx, life, "profile_card", once=f"profile:{life.id}")
    for cycle in tx.cycles.open_of(life.id):
        if cycle.stage is Stage.DELIVERY_UNKNOWN:
            tell_coach(tx, life, "delivery_unknown", cycle=cycle.id)


def _ask_customer_again(tx: Tx, life: Lifecycle) -> None:
    consenting = consents.pending(tx, life)
    if consenting or life.asking or life.wizard:
        tell_customer(tx, life, "going_back", once=f"going_back:{life.id}")
    if consenting:
        consents.go_on(tx, life)
    if life.asking:
        # What they write before they see it answers some later question, and goes to the coach.
        life.asking.shown = life.last_answered = None
        asking.repeat(tx, life)
    if life.wizard:
        tell_customer(tx, life, "wizard_step", serial=life.wizard.serial)
