"""`kkini rehearse`: the installed code from invite to cleanup, and the evidence of it."""

import os
from pathlib import Path
from typing import Annotated

import typer


def rehearse(
    out: Annotated[Path, typer.Option(help="For the bundle: new, empty, or an earlier bundle.")],
    dist: Annotated[
        Path | None, typer.Option(help="The wheel and its receipts, as `make wheel` leaves them.")
    ] = None,
) -> None:
    """Rehearse this build against stand-ins, and write an evidence bundle."""
    from kkini.rehearsal import whole
    from kkini.rehearsal.steps import StepFailed

    os.environ["no_proxy"] = "*"  # the stand-ins are on this machine
    try:
        seal = whole.rehearse(out, dist, typer.echo)
    except StepFailed as failure:
        typer.echo(str(failure), err=True)
        raise typer.Exit(1) from None
    typer.echo(f"The bundle is in {out}. Keep its seal somewhere else: {seal['seal']}")
    if dist is None:
        typer.echo("It has no wheel, so the gate will say NO-GO. `make gate` does it all.")
