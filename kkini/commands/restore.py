"""`kkini restore`: put a backup in the place of the database."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kkini.operating import DataDir, installation, moment, require_owner, span, stop

if TYPE_CHECKING:
    from bot.settings import Settings
    from lifecycle.restore.restoring import Report


def restore(
    file: Annotated[
        Path | None, typer.Argument(help="A backup, or a folder of them for its newest.")
    ] = None,
    erasures: Annotated[
        Path | None,
        typer.Option("--erasures", "--journal", help="An erasures.jsonl that lies elsewhere."),
    ] = None,
    data_dir: DataDir = None,
    # It asks nothing, since what it replaces is kept; a script may still say so out of habit.
    yes: Annotated[bool, typer.Option("--yes", "-y", "--force", hidden=True)] = False,
) -> None:
    """Put a backup back, with the bot stopped. The database that it replaces is kept."""
    import asyncio

    from lifecycle.restore import restoring
    from lifecycle.store import backups
    from lifecycle.store.folder import Locked

    with installation(data_dir) as settings:
        if file is None:
            taken = backups.listed(settings.folder)
            listed = "".join(f"\n  {path}  {moment(at, settings)}" for at, path in taken)
            stop(f"Name the backup: kkini restore FILE{listed}")
        require_owner(settings)
        backup = _locate(file.expanduser(), settings)
        try:
            work = restoring.restore(settings.folder, backup, settings.policy(), erasures=erasures)
            report = asyncio.run(work)
        except Locked as problem:
            stop(f"{problem} Stop it first; nothing was changed.")
    typer.echo("\n".join([f"Restored {backup}.", *_lines(report, settings)]))
    for warning in _warnings(report, settings):
        typer.echo(f"Warning: {warning}", err=True)


def _locate(given: Path, settings: "Settings") -> Path:
    from lifecycle.store import backups
    from lifecycle.store.folder import Folder

    if not given.exists() and (settings.folder.backups / given).exists():
        given = settings.folder.backups / given
    if not given.is_dir():
        return given
    if Folder(given).database.exists():
        return Folder(given).database
    files = (path for path in given.glob("*.db") if path.is_file())
    if not (taken := [(at, path) for path in files if (at := backups.taken_at(path))]):
        stop(f"There is no backup in {given}.")
    return max(taken)[1]


def _lines(report: "Report", settings: "Settings") -> Iterator[str]:
    since, until = report.backup_at, report.restored_at
    yield (
        f"Lost: whatever happened from {moment(since, settings)} to {moment(until, settings)}"
        f" ({span(until - since)})."
    )
    if report.losses and not report.losses.was_new:
        yield f"Events lost: {report.losses.events}. Invites lost: {report.losses.customers}."
    yield "All earlier buttons, approvals and invite links are void."
    yield f"Open replies, now marked as possibly answered: {report.replies_open}."
    yield f"Customers erased since the backup, and erased again: {report.erased_again}."
    if report.replaced:
        kept = f"for {settings.backup_days} days" if settings.backup_days > 1 else "until the start"
        yield f"What it replaced is kept {kept} in {report.replaced}."
    yield "Start the bot now. It will tell the coaches."


def _warnings(report: "Report", settings: "Settings") -> Iterator[str]:
    if not report.journal_found:
        yield (
            "the journal of erasures (erasures.jsonl) is missing, so customers who were erased"
            " after this backup may be back. If you have it, restore again with"
            " --erasures PATH before you start the bot."
        )
    if report.archives_unlike:
        yield (
            f"{report.archives_unlike} archives were written anew and differ from their receipts."
            f" Copy the originals into {settings.folder.archives}."
        )
