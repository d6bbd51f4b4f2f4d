"""Amounts as people and spreadsheets write them: 80,4 and 1,900 and 1.900 and 177 lb."""

import re
import unicodedata
from decimal import ROUND_HALF_UP, Decimal

from coaching.files.header import VOCABULARY, Column, fold
from coaching.files.problem import FileProblem
from coaching.files.table import Row

_AMOUNT = re.compile(r"'?(?P<number>\d[\d.,' ]{0,30}?(e[+-]?\d\d?)?)\s*(?P<unit>[^\W\d]*)")


def is_blank(text: str) -> bool:
    return fold(text) in ("", *VOCABULARY["blank"])


def unit_in(text: str) -> str:
    amount = _AMOUNT.fullmatch(_plain(text))
    return amount["unit"] if amount else ""


def read_amount(row: Row, column: Column, unit: str) -> Decimal:
    """The cell in its field's own unit. `unit` applies if the cell names none."""
    text = column.cell(row)
    field = VOCABULARY["columns"][column.field]
    details = {"heading": column.heading, "text": text}
    amount = _AMOUNT.fullmatch(_plain(text))
    if not amount or not (numbers := _readings(amount["number"])):
        raise FileProblem("bad_number", row.number, **details)
    unit = amount["unit"] or unit
    if unit and unit not in field["units"]:
        raise FileProblem("bad_unit", row.number, **details, unit=unit)
    factor = Decimal(field["units"].get(unit, 1))
    low, high = field["range"]
    values = [number * factor for number in numbers]
    possible = [value for value in values if value == 0 or low <= value <= high]
    if len(possible) > 1:
        raise FileProblem("ambiguous_number", row.number, **details)
    if not possible:
        raise FileProblem("out_of_range", row.number, **details)
    step = Decimal(field.get("step", 1))
    # A converted value is no more exact than a tenth.
    return possible[0].quantize(step if factor == 1 else max(step, Decimal("0.1")), ROUND_HALF_UP)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _readings(number: str) -> list[Decimal]:
    """1.900 is either 1.9 or 1900; the caller keeps what its field allows."""
    readings = set()
    for point, groups in ((".", ",' "), (",", ".' ")):
        whole = rf"(\d+|[1-9]\d{{0,2}}([{groups}]\d{{3}})+)"
        if re.fullmatch(rf"{whole}([{point}]\d*)?(e[+-]?\d+)?", number):
            readings.add(Decimal(re.sub(f"[{groups}]", "", number).replace(point, ".")))
    return sorted(readings)
