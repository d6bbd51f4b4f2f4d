"""Finding a history file's header, and what each of its columns holds."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import zip_longest

from coaching.files.problem import FileProblem
from coaching.files.table import Row

VOCABULARY = tomllib.loads((files("coaching.files") / "vocabulary.toml").read_text("utf-8"))
MACROS = ("carbs_g", "protein_g", "fat_g")
MEASURES = ("weight_kg", "calories_kcal", *MACROS)

_SEARCHED_ROWS = 50


def fold(text: str) -> str:
    """Letters, digits and % alone: `Weight (kg)` and `weight_kg` are the same heading."""
    return re.sub(r"[^\w%]|_", "", unicodedata.normalize("NFKC", text).casefold())


_HEADINGS = {
    fold(name + unit): (field, unit)
    for field, column in VOCABULARY["columns"].items()
    for name in column["names"]
    for unit in ["", *column.get("units", {})]
}


@dataclass(frozen=True)
class Column:
    field: str
    index: int
    heading: str
    unit: str  # empty if the heading names none

    def cell(self, row: Row) -> str:
        return row.cells[self.index] if self.index < len(row.cells) else ""


@dataclass(frozen=True)
class Table:
    header: Row
    columns: dict[str, Column]
    rows: Sequence[Row]


def find_table(rows: Sequence[Row]) -> Table | None:
    """The table under any title rows. Its header may have a second row, of names or units."""
    for at, row in enumerate(rows[:_SEARCHED_ROWS]):
        below = [other for other in rows[at + 1 : at + 2] if _continues_header(other)]
        found = _columns(row, *below)
        if _is_header(found):
            return Table(row, _chosen(found, row), rows[at + 1 + len(below) :])
    return None


def _continues_header(row: Row) -> bool:
    return not re.search(r"\d", "".join(row.cells)) and not _is_header(_columns(row))


def _is_header(columns: list[Column]) -> bool:
    fields = {column.field for column in columns}
    return "date" in fields and not fields.isdisjoint(MEASURES)


def _columns(upper: Row, lower: Row | None = None) -> list[Column]:
    columns = []
    pairs = zip_longest(upper.cells, lower.cells if lower else [], fillvalue="")
    for index, (top, bottom) in enumerate(pairs):
        for heading in (f"{top} {bottom}".strip(), top, bottom):
            if known := _HEADINGS.get(fold(heading)):
                columns.append(Column(known[0], index, heading, known[1]))
                break
    return columns


def _chosen(found: list[Column], header: Row) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for column in sorted(found, key=_is_vague):
        first = columns.setdefault(column.field, column)
        if first is not column and _is_vague(first) == _is_vague(column):
            raise FileProblem("two_columns", header.number, one=first.heading, two=column.heading)
    for field in MEASURES:
        for hint in VOCABULARY["columns"][field].get("hints", []):
            similar = [cell for cell in header.cells if hint in fold(cell)]
            if similar and field not in columns:
                raise FileProblem("unclear_column", header.number, heading=similar[0])
    if "calories_kcal" not in columns and not columns.keys() >= set(MACROS):
        # On a smart scale's export, fat and protein are the body's and not the food's.
        return {field: column for field, column in columns.items() if field not in MACROS}
    return columns


def _is_vague(column: Column) -> bool:
    """Whether the heading stands for its field only when no other does."""
    return fold(column.heading) in VOCABULARY["vague"]
