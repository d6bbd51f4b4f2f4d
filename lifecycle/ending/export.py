"""Everything that is held about a customer, as files."""

import json
from collections.abc import Sequence

from coaching.files.export import days_csv
from compiler.digests import Json
from lifecycle.state import Lifecycle
from lifecycle.store.database import snapshot
from lifecycle.store.folder import Folder
from lifecycle.store.tx import Tx
from lifecycle.targets import profile_of

# Unapproved drafts are no advice to the customer, and the coach's notes are private.
_HISTORY = {
    *("consent", "answer", "revise", "hold", "clear", "refer", "set_targets", "set_preference"),
    *("queue", "import_days", "customer_message", "coach_message", "pause", "resume"),
}
_PREFERENCES = {"name", "language", "timezone", "day_starts_hour", "reminder", "started_on"}


def as_csv(folder: Folder, ids: Sequence[str]) -> bytes:
    with snapshot(folder) as tx:
        days = [log.as_day() for id in ids for log in tx.days.between(id)]
        return days_csv(days, tx.lifecycles.get(ids[-1]).language)


def as_json(folder: Folder, ids: Sequence[str]) -> bytes:
    with snapshot(folder) as tx:
        coachings = [_coaching(tx, tx.lifecycles.get(id)) for id in ids]
    return json.dumps({"coachings": coachings}, ensure_ascii=False, indent=1).encode()


def _coaching(tx: Tx, life: Lifecycle) -> Json:
    blobs = dict(tx.blobs.of(life.id))
    return {
        **life.model_dump(mode="json", include=_PREFERENCES),
        "telegram_id": life.chat_id,
        "consents": life.consents,
        "answers": life.answers,
        "profile": profile_of(tx, life) if life.profile else None,
        "days": [
            {"date": str(log.on), **log.values, "photos": len(log.photos)}
            for log in tx.days.between(life.id)
        ],
        "replies": [
            {"days": [str(day) for day in cycle.days], "text": blobs[str(cycle.text)]["text"]}
            for cycle in reversed(tx.cycles.newest_sent(life.id))
        ],
        "history": [
            {"at": event["at"], "what": event["type"], **event["data"]}
            | {name: blobs[ref] for name, ref in event["blobs"].items() if name != "replaces"}
            for event in tx.events.of(life.id)
            if event["type"] in _HISTORY
        ],
    }
