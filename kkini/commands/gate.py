"""`kkini gate`: GO or NO-GO for the installed build."""

from pathlib import Path
from typing import Annotated

import typer


def gate(folder: Annotated[Path, typer.Argument(help="A rehearsal's bundle.")]) -> None:
    """Say GO if the evidence proves the installed build, or NO-GO with each reason."""
    from audit.gate import reasons_against

    reasons = reasons_against(folder)
    typer.echo("NO-GO" if reasons else "GO")
    for reason in reasons:
        typer.echo(f"- {reason}")
    raise typer.Exit(1 if reasons else 0)
