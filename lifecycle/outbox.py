"""The outcome table: what may be sent now, and what follows from how a send ended.

| intent     | not sent | unknown                                   | refused            |
| ---------- | -------- | ----------------------------------------- | ------------------ |
| guarded    | retried  | never retried; the coach is told          | ends, and says so  |
| any other  | retried  | retried, unless it has become needless    | dropped            |
"""

from collections.abc import Callable

from lifecycle.acts import plan
from lifecycle.daily import chat, reach
from lifecycle.ending import erasure
from lifecycle.intake import asking, invites
from lifecycle.machines import Phase
from lifecycle.replies import cards, delivery
from lifecycle.state import Lifecycle
from lifecycle.store.tx import Tx
from lifecycle.work import Intent, Outcome, Priority, Result

LONGEST_BACKOFF = 300
# After so many, the message itself may be the cause, such as a file that a proxy turns away.
TRIES_IN_ORDER = 8

# Whether the intent is still wanted; it also commits whatever must precede the send.
BEGIN: dict[str, Callable[[Tx, Intent], bool]] = {
    "invite": invites.begin,
    "question": asking.begin,
    "card": cards.begin_card,
    "card_moved": cards.begin_move,
    "card_edit": cards.begin_edit,
    "batch_edit": cards.begin_edit,
    "delivery": delivery.begin,
    "coach_message": chat.begin,
}
SETTLE: dict[str, Callable[[Tx, Intent, Outcome], None]] = {
    "invite": invites.settle,
    "question": asking.settle,
    "card": cards.settle_card,
    "card_edit": cards.settle_edit,
    "batch_edit": cards.settle_edit,
    "delivery": delivery.settle,
    "coach_message": chat.settle,
    "erased": erasure.settle_notice,
    "customer_erased": erasure.settle_notice,
}


def backoff(attempts: int) -> float:
    return float(min(2 ** min(attempts - 1, 10), LONGEST_BACKOFF))


def owner(tx: Tx, intent: Intent) -> Lifecycle | None:
    return tx.lifecycles.get(intent.lifecycle_id) if intent.lifecycle_id else None


def awaits_inbox(tx: Tx, intent: Intent) -> bool:
    """Advice never overtakes a stored update that could recall it: a cry for help, or an undo."""
    life = owner(tx, intent) if intent.kind == "delivery" else None
    chats = (intent.chat_id, life.coach_id) if life else ()
    return any(tx.inbox.has_backlog(chat_id, 1) for chat_id in chats)


def begin(tx: Tx, intent: Intent) -> bool:
    """Marks the intent as in flight, or removes it if it is no longer wanted."""
    if _would_pile_up(tx, intent) or (intent.kind in BEGIN and not BEGIN[intent.kind](tx, intent)):
        drop(tx, intent)
        return False
    tx.outbox.launch(intent)
    return True


def _would_pile_up(tx: Tx, intent: Intent) -> bool:
    life = owner(tx, intent)
    blocked = life is not None and life.live and life.unreachable and intent.chat_id == life.chat_id
    return blocked and not intent.guarded and intent.priority != Priority.EMERGENCY


def settle(tx: Tx, intent: Intent, outcome: Outcome) -> None:
    unknown_but_harmless = outcome.result is Result.UNKNOWN and not intent.guarded
    again_at = tx.now + (outcome.retry_after or backoff(intent.attempts))
    if unknown_but_harmless and intent.attempts >= TRIES_IN_ORDER:
        tx.outbox.put_off(intent, again_at)
    elif unknown_but_harmless or outcome.result is Result.NOT_SENT:
        tx.outbox.retry(intent, again_at)
    else:
        tx.outbox.remove(intent)
    life = owner(tx, intent)
    if life is not None and life.erased:
        return
    if intent.kind in SETTLE:
        SETTLE[intent.kind](tx, intent, outcome)
    if life is not None and outcome.blocked and intent.chat_id == life.chat_id:
        reach.lose(tx, life)
    _wake_cleanup(tx, intent)


def drop(tx: Tx, intent: Intent) -> None:
    tx.outbox.remove(intent)
    _wake_cleanup(tx, intent)


def _wake_cleanup(tx: Tx, intent: Intent) -> None:
    """Cleanup waits at these two phases for the lifecycle's sends to end."""
    life = owner(tx, intent)
    if life is not None and life.phase in (Phase.CLEANUP_PREPARED, Phase.DISABLED):
        plan(tx, life, "cleanup")


def recover(tx: Tx) -> None:
    """At start-up: what was in flight when the process ended may or may not have arrived."""
    for intent in tx.outbox.in_flight():
        with tx.decision():
            settle(tx, intent, Outcome(Result.UNKNOWN, "restart"))
    tx.jobs.release_all()
