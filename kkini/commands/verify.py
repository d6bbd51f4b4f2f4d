"""`kkini verify`: the independent check of a data folder or a bundle."""

from pathlib import Path
from typing import Annotated

import typer


def verify(
    folder: Annotated[Path, typer.Argument(help="A data folder, or a rehearsal's bundle.")],
) -> None:
    """Recompute every digest, link and move of the record. Safe while the bot runs."""
    from audit.verify import verify

    report = verify(folder)
    for finding in report.findings:
        typer.echo(str(finding))
    if report.more_findings:
        typer.echo(f"And {report.more_findings:,} more.")
    for lifecycle in report.chain_only:
        typer.echo(f"lifecycle {lifecycle}: erased, so chain only.")
    for note in report.notes:
        typer.echo(note)
    if report.lifecycles or report.ok:
        verdict = "OK" if report.ok else f"FAILED, findings: {report.total_findings:,}"
        typer.echo(
            f"{verdict}. Lifecycles: {report.lifecycles:,}, events: {report.events:,},"
            f" blobs: {report.blobs:,}, run records: {report.runs:,},"
            f" deliveries: {report.deliveries:,}, archives: {report.archives:,}."
        )
    raise typer.Exit(0 if report.ok else 1)
