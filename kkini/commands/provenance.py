"""`kkini provenance`: every stored figure, worked out again from the rule pack."""

from pathlib import Path
from typing import Annotated

import typer

_MOST_COMPLAINTS = 10


def provenance(
    folder: Annotated[Path, typer.Argument(help="A data folder, or a rehearsal's bundle.")],
    packs: Annotated[
        Path | None, typer.Option(help="A folder of rule packs, instead of the installed ones.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write the JSON report here instead of printing it.")
    ] = None,
) -> None:
    """Check every trace against its rule pack, and report on each case."""
    from audit.canonical import pretty
    from audit.provenance import complaints, provenance

    result = provenance(folder, packs) if packs else provenance(folder)
    lines, total = complaints(result), result["total"]
    for line in lines[:_MOST_COMPLAINTS]:
        typer.echo(line, err=True)
    if len(lines) > _MOST_COMPLAINTS:
        typer.echo(f"And {len(lines) - _MOST_COMPLAINTS:,} more.", err=True)
    if result["problems"] and not result["cases"] and not out:
        raise typer.Exit(1)
    if out is None:
        typer.echo(pretty(result), nl=False)
    else:
        try:
            out.parent.mkdir(parents=True, exist_ok=True)
            out.write_text(pretty(result), "utf-8")
        except OSError as error:
            typer.echo(f"{out} cannot be written: {error.strerror}.", err=True)
            raise typer.Exit(1) from None
    typer.echo(
        f"{'OK' if result['ok'] else 'FAILED'}. Cases validated: {total['validated']:,},"
        f" skipped as refused: {total['refused']:,}, violated: {total['violated']:,}."
        f" Traces: {total['traces_validated']:,}, rules seen: {len(total['rules_seen'])}.",
        err=True,
    )
    raise typer.Exit(0 if result["ok"] else 1)
