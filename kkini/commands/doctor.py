"""`kkini doctor`: check an installation, and say what to do about each problem."""

import typer

from kkini.operating import DataDir, DataDirArgument


def doctor(folder: DataDirArgument = None, data_dir: DataDir = None) -> None:
    """Check the settings, the data, Telegram and the model. Read-only; exit 1 on a problem."""
    from kkini.doctor.examination import examine

    problems = 0
    for finding in examine(folder or data_dir):
        typer.echo(f"{finding.level:<8}{finding.text}")
        if finding.remedy:
            typer.echo(f"{'':<8}→ {finding.remedy}")
        problems += finding.level == "PROBLEM"
    typer.echo(f"\nProblems: {problems}." if problems else "\nNo problems.")
    if problems:
        raise typer.Exit(1)
