"""`kkini trend`: the weight trend and expenditure of a log."""

import json
from enum import StrEnum
from typing import Annotated

import typer


class DateOrder(StrEnum):
    YMD = "ymd"
    DMY = "dmy"
    MDY = "mdy"


class WeightUnit(StrEnum):
    KG = "kg"
    LB = "lb"


_OPTION_THAT_SETTLES = {"ambiguous_date": "--date-order", "which_weight_unit": "--weight-unit"}
_MOST_WARNINGS = 10
_FIGURES = ("trend_kg", "expenditure_kcal", "expenditure_sd", "weekly_change_kg")


def trend(
    file: Annotated[
        typer.FileBinaryRead,
        typer.Argument(help="CSV or xlsx with date, weight_kg, calories_kcal; - reads stdin."),
    ],
    prior_kcal: Annotated[
        float | None, typer.Option(min=800, max=8000, help="A first guess at daily expenditure.")
    ] = None,
    date_order: Annotated[
        DateOrder | None, typer.Option(help="How to read a date such as 03/04/2026.")
    ] = None,
    weight_unit: Annotated[
        WeightUnit | None, typer.Option(help="The unit of weights that name none.")
    ] = None,
) -> None:
    """Print a log's weight trend and energy expenditure, one JSON line a day."""
    from coaching.files.history import read_history
    from coaching.files.table import FileProblem
    from coaching.trend import estimate

    left_out: list[FileProblem] = []
    try:
        days = read_history(
            file.read(),
            date_order=date_order.value if date_order else None,
            weight_unit=weight_unit.value if weight_unit else None,
            forgive=left_out.append,
        )
        points = estimate(days, prior_kcal)
        if not points:
            raise FileProblem("no_weights")
    except FileProblem as problem:
        option = _OPTION_THAT_SETTLES.get(problem.cause)
        typer.echo(problem.describe("en") + (f" Or pass {option}." if option else ""), err=True)
        raise typer.Exit(1) from None
    finally:
        for skipped in sorted(left_out, key=lambda skipped: skipped.row or 0)[:_MOST_WARNINGS]:
            typer.echo(f"Left out. {skipped.describe('en')}", err=True)
        if len(left_out) > _MOST_WARNINGS:
            typer.echo(f"Left out {len(left_out) - _MOST_WARNINGS} more.", err=True)
    for day in days:
        if day.on < points[0].on:
            print(json.dumps({"date": str(day.on), **dict.fromkeys(_FIGURES), "enough": False}))
    for point in points:
        figures = {name: getattr(point, name) for name in _FIGURES}
        print(json.dumps({"date": str(point.on), **figures, "enough": point.enough}))
