"""Checks of the data folder: its modes and room, the database, and work that is stuck."""

import shlex
import shutil
import time
from collections.abc import Iterator

from bot.settings import Settings
from kkini.doctor.finding import Finding, note, ok, problem
from kkini.operating import span
from lifecycle import calendar
from lifecycle.machines import Phase
from lifecycle.status import lifecycles_in, status_of
from lifecycle.store import backups
from lifecycle.store.database import damage_of, snapshot
from lifecycle.store.folder import Folder, StoreError
from lifecycle.store.tx import Tx

MEGABYTE = 2**20
LEAST_ROOM = 100 * MEGABYTE
COPIES = 3  # an erasure rewrites the database through its log, and a backup is one more
BACKUP_OVERDUE = 2 * calendar.DAY


def examine(settings: Settings, running: bool) -> Iterator[Finding]:
    folder = settings.folder
    if not folder.database.is_file():
        remedy = "`kkini run` makes one. If there should be one, check KKINI_DATA_DIR."
        yield problem(f"There is no database in {folder.path.resolve()}.", remedy)
        return
    yield ok("The bot is running.") if running else note("The bot is not running.", "kkini run")
    yield _modes(folder)
    yield _room(folder)
    yield _last_backup(settings)
    if not folder.erasures.exists():
        yield problem("erasures.jsonl is missing.", "Restart the bot, which writes it again.")
    if damage := damage_of(folder.database):
        remedy = "Stop the bot, check the disk, and `kkini restore` the newest backup."
        yield problem(f"The database is damaged: {damage}.", remedy)
        return
    yield ok("The database passes SQLite's integrity check.")
    try:
        with snapshot(folder) as tx:
            yield from _work(tx, settings)
    except StoreError as error:
        yield problem(str(error), "See Upgrading in docs/operations.md.")


def _modes(folder: Folder) -> Finding:
    own = folder.own_entries()
    exposed = 0
    for path in (folder.path, *own, *(inner for entry in own for inner in entry.rglob("*"))):
        exposed += path.exists() and bool(path.stat().st_mode & 0o077)
    if not exposed:
        return ok("Only its owner can read the data folder.")
    return problem(
        f"Files or folders of the data that other users can open: {exposed}.",
        f"chmod -R go= {shlex.quote(str(folder.path.resolve()))}",
    )


def _room(folder: Folder) -> Finding:
    free = shutil.disk_usage(folder.path).free
    needed = max(LEAST_ROOM, COPIES * folder.database.stat().st_size)
    text = f"The disk has {free // MEGABYTE:,} MB free."
    remedy = f"Make room for {needed // MEGABYTE:,} MB. On a full disk the bot stops."
    return ok(text) if free >= needed else problem(text, remedy)


def _last_backup(settings: Settings) -> Finding:
    if not settings.backup_days:
        return note("Daily backups are off.", "Set KKINI_BACKUP_DAYS, unless you take your own.")
    remedy = "Run `kkini backup`. If the bot has been running, look for “backup” in its log."
    if not (taken := backups.listed(settings.folder)):
        return problem("There is no backup.", remedy)
    age = time.time() - taken[-1][0]
    text = f"The last backup is {span(age)} old."
    return ok(text) if age < BACKUP_OVERDUE else problem(text, remedy)


def _work(tx: Tx, settings: Settings) -> Iterator[Finding]:
    counts = status_of(tx).counts
    if not (settings.owner_ids or tx.coaches.active()):
        remedy = "Open the link that `kkini run` prints, or set KKINI_OWNER_IDS."
        yield problem("The bot has no coach.", remedy)
    lives = lifecycles_in(tx)
    seated = settings.owner_ids or [coach.id for coach in tx.coaches.active()]
    for id in sorted({life.coach_id for life in lives if life.live}.difference(seated)):
        yield problem(f"Nobody answers the customers of coach {id}.", "Add it to KKINI_OWNER_IDS.")
    if set_aside := counts["inbox_set_aside"]:
        yield problem(
            f"Updates that kept failing and were set aside: {set_aside}.",
            "Their senders were asked to try again. Report the log's “Update … failed” lines;"
            " this clears after six days.",
        )
    else:
        yield ok("No update is set aside.")
    ending = [
        life for life in lives if not life.live and (life.phase is not Phase.SEALED or life.erase)
    ]
    for life in ending:
        yield problem(
            f"The {'erasure' if life.erase else 'cleanup'} of {life.id} stands at {life.phase}.",
            "It resumes by itself while the bot runs. If it stays, check that archives/ can be"
            " written, and look for “cleanup” in the log.",
        )
    if not ending:
        yield ok("No cleanup or erasure is unfinished.")
    if unknown := counts["deliveries_unknown"]:
        text = f"Deliveries that may not have arrived: {unknown}."
        yield note(text, "The coach settles them in /queue.")
