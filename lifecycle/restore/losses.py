"""What the database that is being replaced can still tell about the time since the backup."""

import sqlite3
from dataclasses import dataclass

from lifecycle.restore import journal
from lifecycle.status import lifecycles_in
from lifecycle.store.database import snapshot
from lifecycle.store.folder import Folder, StoreError
from lifecycle.store.tx import Tx

# Without these the coaching would go on as if nothing had been said.
_GRAVE = {"hold", "revise", "consent", "pause", "set_limits", "prepare_cleanup"}


@dataclass(frozen=True)
class Losses:
    bot: int | None
    events: int
    customers: int  # invited since
    to_look_at: set[str]  # the lifecycles that lose something grave
    erasures: set[str]
    was_new: bool  # it had no record yet, so its folder's journal knows nothing either


def since(backup: Tx, folder: Folder) -> Losses | None:
    """None if the folder has no database that can be read."""
    kept = {event["digest"] for _, event in backup.events.after(0)}
    try:
        with snapshot(folder) as tx:
            lost = [event for _, event in tx.events.after(0) if event["digest"] not in kept]
            return Losses(
                bot=bot_of(tx),
                events=len(lost),
                customers=sum(
                    life.live and not backup.lifecycles.find(life.id) for life in lifecycles_in(tx)
                ),
                to_look_at={event["lifecycle"] for event in lost if event["type"] in _GRAVE},
                erasures=journal.known_to(tx),
                was_new=not tx.events.cursor(),
            )
    except (StoreError, sqlite3.DatabaseError, ValueError, LookupError):
        return None


def bot_of(tx: Tx) -> int | None:
    return int(bot["id"]) if (bot := tx.meta.get("bot")) else None
