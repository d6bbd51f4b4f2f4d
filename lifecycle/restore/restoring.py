"""A restore, from end to end. All is prepared on a copy, which then takes the database's place."""

import shutil
import sqlite3
import time
from collections.abc import Callable, Set
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from compiler.digests import canonical_json
from lifecycle.ending import archive, cleanup, erasure
from lifecycle.machines import LIVE
from lifecycle.observer import BrokenChain, Observer
from lifecycle.policy import Policy
from lifecycle.restore import erasing, journal, losses, voiding
from lifecycle.status import lifecycles_in
from lifecycle.store import backups
from lifecycle.store.database import Store, snapshot
from lifecycle.store.folder import Folder, StoreError, write_private
from lifecycle.store.ledger import address
from lifecycle.store.tx import Tx


@dataclass
class Report:
    backup_at: float
    restored_at: float
    losses: losses.Losses | None
    erasures: set[str]  # every one that is known of
    journal_found: bool
    erased_again: int = 0
    replies_open: int = 0
    archives_unlike: int = 0  # written anew, and not to the bytes that their receipts name
    replaced: Path | None = None


async def restore(
    folder: Folder,
    backup: Path,
    policy: Policy,
    *,
    erasures: Path | None = None,
    now: Callable[[], float] = time.time,
) -> Report:
    """Raises `StoreError`, with the database as it was, if the backup cannot be used."""
    if backup.resolve() == folder.database.resolve():
        raise StoreError(f"{backup} is the database itself. Backups are in {folder.backups}.")
    backups.check(backup)
    with folder.lock():
        staging = Folder(folder.staging)
        try:
            backups.copy(backup, staging.database)
            async with Store.open(staging, policy, now) as store:
                await store.commit(lambda tx: _check_record(tx, Observer(store), backup))
                report = await store.commit(lambda tx: _survey(tx, folder, backup, erasures))
                await _prepare(store, folder, report)
            journal.add(folder, report.erasures)
            report.replaced = _swap(staging, folder, report)
        finally:
            shutil.rmtree(staging.path, ignore_errors=True)
        if report.replaced and report.losses:
            await _erase_in(Folder(report.replaced), report.erasures, policy, now)
    return report


def _check_record(tx: Tx, observer: Observer, backup: Path) -> None:
    """SQLite's own check looks at the file's structure, and not at what the rows say."""
    try:
        for life in lifecycles_in(tx):
            observer.seal(tx, life)
            if any(address(life, canonical_json(blob)) != r for r, blob in tx.blobs.of(life.id)):
                raise BrokenChain(f"a blob of lifecycle {life.id}")
    except (BrokenChain, ValueError, LookupError) as error:
        where = error if isinstance(error, BrokenChain) else "a row cannot be read"
        raise StoreError(f"{backup} is damaged ({where}). Try an older backup.") from None


def _survey(tx: Tx, folder: Folder, backup: Path, named: Path | None) -> Report:
    lost = losses.since(tx, folder)
    if lost and not lost.was_new and lost.bot != losses.bot_of(tx):
        raise StoreError(f"{backup} is another bot's. Restore it into a folder of its own.")
    paths = {path.resolve() for path in (named, *journal.near(backup)) if path}
    own = folder.erasures
    if own.exists():
        paths.add(own.resolve())
        if lost and lost.was_new and not own.stat().st_size and tx.events.cursor() and not named:
            paths.remove(own.resolve())  # a first start on a new machine made it
    erasures = journal.known_to(tx).union(*map(journal.read, paths), lost.erasures if lost else ())
    return Report(_taken_at(tx), tx.now, lost, erasures, journal_found=bool(paths))


def _taken_at(tx: Tx) -> float:
    """A plain copy of the file has no stamp, and is as new as the last thing in it."""
    last = tx.events.last()
    last_at = datetime.fromisoformat(last["at"]).timestamp() if last else 0
    latest = max(last_at, tx.meta.get("last_contact") or 0)
    return float(tx.meta.get(backups.TAKEN_AT) or latest or tx.now)


async def _prepare(store: Store, folder: Folder, report: Report) -> None:
    report.archives_unlike = _gather_archives(store.folder, folder)
    await store.commit(lambda tx: voiding.void(tx, report.backup_at))
    report.erased_again = await erasing.apply(store, report.erasures)

    def finish(tx: Tx) -> None:
        grave = report.losses.to_look_at if report.losses else ()
        voiding.put_up_anew(
            tx,
            since=report.backup_at,
            until=report.restored_at,
            journal_found=report.journal_found,
            look_at=[
                life.id
                for life in lifecycles_in(tx, LIVE)
                if life.id in grave or folder.archive(life.id).exists()
            ],
        )
        report.replies_open = len(tx.cycles.all_open())
        tx.meta.set(backups.TAKEN_AT, None)
        tx.meta.set("last_contact", tx.now)  # the notice covers any outage up to here

    await store.commit(finish)


def _gather_archives(staging: Folder, folder: Folder) -> int:
    """Exactly those that the backup's record names. One that is missing is written again."""
    unlike = 0
    with snapshot(staging) as tx:
        for life in lifecycles_in(tx):
            if "manifest" not in life.journal:
                continue
            manifest, there = tx.blobs.get(life, life.journal["manifest"]), folder.archive(life.id)
            if there.exists() and archive.sha256_of(there) == manifest["sha256"]:
                with write_private(staging.archive(life.id)) as file:
                    file.write(there.read_bytes())
            else:
                unlike += archive.write(staging, life.id, manifest["events"]) != manifest
    return unlike


def _swap(staging: Folder, folder: Folder, report: Report) -> Path | None:
    for id in report.erasures:
        erasure.remove_archive(folder, id)
    aside = None
    if folder.database.exists() or folder.archives.exists():
        aside = backups.set_aside(folder, report.restored_at)
    backups.put_in_place(staging.database, folder)
    if aside and folder.archives.exists():
        shutil.move(folder.archives, aside.archives)
    if staging.archives.exists():
        shutil.move(staging.archives, folder.archives)
    return aside.path if aside else None


async def _erase_in(aside: Folder, ids: Set[str], policy: Policy, now: Callable[[], float]) -> None:
    """An earlier restore without the journal may have left them there. If not now, it expires."""
    with suppress(StoreError, sqlite3.DatabaseError, OSError, BrokenChain, cleanup.ArchiveChanged):
        with snapshot(aside) as tx:
            if not any(life.id in ids and not life.erased for life in lifecycles_in(tx)):
                return
        async with Store.open(aside, policy, now) as store:
            await erasing.apply(store, ids)
