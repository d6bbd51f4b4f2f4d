"""`kkini export`: customers' data as CSV and JSON."""

import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kkini.operating import DataDir, find_customer, installation, stop


class Format(StrEnum):
    CSV = "csv"
    JSON = "json"


_OUT_HELP = "A folder (exports/ by default), a .csv or .json file, or - for standard output."


def export(
    customer: Annotated[
        str | None, typer.Argument(help="A name or an id. By default, everyone.")
    ] = None,
    path: Annotated[Path | None, typer.Argument(help=_OUT_HELP)] = None,
    out: Annotated[Path | None, typer.Option("--out", "--output", "-o", help="As PATH.")] = None,
    format: Annotated[
        Format | None, typer.Option("--format", "-f", case_sensitive=False, help="Only this one.")
    ] = None,
    named: Annotated[str | None, typer.Option("--customer", "-c", help="As CUSTOMER.")] = None,
    everyone: Annotated[bool, typer.Option("--all", "-a", help="Every customer.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Export a customer's days as CSV and all their data as JSON. Safe while the bot runs."""
    from lifecycle.ending.export import as_csv, as_json
    from lifecycle.status import lifecycles_in
    from lifecycle.store.database import snapshot
    from lifecycle.store.folder import write_private

    if customer and path is None and (everyone or named):  # then the one argument is the place
        path, customer = Path(customer), None
    target = (path or out or Path("exports")).expanduser()
    ending = target.suffix.lower().lstrip(".")
    single = str(target) == "-" or ending in set(Format)
    formats = [format or Format(ending or "json")] if single else [format] if format else [*Format]
    writers = {Format.CSV: as_csv, Format.JSON: as_json}

    with installation(data_dir) as settings:
        with snapshot(settings.folder) as tx:
            lives = [life for life in lifecycles_in(tx) if not life.erased]
        lives.sort(key=lambda life: (life.live, life.heard_at))  # someone's newest coaching last
        wanted = named or customer
        if wanted and (wanted.lower() != "all" or any(life.name == wanted for life in lives)):
            people = [find_customer(lives, wanted)]
        else:
            chats = dict.fromkeys(life.chat_id for life in lives if life.chat_id)
            people = [[life for life in lives if life.chat_id == chat] for chat in chats]
        if not people:
            stop("No customer has joined yet, so there is nothing to export.")
        if single and len(people) > 1:
            stop("One file holds one customer. Name a customer, or give a folder.")
        for theirs in people:
            name = _for_a_file(theirs[-1].name)
            for kind in formats:
                content = writers[kind](settings.folder, [life.id for life in theirs])
                if str(target) == "-":
                    sys.stdout.buffer.write(content)
                    return
                written = target if single else target / f"{name}-{theirs[-1].id}.{kind}"
                with write_private(written) as file:
                    file.write(content)
                typer.echo(written)
    typer.echo("These files hold health data, and an erasure does not reach them.", err=True)


def _for_a_file(name: str) -> str:
    encoding = sys.getfilesystemencoding()
    spelt = name.encode(encoding, "replace").decode(encoding)
    return re.sub(r"\W+", "_", spelt).strip("_") or "customer"
