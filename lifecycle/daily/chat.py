"""Plain conversation between a customer and their coach, in any phase."""

from compiler.digests import Json
from lifecycle import calendar
from lifecycle.acts import record, require, tell_coach, tell_customer
from lifecycle.machines import Phase
from lifecycle.replies import drafts
from lifecycle.state import DayLog, Entry, Lifecycle, Ref
from lifecycle.store.tx import Tx
from lifecycle.work import Intent, Job, Outcome, Priority, Result

# A message is {"text": ..., "media": {"kind": ..., "file": ...}}; either key may be missing.


UNANSWERED_KEPT = 5
NOTES_ON_A_CARD = 500  # characters of a day's notes that a card is sure to show


def relay(
    tx: Tx, life: Lifecycle, message: Json, *, wants_answer: bool = True, **about: object
) -> None:
    """Before the consents it is passed on, but not kept."""
    if life.consented:
        ref = tx.blobs.put(life, message)
        record(tx, life, "customer_message", {"message": ref})
        if wants_answer and ref not in life.unanswered:
            life.unanswered = [*life.unanswered, ref][-UNANSWERED_KEPT:]
    tell_coach(tx, life, "relay", priority=Priority.BULK, message=message, about=about)
    tell_customer(tx, life, "passed_on", once=f"passed_on:{life.id}")
    tell_if_away(tx, life)
    if life.phase is Phase.ACTIVE and message.get("text") and drafts.may_use_model(tx, life):
        said = {"message": tx.blobs.put(life, message)}
        tx.jobs.schedule(Job("propose", f"{life.id}:{life.revision}", tx.now, life.id, said))


def relay_note(tx: Tx, life: Lifecycle, log: DayLog, entry: Entry) -> None:
    """Words beside a check-in go on its card, unless none is coming or they would not fit."""
    note = entry.values.get("note")
    if note and (life.blocker or len(log.values["note"]) > NOTES_ON_A_CARD):
        relay(tx, life, {"text": note})


def tell_if_away(tx: Tx, life: Lifecycle) -> None:
    """Once a day at most."""
    away, today = tx.coaches.get(life.coach_id).away, life.day_at(tx.now)
    if away and life.away_told_on != today:
        life.away_told_on = today
        send(tx, life, {"text": away}, confirm=False)


def send(
    tx: Tx, life: Lifecycle, message: Json, *, confirm: bool = True, bulk: bool = False
) -> None:
    """The coach's own words need no other approval, and leave at most once."""
    require(life.live, "ended")
    require(not life.unreachable, "unreachable")
    require(life.chat_id is not None, "not_joined")
    assert life.chat_id is not None
    ref = tx.blobs.put(life, message)
    record(tx, life, "coach_message", {"message": ref})
    args = {"message": ref, "written": life.revision, "confirm": confirm}
    intent = Intent(life.chat_id, "coach_message", args, life.id, guarded=True)
    if bulk:
        intent.priority = Priority.BULK
        intent.not_before = calendar.after_quiet(tx.now, tx.policy.quiet_hours, life.timezone)
    tx.outbox.add(intent)


def answer(tx: Tx, life: Lifecycle, message: Json) -> None:
    """Unlike a broadcast or the away message, it settles what the customer has written."""
    send(tx, life, message)
    life.unanswered = []


def dismiss(life: Lifecycle, shown: list[Ref]) -> None:
    require(life.live and life.unanswered and life.unanswered == shown)
    life.unanswered = []


def audience(tx: Tx, coach_id: int) -> list[Lifecycle]:
    active = tx.lifecycles.in_phase(Phase.ACTIVE, coach_id)
    return [life for life in active if not life.unreachable and life.paused_until is None]


def begin(tx: Tx, intent: Intent) -> bool:
    life = tx.lifecycles.get(intent.lifecycle_id)
    if life.live:
        record(tx, life, "attempt_message", written=intent.args["written"])
    else:
        report_dropped(tx, life, intent)
    return life.live


def report_dropped(tx: Tx, life: Lifecycle, intent: Intent) -> None:
    if intent.kind == "coach_message" and intent.args["confirm"] and not life.erase:
        tell_coach(tx, life, "message_refused", message=intent.args["message"])


def settle(tx: Tx, intent: Intent, outcome: Outcome) -> None:
    life = tx.lifecycles.get(intent.lifecycle_id)
    record(tx, life, "settle_message", written=intent.args["written"], result=outcome.result)
    if outcome.result is Result.RECEIPTED and intent.args["confirm"]:
        tell_coach(tx, life, "message_sent")
    elif outcome.result is Result.UNKNOWN:
        tell_coach(tx, life, "message_unknown", message=intent.args["message"])
    elif outcome.result is Result.REFUSED:
        tell_coach(tx, life, "message_refused", message=intent.args["message"])


def store_proposal(tx: Tx, life: Lifecycle, verdict: Json, fields: tuple[str, ...]) -> None:
    """An accepted proposal is only a suggestion to the coach to ask about those fields."""
    if life.live:
        ref = tx.blobs.put(life, verdict)
        record(tx, life, "store_proposal", {"proposal": ref}, accepted=bool(fields))
        if fields:
            tell_coach(tx, life, "proposal", priority=Priority.BULK, fields=fields)
