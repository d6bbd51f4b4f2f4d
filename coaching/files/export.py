"""A customer's days as a CSV file that opens in Korean Excel."""

import csv
import io
from collections.abc import Iterable, Sequence

from coaching.days import Day
from coaching.files.problem import WORDING
from compiler.catalogue import Language

_FIELDS = (
    "date",
    "weight_kg",
    "calories_kcal",
    "carbs_g",
    "protein_g",
    "fat_g",
    "estimated",
    "partial",
    "meal_count",
    "water_l",
    "sleep_hours",
    "sleep_quality",
    "condition",
    "digestion",
    "stress",
    "exercise_kind",
    "exercise_minutes",
    "photos",
    "note",
)
_CHOICES = ("digestion", "stress", "exercise_kind")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def days_csv(days: Sequence[Day], language: Language) -> bytes:
    header = [WORDING.text(language, f"column.{field}") for field in _FIELDS]
    rows = [_row(day, language) for day in sorted(days, key=lambda day: day.on)]
    return csv_bytes([header, *rows])


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with a byte-order mark, without which Korean Excel reads it as CP949."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _row(day: Day, language: Language) -> list[object]:
    yes = WORDING.text(language, "yes")
    cells = day.values | {
        "date": day.on,
        "photos": day.photos or None,
        "estimated": yes if day.estimated else None,
        "partial": yes if day.partial else None,
    }
    for field in cells.keys() & _CHOICES:
        cells[field] = WORDING.text(language, f"{field}.{cells[field]}")
    return [cells.get(field) for field in _FIELDS]


def _inert(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS):
        return "'" + cell
    return cell
