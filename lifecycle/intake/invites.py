"""Invites. A bot cannot write first, so the coach passes on a one-use link."""

import secrets
from datetime import date

from lifecycle import calendar
from lifecycle.acts import move, plan, record, record_start, require, tell_coach, tell_customer
from lifecycle.machines import Phase
from lifecycle.refusals import Refusal, Wait
from lifecycle.state import Lifecycle, new_id
from lifecycle.store.tx import Tx
from lifecycle.work import Intent, Outcome, Result

LONGEST_NAME = 40
NUDGE_AFTER = calendar.DAY


def prepare(tx: Tx, coach_id: int, name: str, starts_on: date | None = None) -> Lifecycle:
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal("invite_usage", limit=LONGEST_NAME)
    life = Lifecycle(
        id=new_id(),
        secret=secrets.token_hex(32),
        coach_id=coach_id,
        name=name,
        language=tx.policy.language,
        timezone=tx.policy.timezone,
        planned_starts_on=starts_on,
        heard_at=tx.now,
    )
    require(starts_on is None or starts_on >= life.day_at(tx.now), "start_in_past")
    tx.lifecycles.add(life)
    record_start(tx, life, None, {"binding": _bind(tx, life)}, build=tx.policy.build)
    plan(tx, life, "observe")
    return life


def _bind(tx: Tx, life: Lifecycle) -> str:
    members = {"coach": life.coach_id, "customer": life.chat_id, "name": life.name}
    life.binding = tx.blobs.put(life, members)
    return life.binding


def issue(tx: Tx, life: Lifecycle) -> None:
    """A new code, which revokes any earlier one."""
    move(tx, life, "invite" if life.phase is Phase.OBSERVER_READY else "reissue")
    life.invite_code = secrets.token_urlsafe(18)
    life.invite_expires_at = tx.now + tx.policy.invite_days * calendar.DAY
    tx.outbox.add(Intent(life.coach_id, "invite", {}, life.id, guarded=True))


def begin(tx: Tx, intent: Intent) -> bool:
    return tx.lifecycles.get(intent.lifecycle_id).phase is Phase.INVITE_INTENT


def settle(tx: Tx, intent: Intent, outcome: Outcome) -> None:
    life = tx.lifecycles.get(intent.lifecycle_id)
    if life.phase is not Phase.INVITE_INTENT:
        return
    match outcome.result:
        case Result.RECEIPTED:
            move(tx, life, "receipt_invite", message=outcome.message_id)
            tell_coach(tx, life, "invite_qr")
        case Result.UNKNOWN:
            move(tx, life, "lose_invite", reason=outcome.reason)
            tell_coach(tx, life, "invite_unknown")
        case Result.REFUSED:
            move(tx, life, "refuse_invite", reason=outcome.reason)


def invited(tx: Tx, code: str, sent_at: float) -> Lifecycle | None:
    """None unless the code was good when it was sent."""
    life = tx.lifecycles.invited_with(code)
    return life if life and life.live and sent_at <= life.invite_expires_at else None


def join(tx: Tx, code: str, chat_id: int, sent_at: float, update: int) -> Lifecycle:
    if (life := invited(tx, code, sent_at)) is None:
        raise Refusal("bad_code")
    if life.phase is Phase.INVITE_INTENT and tx.outbox.busy(life.coach_id):
        raise Wait
    earlier = tx.lifecycles.in_chat(chat_id)
    require(earlier is None or not earlier.live, "already_joined")
    life.chat_id, life.invite_code, life.heard_at = chat_id, None, tx.now
    move(tx, life, "join", {"binding": _bind(tx, life)}, update=update)
    tell_customer(tx, life, "consent")
    tell_coach(tx, life, "joined")
    plan(tx, life, "nudge", tx.now + NUDGE_AFTER)
    return life


def nudge(tx: Tx, life: Lifecycle) -> None:
    """Once, in the daytime, when a customer has left the questions for a day."""
    theirs = life.phase is Phase.CUSTOMER_INGRESS_COMMITTED or life.asking is not None
    declined = not all(life.consents.get(name, True) for name in ("general", "health"))
    if not life.live or life.attested or declined or not theirs:
        return
    due = calendar.after_quiet(
        max(tx.now, life.heard_at + NUDGE_AFTER), calendar.NIGHT, life.timezone
    )
    if due > tx.now:
        plan(tx, life, "nudge", due)
    elif not life.holds:
        record(tx, life, "nudge")
        tell_customer(tx, life, "nudge")
