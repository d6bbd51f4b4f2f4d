"""Erasure: blobs, archive and secret are destroyed, and only the chain of codes is left."""

import json
import os

from lifecycle.acts import record
from lifecycle.machines import Phase
from lifecycle.state import Lifecycle
from lifecycle.store.folder import Folder, open_private, sync
from lifecycle.store.tx import Tx
from lifecycle.work import Intent, Job


def journalled(folder: Folder) -> set[str]:
    """Kept outside the database, so that restoring a backup cannot bring a person back."""
    lines = folder.erasures.read_text("utf-8").splitlines() if folder.erasures.exists() else []
    return {json.loads(line)["lifecycle"] for line in lines if line.endswith("}")}


def journal(folder: Folder, lifecycle_id: str) -> None:
    if lifecycle_id not in journalled(folder):
        with open_private(folder.erasures, "ab") as file:
            # Starts on a line of its own, even after a write that a crash cut short.
            file.write(b"\n" + json.dumps({"lifecycle": lifecycle_id}).encode())
            file.flush()
            os.fsync(file.fileno())
        sync(folder.path)


def remove_archive(folder: Folder, lifecycle_id: str) -> None:
    folder.archive(lifecycle_id).unlink(missing_ok=True)


def erase(tx: Tx, life: Lifecycle) -> bool:
    assert life.phase is Phase.SEALED
    record(tx, life, "erase", cause=life.erase)
    for table in (tx.blobs, tx.days, tx.cycles, tx.keyboards, tx.links, tx.outbox):
        table.delete_of(life.id)
    for job in tx.jobs.of(life.id):
        tx.jobs.finish(job)
    if life.chat_id is not None:
        tx.inbox.drop_set_aside(life.chat_id)
    tx.inbox.drop_set_aside(life.coach_id)  # a tap or a reply quotes the card
    tx.coaches.get(life.coach_id).broadcast = None  # it may name them
    if life.erase in ("customer", "coach"):
        _say_so(tx, life)
    kept = life.model_dump(include={"id", "phase", "revision", "head", "coach_id"})
    for name, value in Lifecycle(**kept, erased=True):
        setattr(life, name, value)
    plan_scrub(tx)
    return True


def _say_so(tx: Tx, life: Lifecycle) -> None:
    """Each is told when the last that they were promised is gone."""
    others = [o for o in tx.lifecycles.all_in_chat(life.chat_id or 0) if o is not life]
    if not any(other.erase and other.coach_id == life.coach_id for other in others):
        tx.outbox.add(Intent(life.coach_id, "customer_erased", {"name": life.name}))
    if life.chat_id is not None and not others:
        tx.outbox.add(Intent(life.chat_id, "erased", {"language": life.language}))


def plan_scrub(tx: Tx) -> None:
    tx.jobs.schedule(Job("scrub", due_at=tx.now))


def settle_notice(tx: Tx, *_: object) -> None:
    """The notices that it is done were the last rows to hold the customer's id and name."""
    plan_scrub(tx)
