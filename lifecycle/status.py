"""The state of an installation in counts, with nothing personal in them."""

from dataclasses import dataclass

from lifecycle.store.tx import Tx


@dataclass(frozen=True)
class Status:
    phases: dict[str, int]
    counts: dict[str, int]


def status_of(tx: Tx) -> Status:
    coaches = [coach.id for coach in tx.coaches.all()]
    unknown = [cycle for id in coaches for cycle in tx.cycles.unknown(id)]
    counts = {
        "replies_waiting": sum(map(tx.cycles.count_waiting, coaches)),
        "customers_held": sum(len(tx.lifecycles.held(id)) for id in coaches),
        "deliveries_unknown": sum(tx.lifecycles.get(c.lifecycle_id).live for c in unknown),
        "inbox_pending": tx.inbox.count("pending"),
        "inbox_set_aside": tx.inbox.count("set_aside"),
        "outbox_pending": tx.outbox.count(),
    }
    return Status(tx.lifecycles.count_by_phase(), counts)
