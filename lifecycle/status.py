"""The state of an installation in counts, with nothing personal in them."""

from collections.abc import Iterable
from dataclasses import dataclass

from lifecycle.machines import LIVE, Phase
from lifecycle.state import Lifecycle
from lifecycle.store.tx import Tx

ENDING = tuple(phase for phase in Phase if phase not in (*LIVE, Phase.SEALED))


@dataclass(frozen=True)
class Status:
    phases: dict[str, int]
    counts: dict[str, int]


def lifecycles_in(tx: Tx, phases: Iterable[Phase] = Phase) -> list[Lifecycle]:
    """Of every coach, present or past."""
    coaches = [coach.id for coach in tx.coaches.all()]
    return [
        life for phase in phases for id in coaches for life in tx.lifecycles.in_phase(phase, id)
    ]


def status_of(tx: Tx) -> Status:
    coaches = [coach.id for coach in tx.coaches.all()]
    unknown = [cycle for id in coaches for cycle in tx.cycles.unknown(id)]
    phases = tx.lifecycles.count_by_phase()
    counts = {
        "replies_waiting": sum(map(tx.cycles.count_waiting, coaches)),
        "customers_held": sum(len(tx.lifecycles.held(id)) for id in coaches),
        "deliveries_unknown": sum(tx.lifecycles.get(c.lifecycle_id).live for c in unknown),
        "cleanups_unfinished": sum(phases.get(phase, 0) for phase in ENDING),
        "inbox_pending": tx.inbox.count("pending"),
        "inbox_set_aside": tx.inbox.count("set_aside"),
        "outbox_pending": tx.outbox.count(),
    }
    return Status(phases, counts)
