"""Ending a lifecycle. Each step is one commit, so a failure resumes where it stopped."""

import asyncio
from collections.abc import Awaitable, Callable

from compiler.digests import Json
from lifecycle import calendar
from lifecycle.acts import move, plan, record, tell_coach, tell_customer
from lifecycle.daily import chat
from lifecycle.ending import archive, erasure
from lifecycle.machines import UNSENT, Phase, Stage
from lifecycle.observer import Observer
from lifecycle.replies import approvals, desk
from lifecycle.state import Lifecycle
from lifecycle.store.folder import Folder
from lifecycle.store.tx import Commit, Tx
from lifecycle.work import Priority


class ArchiveChanged(Exception):
    pass


def request(tx: Tx, life: Lifecycle, cause: str) -> Phase:
    """Refuses new work from here on. A second caller only learns how far it has come."""
    if life.live:
        for cycle in tx.cycles.open_of(life.id):
            if cycle.stage in UNSENT:
                approvals.finish_unsent(tx, life, cycle, "close")
        move(tx, life, "prepare_cleanup", cause=cause)
        life.invite_code = life.asking = life.wizard = life.typing = None
        for job in tx.jobs.of(life.id):
            tx.jobs.finish(job)
        plan(tx, life, "cleanup")
        desk.advance(tx, life.coach_id)
    return life.phase


def request_erasure(tx: Tx, life: Lifecycle, cause: str) -> None:
    if not life.erased:
        request(tx, life, cause)
        life.erase = life.erase or cause
        plan(tx, life, "cleanup")


def receipt(tx: Tx, life: Lifecycle) -> Json | None:
    return tx.blobs.get(life, life.journal["receipt"]) if "receipt" in life.journal else None


class Cleanup:
    """The one controller."""

    def __init__(
        self,
        folder: Folder,
        commit: Commit,
        observer: Observer,
        stop_tasks: Callable[[str], Awaitable[int]],
    ) -> None:
        self._folder = folder
        self._commit = commit
        self._observer = observer
        self._stop_tasks = stop_tasks
        self._lock = asyncio.Lock()

    async def run(self, id: str) -> Phase:
        """Goes as far as it can. Where it must wait for a send, that send's end wakes it."""
        async with self._lock:
            try:
                while await self._step(await self._commit(lambda tx: tx.lifecycles.get(id))):
                    pass
            except Exception as error:
                cause = type(error).__name__
                await self._commit(lambda tx: _fail(tx, tx.lifecycles.get(id), cause))
                raise
            return await self._commit(lambda tx: tx.lifecycles.get(id).phase)

    async def _step(self, life: Lifecycle) -> bool:
        async def do(step: Callable[[Tx, Lifecycle], bool]) -> bool:
            return await self._commit(lambda tx: step(tx, tx.lifecycles.get(life.id)))

        if life.erase and not life.erased:
            await asyncio.to_thread(erasure.journal, self._folder, life.id)
        match life.phase:
            case Phase.CLEANUP_PREPARED if "seal" not in life.journal:
                return await do(self._seal_events)
            case Phase.CLEANUP_PREPARED:
                sealed = await self._commit(lambda tx: _left(tx, life, "seal")["revision"])
                manifest = await asyncio.to_thread(archive.write, self._folder, life.id, sealed)
                return await do(lambda tx, life: _note(tx, life, "archive", "manifest", manifest))
            case Phase.ARCHIVED:
                return await do(_disable)
            case Phase.DISABLED:
                stopped = await self._stop_tasks(life.id)
                return await do(lambda tx, life: _quiesce(tx, life, stopped))
            case Phase.QUIESCED:
                return await do(self._complete)
            case Phase.CLEANUP_COMPLETE:
                path = self._folder.archive(life.id)
                published = await asyncio.to_thread(archive.sha256_of, path)
                return await do(lambda tx, life: _seal(tx, life, published))
            case Phase.SEALED if life.erase and not life.erased:
                await asyncio.to_thread(erasure.remove_archive, self._folder, life.id)
                return await do(erasure.erase)
        return False

    def _seal_events(self, tx: Tx, life: Lifecycle) -> bool:
        if any(intent.guarded for intent in tx.outbox.of(life.id, in_flight=True)):
            return False  # its outcome belongs in the archive
        seal = self._observer.seal(tx, life)
        life.journal["seal"] = tx.blobs.put(life, seal)
        record(tx, life, "seal_events", {"seal": life.journal["seal"]}, **seal)
        return True

    def _complete(self, tx: Tx, life: Lifecycle) -> bool:
        seal = self._observer.seal(tx, life)
        life.journal["final_seal"] = tx.blobs.put(life, seal)
        move(tx, life, "complete_cleanup", {"final_seal": life.journal["final_seal"]}, **seal)
        return True


