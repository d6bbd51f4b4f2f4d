"""Dates as people and spreadsheets spell them. One that reads two ways is never guessed."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Literal, get_args

from coaching.files.problem import FileProblem

DateOrder = Literal["ymd", "dmy", "mdy"]

_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = re.compile(rf"({'|'.join(_MONTHS)})[a-z]*")
_WEEKDAY = re.compile(
    r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|[월화수목금토일]요일|(?<=[\s(.])[월화수목금토일](?!\s*\d)"
)
_TIME = re.compile(
    r"(?:t|at )?(?P<before>오전|오후)?\s*(?P<hour>\d{1,2}):(?P<minute>\d\d)(:\d\d(\.\d+)?)?"
    r"\s*(?P<after>[ap]m)?\s*(z|[+-]\d\d:?\d\d)?"
)
_SERIAL_ZERO = date(1899, 12, 30)
_YEARS = range(1970, 2100)
_SHORT_YEARS_BACK = 10


def read_dates(
    cells: Sequence[tuple[int, str]], *, order: DateOrder | None, today: date | None
) -> list[date]:
    """The dates of a column of (row number, text). One order must fit the whole column."""
    fitting = [order] if order else list(_ORDERS)
    readings = []
    for row, text in cells:
        reading = date_readings(text, row, today)
        fitting = [order for order in fitting if order in reading]
        if not fitting:
            raise FileProblem("date_order_differs", row, text=text)
        readings.append(reading)
    for (row, text), reading in zip(cells, readings, strict=True):
        one, *others = sorted({reading[order] for order in fitting})
        if others:
            raise FileProblem("ambiguous_date", row, text=text, one=one, two=others[0])
    return [reading[fitting[0]] for reading in readings]


def minute_of_day(text: str) -> int | None:
    if not (time := _TIME.search(text.lower())):
        return None
    hour = int(time["hour"])
    if half := time["before"] or time["after"]:
        hour = hour % 12 + (12 if half in ("오후", "pm") else 0)
    return 60 * hour + int(time["minute"])


def date_readings(text: str, row: int, today: date | None) -> dict[DateOrder, date]:
    """What the text means under each order that it allows."""
    bare = _WEEKDAY.sub(" ", _TIME.sub(" ", unicodedata.normalize("NFKC", text).lower())).strip()
    if re.fullmatch(r"[3-6]\d{4}(\.\d+)?", bare):
        readings = dict.fromkeys(_ORDERS, _SERIAL_ZERO + timedelta(int(bare[:5])))
    else:
        readings = _spelled_readings(bare, row, text, today)
    if not readings:
        raise FileProblem("bad_date" if text else "no_date", row, text=text)
    past = {order: day for order, day in readings.items() if not today or day <= today}
    if not past:
        raise FileProblem("future_date", row, text=text)
    return past


def _spelled_readings(bare: str, row: int, text: str, today: date | None) -> dict[DateOrder, date]:
    bare = re.sub(r"^(\d{4}|\d\d)(\d\d)(\d\d)$", r"\1 \2 \3", bare)
    parts = re.findall(r"[^\s,./()년월일'-]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", bare))
    if not all(re.fullmatch("[0-9]{1,4}", part) or _MONTH.fullmatch(part) for part in parts):
        return {}
    if len(parts) == 2 and all(len(part) != 4 for part in parts):
        raise FileProblem("no_year", row, text=text)
    if len(parts) != 3:
        return {}
    named_month = not all(map(str.isdigit, parts))
    orders = _ORDERS[:1] if "년" in bare else _ORDERS
    if named_month and len(parts[0]) != 4:  # Excel's 5-Mar-26 has the day first
        orders = _ORDERS[1:]
    readings = {
        order: day
        for order in orders
        if (day := _date(dict(zip(order, parts, strict=True)), today))
    }
    if readings and (named_month or "년" in bare or len(parts[0]) == 4):
        # It reads one way only, and so says nothing of how the other rows are written.
        return dict.fromkeys(_ORDERS, *readings.values())
    return readings


def _date(parts: dict[str, str], today: date | None) -> date | None:
    year, month, day = parts["y"], parts["m"], parts["d"]
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    try:
        found = date(
            int(year) if len(year) == 4 else 2000 + int(year),
            int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1,
            int(day),
        )
    except ValueError:
        return None
    if today and len(year) == 2 and found.year < today.year - _SHORT_YEARS_BACK:
        return None
    return found if found.year in _YEARS else None
