"""`kkini explain`: why a draft says what it says, from its run record."""

import json
import os
import sys
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kkini.operating import DataDir, installation, moment, shown, stop

if TYPE_CHECKING:
    from bot.settings import Settings
    from compiler.digests import Json
    from lifecycle.store.tx import Tx

RECENT = 20


class Language(StrEnum):
    KO = "ko"
    EN = "en"


def explain(
    run: Annotated[
        str | None,
        typer.Argument(help="A run's root or its beginning, or a record's JSON file (- is stdin)."),
    ] = None,
    language: Annotated[
        Language | None,
        typer.Option("--language", "--lang", case_sensitive=False, help="Else KKINI_LANGUAGE."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the record itself.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Explain how a draft came about. With no RUN, list the latest ones. Read-only."""
    from coaching.drafts import explain as wording
    from coaching.drafts.runs import BrokenRun, Run
    from lifecycle.store.database import snapshot

    with installation(data_dir) as settings:
        if run is None:
            with snapshot(settings.folder) as tx:
                typer.echo(
                    _listing(tx, _runs(tx, ""), settings) or "No draft has been written yet."
                )
            return
        if run == "-" or os.path.exists(run) or run.lower().endswith(".json"):
            record = _parse(sys.stdin.buffer.read() if run == "-" else Path(run).read_bytes())
        else:
            with snapshot(settings.folder) as tx:
                record = _stored(tx, run.strip(" .…").lower(), settings)
    try:
        checked = Run.from_json(record)
        why = wording.explain(record, language.value if language else settings.language)
    except BrokenRun as problem:
        stop(f"It cannot be explained: {problem}.")
    except (LookupError, TypeError):
        stop("It cannot be explained: its stages do not hold what this kkini writes.")
    if as_json:
        typer.echo(json.dumps(record, ensure_ascii=False, indent=1))
    else:
        parts = (f"Run {checked.root} ({checked.shape})", checked.text, why)
        typer.echo("\n".join(map(shown, "\n\n".join(filter(None, parts)).splitlines())))


def _parse(data: bytes) -> "Json":
    try:
        record: Json = json.loads(data)
    except (ValueError, RecursionError):
        stop("It cannot be explained: the file is not JSON.")
    return record


def _runs(tx: "Tx", prefix: str) -> list["Json"]:
    events = [event for event in tx.events.with_root(prefix) if "run" in event["blobs"]]
    return sorted(events, key=lambda event: (event["at"], event["revision"]), reverse=True)


def _stored(tx: "Tx", prefix: str, settings: "Settings") -> "Json":
    events = _runs(tx, prefix)
    if not events:
        stop("No run begins like that, and no file has that name. `kkini explain` lists runs.")
    if len({event["data"]["root"] for event in events}) > 1:
        stop(f"Several runs begin like that:\n{_listing(tx, events, settings)}")
    life = tx.lifecycles.get(events[0]["lifecycle"])
    if life.erased:
        stop("That run's customer has been erased, and its record with them.")
    return tx.blobs.get(life, events[0]["blobs"]["run"])


def _listing(tx: "Tx", events: list["Json"], settings: "Settings") -> str:
    def line(event: "Json") -> str:
        at = moment(datetime.fromisoformat(event["at"]).timestamp(), settings)
        name = shown(tx.lifecycles.get(event["lifecycle"]).name) or "(erased)"
        return f"{event['data']['root'][:12]}  {at}  {event['data']['shape']:<9} {name}"

    return "\n".join(map(line, events[:RECENT]))
