"""`kkini foods`: import a food list, and look a food up."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(no_args_is_help=True, help="Import a food list, or look a food up.")

_MOST_REPORTED = 20


def _folder() -> Path:
    from bot.settings import CannotRun, load_settings

    try:
        return load_settings().folder.foods
    except CannotRun as problem:
        typer.echo(problem, err=True)
        raise typer.Exit(1) from None


@app.command("import")
def import_list(
    file: Annotated[Path, typer.Argument(help="A Korean government table, or your own list.")],
) -> None:
    """Import a CSV or xlsx food list. It replaces an earlier import of the same list."""
    from coaching.files.table import FileProblem
    from coaching.foods.imported import save
    from coaching.foods.importing import BadList, read_list

    try:
        result = read_list(file.read_bytes(), file.stem)
        save(result.foods, _folder())
    except (FileProblem, BadList, OSError) as problem:
        cause = str(problem) if isinstance(problem, OSError) else problem.describe("en")
        typer.echo(f"Nothing was imported. {cause}", err=True)
        raise typer.Exit(1) from None
    typer.echo(
        f"Read {result.rows:,} rows, {result.complete:,} with calories and all three macros."
    )
    typer.echo(
        f"Imported {len(result.foods.entries):,} foods and left out {len(result.left_out):,}."
    )
    for number, reason in result.left_out[:_MOST_REPORTED]:
        typer.echo(f"  Row {number}: {reason.describe('en')}")
    if rest := result.left_out[_MOST_REPORTED:]:
        typer.echo(f"  Also left out: rows {', '.join(str(number) for number, _ in rest)}.")
    typer.echo("A running bot sees them after a restart.")


@app.command()
def search(
    words: Annotated[list[str], typer.Argument(help="A name, or part of one.")],
    limit: Annotated[int, typer.Option(min=1, help="The most foods to show.")] = 10,
) -> None:
    """Show the foods whose names come closest, with their figures per 100 g."""
    from coaching.foods.pantry import Pantry

    name = " ".join(words)
    if not (foods := Pantry.load(_folder()).search(name, limit)):
        typer.echo("No food has a name like that.", err=True)
        raise typer.Exit(1)
    typer.echo(f"{'kcal':>6}{'carbs':>7}{'protein':>8}{'fat':>6}{'portion':>9}  food (per 100 g)")
    for food in foods:
        kcal, carbs, protein, fat = ("?" if n is None else f"{n:.1f}" for n in food.per_100g)
        portion = "?" if food.usual_unit == "gram" else f"{food.usual_grams:g} g"
        source = " [imported; allergens unknown]" if food.tags is None else ""
        shown = food.name("en" if name.isascii() else "ko")
        typer.echo(f"{kcal:>6}{carbs:>7}{protein:>8}{fat:>6}{portion:>9}  {shown}{source}")
