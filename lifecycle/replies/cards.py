"""What the outcome of sending or editing a card means for the replies on it."""

from lifecycle.acts import move_cycle, tell_coach
from lifecycle.machines import APPROVED, Stage
from lifecycle.replies import approvals, delivery, desk
from lifecycle.store.tx import Tx
from lifecycle.work import Intent, Outcome, Result


def begin_card(tx: Tx, intent: Intent) -> bool:
    cycle = tx.cycles.get(intent.args["cycle"])
    return cycle.open and cycle.offered and cycle.card is None


def settle_card(tx: Tx, intent: Intent, outcome: Outcome) -> None:
    cycle = tx.cycles.get(intent.args["cycle"])
    if outcome.result is Result.REFUSED and cycle.card is None:
        cycle.offered = False  # it stays in the queue
    elif outcome.result is Result.RECEIPTED:
        # Unless the card was taken down, or offered anew, while this one was on its way.
        if cycle.offered and cycle.card is None and not tx.outbox.waits(f"card:{cycle.id}"):
            cycle.card = outcome.message_id
        elif cycle.card != outcome.message_id:
            life = tx.lifecycles.get(cycle.lifecycle_id)
            tell_coach(tx, life, "card_moved", edit=outcome.message_id, cycle=cycle.id)


def begin_move(tx: Tx, intent: Intent) -> bool:
    """A card that was approved after it was taken down is the reply's card again."""
    cycle = tx.cycles.find(intent.args.get("cycle", ""))
    return cycle is None or cycle.card != intent.args["edit"]


def begin_edit(tx: Tx, intent: Intent) -> bool:
    """Notes which approvals this very edit is about to show."""
    cycles = [cycle for id in intent.args["cycles"] if (cycle := tx.cycles.find(id))]
    card = intent.args.setdefault("edit", cycles[0].card if cycles else None)
    intent.args["shows"] = {cycle.id: cycle.approval for cycle in cycles if cycle.card == card}
    return card is not None


def settle_edit(tx: Tx, intent: Intent, outcome: Outcome) -> None:
    for id, approval in intent.args.get("shows", {}).items():
        cycle = tx.cycles.find(id)
        if cycle is None or cycle.card != intent.args["edit"]:
            continue
        life = tx.lifecycles.get(cycle.lifecycle_id)
        if outcome.result is Result.RECEIPTED:
            if cycle.stage is Stage.APPROVED_CARD_PENDING and cycle.approval == approval:
                move_cycle(tx, life, cycle, "project", {"text": cycle.text}, card=cycle.card)
                delivery.issue_capability(tx, life, cycle)
        elif outcome.result is Result.REFUSED:
            # The card is gone, and an approval lives only on the card that shows it.
            cycle.card, cycle.batch, cycle.offered = None, [], False
            if cycle.stage in APPROVED:
                approvals.revoke(tx, life, cycle, "card_lost")
            if cycle.waiting and not outcome.blocked:
                desk.offer(tx, life, cycle)
