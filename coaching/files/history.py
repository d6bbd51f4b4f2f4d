"""A customer's past weights and intake, from a CSV or xlsx file: all of it, or a FileProblem."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from statistics import median
from typing import Literal

from coaching.days import Day
from coaching.files.amounts import is_blank, read_amount, unit_in
from coaching.files.dates import DateOrder, date_readings, minute_of_day, read_dates
from coaching.files.header import MACROS, MEASURES, VOCABULARY, Table, find_table, fold
from coaching.files.problem import FileProblem
from coaching.files.table import Row, read_sheets
from compiler.digests import Json

WeightUnit = Literal["kg", "lb"]
Forgive = Callable[[FileProblem], None]

_FLAGS = ("estimated", "partial")
_SUMMARY_WORDS = set(map(fold, VOCABULARY["summary"]))
# Few adults weigh under 100 lb, so smaller weights with no unit are kilograms.
_MAY_BE_POUNDS = 100


@dataclass(frozen=True)
class _Entry:
    row: int
    minute: int | None
    values: Json
    flags: set[str]


def read_history(
    data: bytes,
    *,
    today: date | None = None,
    date_order: DateOrder | None = None,
    weight_unit: WeightUnit | None = None,
    forgive: Forgive | None = None,
) -> list[Day]:
    """The days that have a weight or intake, oldest first.

    A date after `today` is refused. `date_order` and `weight_unit` settle what the file leaves
    open. With `forgive`, a cell or row that cannot be used is reported to it and left out, and
    blank days are kept; what puts the whole file in doubt is still raised.
    """
    tables = [table for rows in read_sheets(data) if (table := find_table(rows))]
    if not tables:
        raise FileProblem("no_header")
    entries: dict[date, list[_Entry]] = defaultdict(list)
    for table in tables:
        dates = table.columns["date"]
        rows = []
        for row in table.rows:
            with _passed_to(forgive):
                if _is_day(table, row, keep_blank=bool(forgive)):
                    _check_cells_line_up(table, row)
                    date_readings(dates.cell(row), row.number, today)
                    rows.append(row)
        if "weight_kg" in table.columns and not weight_unit:
            _check_weight_unit(table, rows)
        cells = [(row.number, dates.cell(row)) for row in rows]
        for on, row in zip(read_dates(cells, order=date_order, today=today), rows, strict=True):
            entries[on].append(_entry(table, row, weight_unit, forgive))
    days = [_merge(on, entries[on], forgive) for on in sorted(entries)]
    if not any(day.values for day in days):
        raise FileProblem("no_days")
    return [day for day in days if day.values or forgive]


@contextmanager
def _passed_to(forgive: Forgive | None) -> Iterator[None]:
    try:
        yield
    except FileProblem as problem:
        if not forgive:
            raise
        forgive(problem)


def _is_day(table: Table, row: Row, *, keep_blank: bool) -> bool:
    """False for totals, footnotes and the header printed again."""
    when = table.columns["date"].cell(row)
    dated = bool(re.search(r"\d+\W+\w+\W+\d|\d{5}|\d월", when))
    if row.cells == table.header.cells:
        return False
    if not dated and not _SUMMARY_WORDS.isdisjoint(map(fold, row.cells)):
        return False
    measured = [column for field, column in table.columns.items() if field in MEASURES]
    if any(not is_blank(column.cell(row)) for column in measured):
        return True
    if dated and len(row.cells) == 1 and re.search(r"^\d.*[,;\t]\s*\d{1,3}\b", when):
        raise FileProblem("cells_shifted", row.number)  # a row with another separator
    return keep_blank and dated and len(row.cells) > 1


def _check_cells_line_up(table: Table, row: Row) -> None:
    if any(re.match(r"\d", cell) for cell in row.cells[len(table.header.cells) :]):
        raise FileProblem("cells_shifted", row.number)


def _entry(
    table: Table, row: Row, weight_unit: WeightUnit | None, forgive: Forgive | None
) -> _Entry:
    values: Json = {}
    for field in MEASURES:
        column = table.columns.get(field)
        if not column or is_blank(column.cell(row)):
            continue
        weighing = field == "weight_kg"
        unit = (_stated_weight_unit(table, row) or weight_unit or "") if weighing else column.unit
        with _passed_to(forgive):
            amount = read_amount(row, column, unit)
            # Apps write zero for a day that was not logged.
            if amount or (field in MACROS and "calories_kcal" in values):
                values[field] = f"{amount.normalize():f}" if weighing else int(amount)
    flags = {flag for flag in _FLAGS if _is_marked(table, row, flag)}
    return _Entry(row.number, minute_of_day(table.columns["date"].cell(row)), values, flags)


def _is_marked(table: Table, row: Row, flag: str) -> bool:
    column = table.columns.get(flag)
    if not column or is_blank(mark := column.cell(row)) or fold(mark) in VOCABULARY["no"]:
        return False
    if fold(mark) not in VOCABULARY["yes"]:
        raise FileProblem("bad_mark", row.number, heading=column.heading, text=mark)
    return True


def _stated_weight_unit(table: Table, row: Row) -> str:
    weights, units = table.columns["weight_kg"], table.columns.get("weight_unit")
    return unit_in(weights.cell(row)) or (fold(units.cell(row)) if units else "") or weights.unit


def _check_weight_unit(table: Table, rows: list[Row]) -> None:
    """Under a Korean heading a bare weight is in kilograms; under an English one it may not be."""
    column = table.columns["weight_kg"]
    bare = []
    for row in rows:
        if not is_blank(column.cell(row)) and not _stated_weight_unit(table, row):
            with suppress(FileProblem):  # it is reported when the row is read
                if weight := read_amount(row, column, ""):
                    bare.append(weight)
    if bare and median(bare) >= _MAY_BE_POUNDS and column.heading.isascii():
        raise FileProblem("which_weight_unit", table.header.number)


def _merge(on: date, entries: list[_Entry], forgive: Forgive | None) -> Day:
    """Rows of one day may complete each other. Of weights with times, the earliest counts."""
    first: dict[str, _Entry] = {}
    for entry in sorted(entries, key=lambda entry: entry.minute or 0):
        for field, value in entry.values.items():
            earlier = first.setdefault(field, entry)
            timed = entry.minute != earlier.minute and None not in (entry.minute, earlier.minute)
            if value != earlier.values[field] and not (timed and field == "weight_kg"):
                with _passed_to(forgive):
                    raise FileProblem("day_repeated", entry.row, day=on, other=earlier.row)
    flags = {flag for entry in entries for flag in entry.flags}
    values = {field: entry.values[field] for field, entry in first.items()}
    return Day(on, values, estimated="estimated" in flags, partial="partial" in flags)
