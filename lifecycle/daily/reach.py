"""A customer who blocks the bot. Nothing piles up for them, and the coach hears of it once."""

from lifecycle.acts import record, tell_coach
from lifecycle.replies import approvals, desk
from lifecycle.state import Lifecycle
from lifecycle.store.tx import Tx

LOOKED_BACK = 5  # replies, for one that the block turned away


def lose(tx: Tx, life: Lifecycle) -> None:
    if life.live and not life.unreachable:
        life.unreachable = True
        record(tx, life, "unreachable")
        approvals.recall(tx, life, "unreachable")
        tell_coach(tx, life, "unreachable")


def regain(tx: Tx, life: Lifecycle) -> bool:
    if not (life.live and life.unreachable):
        return False
    life.unreachable = False
    record(tx, life, "reachable")
    tell_coach(tx, life, "reachable")
    for cycle in tx.cycles.open_of(life.id):
        desk.refresh(tx, life, cycle)
    for cycle in tx.cycles.newest(life.id, LOOKED_BACK):
        if cycle.failure == "blocked":
            cycle.failure = None
            tell_coach(tx, life, "undelivered", cycle=cycle.id, shown=cycle.shown)
    desk.advance(tx, life.coach_id)
    return True