def _note(tx: Tx, life: Lifecycle, trigger: str, name: str, entry: Json) -> bool:
    life.journal[name] = tx.blobs.put(life, entry)
    move(tx, life, trigger, {name: life.journal[name]})
    return True


def _left(tx: Tx, life: Lifecycle, name: str) -> Json:
    return tx.blobs.get(life, life.journal[name])


def _disable(tx: Tx, life: Lifecycle) -> bool:
    """What was still to be said to the customer is dropped, emergency help aside."""
    waiting = tx.outbox.of(life.id, in_flight=False)
    theirs = [i for i in waiting if i.chat_id == life.chat_id and i.priority != Priority.EMERGENCY]
    dropped = waiting if life.erase else theirs
    for intent in dropped:
        tx.outbox.remove(intent)
        chat.report_dropped(tx, life, intent)
    proof = {"ingress": "frozen", "delivery": "disabled", "dropped": [i.kind for i in dropped]}
    return _note(tx, life, "disable", "disabled", proof)


def _quiesce(tx: Tx, life: Lifecycle, stopped: int) -> bool:
    queues = _queues(tx, life)
    if queues["outbox"]:
        return False
    return _note(tx, life, "quiesce", "quiesced", {"queues": queues, "tasks_ended": stopped})


def _queues(tx: Tx, life: Lifecycle) -> dict[str, int]:
    intents = [i for flying in (True, False) for i in tx.outbox.of(life.id, in_flight=flying)]
    jobs = [job for job in tx.jobs.of(life.id) if job.kind != "cleanup"]
    return {"outbox": len(intents), "jobs": len(jobs)}


def _seal(tx: Tx, life: Lifecycle, published: str) -> bool:
    manifest, disabled = _left(tx, life, "manifest"), _left(tx, life, "disabled")
    if published != manifest["sha256"]:
        raise ArchiveChanged(f"the archive of lifecycle {life.id} is not what was written")
    cycles = tx.cycles.newest(life.id)
    unsure = (Stage.DELIVERY_UNKNOWN, Stage.UNDELIVERED, Stage.CLOSED)
    deleted = {"keyboards": tx.keyboards.delete_of(life.id), "links": tx.links.delete_of(life.id)}
    left = {
        "keyboards": tx.keyboards.count(life.id),
        "jobs": _queues(tx, life)["jobs"],
        "cycles": sum(c.open and c.stage is not Stage.DELIVERY_UNKNOWN for c in cycles),
    }
    receipt = {
        "retained": {"events": life.revision + 1, "blobs": tx.blobs.count(life.id) + 1},
        "archived": manifest,
        "deleted": deleted,
        "still_present": sorted(name for name, count in left.items() if count),
        "undelivered": [{"cycle": c.id, "stage": c.stage} for c in cycles if c.stage in unsure],
        "disabled": disabled,
        **_left(tx, life, "quiesced"),
        "final_seal": _left(tx, life, "final_seal"),
        "published": published,
    }
    _note(tx, life, "seal", "receipt", receipt)
    if not life.erase:
        plan(tx, life, "expire", tx.now + tx.policy.archive_days * calendar.DAY)
        tell_customer(tx, life, "farewell")
        tell_coach(tx, life, "sealed")
    return True


def _fail(tx: Tx, life: Lifecycle, cause: str) -> None:
    """Said once for each phase that it fails in."""
    if life.cleanup_failed_in is not life.phase:
        life.cleanup_failed_in = life.phase
        if life.phase is not Phase.SEALED:
            record(tx, life, "fail_cleanup", phase=life.phase, cause=cause)
        tell_coach(tx, life, "cleanup_failed")
