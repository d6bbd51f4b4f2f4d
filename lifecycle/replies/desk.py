"""The coach's desk: one card at a time, and the next as soon as that one is decided."""

from collections.abc import Iterable, Iterator
from datetime import date

from lifecycle.acts import tell_coach
from lifecycle.machines import Stage
from lifecycle.state import Cycle, Lifecycle
from lifecycle.store.tx import Tx
from lifecycle.work import Intent


def decidable(tx: Tx, coach_id: int) -> Iterator[tuple[Lifecycle, Cycle]]:
    """The queue, without the replies that could not be approved just now."""
    for cycle in tx.cycles.queue(coach_id):
        life = tx.lifecycles.get(cycle.lifecycle_id)
        if life.blocker is None:
            yield life, cycle


def is_routine(life: Lifecycle, cycle: Cycle) -> bool:
    """The writer has not read the chat, where a message that still waits may change the advice."""
    return cycle.routine and cycle.stage is Stage.DRAFT_READY and not life.unanswered


def batchable(tx: Tx, coach_id: int) -> Iterator[tuple[Lifecycle, Cycle]]:
    for life, cycle in decidable(tx, coach_id):
        if is_routine(life, cycle):
            yield life, cycle


def advance(tx: Tx, coach_id: int) -> bool:
    """Offers the next card if the desk is free. False if nothing is left to decide."""
    for cycle in tx.cycles.on_desk(coach_id):
        if tx.lifecycles.get(cycle.lifecycle_id).blocker is None:
            return True
    for life, cycle in decidable(tx, coach_id):
        offer(tx, life, cycle)
        return True
    return False


def announce(tx: Tx, life: Lifecycle, cycle: Cycle) -> None:
    """A reply has become the coach's to decide. The open card counts those behind it."""
    for shown in tx.cycles.on_desk(life.coach_id):
        refresh(tx, tx.lifecycles.get(shown.lifecycle_id), shown)
    if cycle.asked_for and not cycle.offered:
        offer(tx, life, cycle)
    elif not cycle.offered:
        advance(tx, life.coach_id)


def offer(tx: Tx, life: Lifecycle, cycle: Cycle) -> None:
    """Puts its card at the foot of the coach's chat."""
    take_down(tx, life, cycle)
    cycle.offered = True
    if cycle.kind == "daily":
        show_photos(tx, life, cycle.days)
    elif cycle.kind == "weekly":
        tell_coach(tx, life, "chart", until=str(cycle.days[-1]))
    tell_coach(tx, life, "card", once=f"card:{cycle.id}", cycle=cycle.id)


def take_down(tx: Tx, life: Lifecycle, cycle: Cycle) -> None:
    if cycle.batch:
        refresh(tx, life, cycle)
    elif cycle.card is not None:
        tell_coach(tx, life, "card_moved", edit=cycle.card, cycle=cycle.id)
    cycle.card, cycle.batch, cycle.offered = None, [], False


def put_off(tx: Tx, life: Lifecycle, cycle: Cycle) -> None:
    take_down(tx, life, cycle)
    cycle.put_off_at = tx.now
    advance(tx, life.coach_id)


def show_photos(tx: Tx, life: Lifecycle, days: Iterable[date]) -> None:
    for day in days:
        log = tx.days.on(life.id, day)
        if log is not None:
            for first in range(log.photos_shown, len(log.photos), 10):  # an album holds ten
                tell_coach(tx, life, "photos", day=str(day), files=log.photos[first : first + 10])
            log.photos_shown = len(log.photos)


def refresh(tx: Tx, life: Lifecycle, cycle: Cycle) -> None:
    """Has its card redrawn from whatever is true when the edit's turn comes."""
    if cycle.batch:
        args = {"cycles": cycle.batch, "edit": cycle.card}
        key = f"batch_edit:{life.coach_id}:{cycle.card}"
        tx.outbox.add(Intent(life.coach_id, "batch_edit", args, key=key))
    elif cycle.offered:
        tell_coach(tx, life, "card_edit", once=f"card_edit:{cycle.id}", cycles=[cycle.id])
