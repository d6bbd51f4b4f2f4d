"""`kkini backup`: a checked copy of the database, while the bot runs."""

import time
from pathlib import Path
from typing import Annotated

import typer

from kkini.operating import DataDir, installation, require_owner, stop


def backup(
    path: Annotated[
        Path | None, typer.Argument(help="A file or a folder. By default, backups/ in the data.")
    ] = None,
    out: Annotated[Path | None, typer.Option("--out", "--output", "-o", help="As PATH.")] = None,
    data_dir: DataDir = None,
) -> None:
    """Back up the database. Safe while the bot is running."""
    from lifecycle.store import backups

    with installation(data_dir) as settings:
        folder, now = settings.folder, time.time()
        dated = backups.path_for(folder, now)
        target = (path or out or dated).expanduser()
        if target.is_dir() or not (target.suffix or target.exists()):
            target /= dated.name
        expires = target.resolve() == dated.resolve()
        if expires:
            require_owner(settings)
        elif target.exists() and (
            target.resolve() == folder.database.resolve() or not backups.taken_at(target)
        ):
            stop(f"{target} exists and is no backup, so it is left alone. Name another file.")
        backups.write(folder, target, now)
        typer.echo(f"Backed up to {target} ({target.stat().st_size / 2**20:.1f} MB).")
    if not expires:
        typer.echo(
            f"kkini never deletes this copy. Customers are told that backups keep what they erase"
            f" for {settings.backup_days} days at most, so delete it by then.\n"
            f"Keep a current copy of {folder.erasures} beside it; a restore needs that too.",
            err=True,
        )
