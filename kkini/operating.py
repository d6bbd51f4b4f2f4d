"""What the commands that look after an installation share. It loads nothing heavy by itself."""

import os
import sqlite3
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn
from zoneinfo import ZoneInfo

import typer

if TYPE_CHECKING:
    from bot.settings import Settings
    from lifecycle.state import Lifecycle

_DATA_DIR_HELP = "The data folder, in place of KKINI_DATA_DIR."
DataDir = Annotated[Path | None, typer.Option("--data-dir", "--data", "-d", help=_DATA_DIR_HELP)]
DataDirArgument = Annotated[Path | None, typer.Argument(help=_DATA_DIR_HELP)]

SHORTEST_PREFIX = 4


def stop(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(1)


def settings_for(data_dir: Path | None) -> "Settings":
    from bot.settings import load_settings

    return load_settings(data_dir=data_dir) if data_dir else load_settings()


@contextmanager
def installation(data_dir: Path | None) -> Iterator["Settings"]:
    """Whatever is wrong with the settings, the folder or a file ends in one line."""
    from bot.settings import CannotRun
    from lifecycle.store.folder import StoreError

    try:
        yield settings_for(data_dir)
    except (CannotRun, StoreError) as problem:
        stop(str(problem))
    except sqlite3.DatabaseError as problem:
        stop(f"The database cannot be used: {problem}. Run `kkini doctor`.")
    except BrokenPipeError:
        raise  # typer ends quietly when the reader has gone
    except OSError as problem:
        stop(f"{problem.filename or 'A file'}: {problem.strerror}.")


def require_owner(settings: "Settings") -> None:
    """Files that root leaves in the folder would lock the service out."""
    path = settings.folder.database
    if path.exists() and (owner := path.stat().st_uid) != os.geteuid():
        stop(f"{path} belongs to user {owner}. Run this as that user: sudo -u '#{owner}' …")


def moment(at: float, settings: "Settings") -> str:
    return f"{datetime.fromtimestamp(at, ZoneInfo(settings.timezone)):%Y-%m-%d %H:%M %Z}"


def span(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3_600)):
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit}"
    return f"{max(seconds, 0) // 60:.0f} min"


def shown(name: str) -> str:
    """A name is someone's text, and must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in name)


def _folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_customer(lives: Sequence["Lifecycle"], wanted: str) -> list["Lifecycle"]:
    """One person's coachings, by name, Telegram id, or a lifecycle's id or its beginning.

    Part of a name is only offered: it must not be enough to put a file on someone's record.
    """
    wanted = wanted.encode(errors="surrogateescape").decode(errors="replace")  # in an ASCII locale
    key = _folded(wanted)
    found = (
        [life for life in lives if life.name == wanted]
        or [life for life in lives if key in (_folded(life.name), str(life.chat_id))]
        or [life for life in lives if len(key) >= SHORTEST_PREFIX and life.id.startswith(key)]
    )
    if len({life.chat_id or life.id for life in found}) == 1:
        return found
    if found:
        stop(f"Several customers match {shown(wanted)}. Give one's id:{_listing(found)}")
    near = [life for life in lives if key and key in _folded(life.name)] or lives
    there = f" There are:{_listing(near)}" if near else ""
    stop(f"No customer is called {shown(wanted)}.{there}")


def _listing(lives: Sequence["Lifecycle"]) -> str:
    return "".join(
        f"\n  {life.id}  {shown(life.name)}"
        + (f"  since {life.started_on}" if life.started_on else "")
        + ("" if life.live else "  (ended)")
        for life in lives
    )
