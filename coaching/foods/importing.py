"""Reads a food list: a Korean government table as it is downloaded, or the coach's own."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

from coaching.files.table import Row, read_table
from coaching.foods.food import WORDING, Nutrients, data
from coaching.foods.imported import Entry, FoodList
from coaching.foods.names import key
from compiler.catalogue import Language

LONGEST_NAME = 120

_HEADER_WITHIN = 30  # rows; a title and notes may come first
_MOST_KCAL = 950  # in 100 g; the tables give pure oil 900 to 925
_MOST_GRAMS = 102  # of the three macronutrients in 100 g, with room for rounding
_BLANK = {"", "-", "–", "—", "n/a", "#n/a", "na", "null", "none", "nan", "?", "해당없음", "미상"}
_FIGURE = re.compile(r"(\d[\d., ]{0,18}?|[.,]\d+)(?:e([+-]?\d\d?))? ?([a-z가-힣]*)")
_TOTAL = {"total", "sum", "합계", "총계", "계"}
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f]")
_UNITS = {"": 1, "g": 1, "ml": 1, "그램": 1, "kg": 1000, "l": 1000, "oz": 28.35}


class BadList(Exception):
    """Why a list, or one row of it, cannot be used."""

    def __init__(self, cause: str, **details: str) -> None:
        super().__init__(cause)
        self.cause = cause
        self.details = {name: value[:40] for name, value in details.items()}

    def describe(self, language: Language) -> str:
        return WORDING.text(language, f"list.{self.cause}", **self.details)


@dataclass(frozen=True)
class Import:
    foods: FoodList
    rows: int
    complete: int  # rows that state calories and all three macronutrients, left out or not
    left_out: list[tuple[int, BadList]]  # by row number


def read_list(content: bytes, name: str) -> Import:
    """Raises `FileProblem` or `BadList`. `name` is what the coach's own list is kept under."""
    table = read_table(content)
    at, columns = _header(table)
    header = table[at].cells
    body = [row for row in table[at + 1 :] if row.cells != header]
    entries, left_out, complete = [], [], 0
    kinds: Counter[str] = Counter()
    for row in body:
        cells = {field: row.cells[i] for field, i in columns.items() if i < len(row.cells)}
        cells = {field: cell for field, cell in cells.items() if cell.lower() not in _BLANK}
        complete += all(field in cells for field in Nutrients._fields)
        kinds[cells.get("kind", "")] += 1
        try:
            if any(row.cells[len(header) :]):
                raise BadList("too_many_cells")
            entries.append(_entry(cells, columns, header))
        except BadList as problem:
            left_out.append((row.number, problem))
    if not entries:
        raise left_out[0][1] if left_out else BadList("no_rows")
    # A newer download of a government table replaces the older one, whatever the file is called.
    official = "code" in columns and "basis" in columns
    kind = kinds.most_common(1)[0][0] if official else ""
    return Import(FoodList(kind or name, not official, entries), len(body), complete, left_out)


def _header(table: list[Row]) -> tuple[int, dict[str, int]]:
    for at, row in enumerate(table[:_HEADER_WITHIN]):
        titles = [key(re.sub(r"\(.*?\)|\[.*?\]", "", cell)) for cell in row.cells]
        columns: dict[str, int] = {}
        for field, said in data("columns").items():
            found = [i for i, title in enumerate(titles) if re.fullmatch(said, title)]
            found = [i for i in found if not re.search("kj|%", row.cells[i].lower())]
            if len(found) > 1 and field in Nutrients._fields:
                raise BadList("two_columns", one=row.cells[found[0]], other=row.cells[found[1]])
            columns |= {field: found[0]} if found else {}
        if "name" in columns and "calories_kcal" in columns:
            return at, columns
    raise BadList("no_header")


def _entry(cells: dict[str, str], columns: dict[str, int], header: list[str]) -> Entry:
    name = _text(cells.get("name", ""))
    if not key(name) or len(name) > LONGEST_NAME:
        raise BadList("no_name", limit=str(LONGEST_NAME))
    if key(name) in _TOTAL:
        raise BadList("total")
    if "calories_kcal" not in cells:
        raise BadList("no_calories", name=name)
    serving = _grams(cells["serving"], header[columns["serving"]]) if "serving" in cells else None
    figures: list[float | None] = []
    for field in Nutrients._fields:
        if field not in cells:
            figures.append(None)
            continue
        basis = _basis(cells, header[columns[field]], header[columns["calories_kcal"]], serving)
        if not basis:
            raise BadList("no_basis", name=name)
        figures.append(round(_figure(cells[field], name) * 100 / basis, 2))
    calories, carbs, protein, fat = figures
    if (calories or 0) > _MOST_KCAL or sum(each or 0 for each in figures[1:]) > _MOST_GRAMS:
        raise BadList("impossible", name=name)
    if "code" in cells and serving == 100:  # the government's placeholder, even for a bowl of soup
        serving = None
    brand = _text(cells.get("brand", ""))[:LONGEST_NAME]
    return Entry(name, brand, serving, calories or 0.0, carbs, protein, fat)


def _basis(cells: dict[str, str], title: str, calories: str, serving: float | None) -> float | None:
    """The grams that a figure is for: as the row or the titles say, or else one serving."""
    if "basis" in cells:
        return _grams(cells["basis"])
    return 100 if re.search(r"100 ?(?:g|ml)", f"{title} {calories}".lower()) else serving


def _figure(cell: str, name: str) -> float:
    if cell.lower() in ("tr", "trace", "미량"):
        return 0
    number, unit = _measured(cell)
    if number is None or unit not in ("", "g", "kcal", "cal", "칼로리"):
        raise BadList("not_a_number", name=name, cell=cell)
    return number


def _grams(cell: str, title: str = "") -> float | None:
    """None for a weight that cannot be read, such as one that was cut short."""
    inner = re.search(r"\(([^()]*\d ?(?:g|ml))\)", cell.lower())  # 1개(50g)
    number, unit = _measured(inner[1] if inner else cell)
    if not unit and (stated := re.search(r"\b(oz|kg|l)\b", title.lower())):
        unit = stated[1]
    return number * _UNITS[unit] if number and unit in _UNITS else None


def _measured(cell: str) -> tuple[float | None, str]:
    """1,200.5 and 1.200,5 are the same number; 1,200 is twelve hundred, and 1.200 is not."""
    if not (found := _FIGURE.fullmatch(unicodedata.normalize("NFKC", cell).lower())):
        return None, ""
    digits = found[1].strip()
    grouped = r"[1-9]\d{0,2}(?:([, ])\d{3}(?:\1\d{3})*(?=$|(?!\1)[.,])|(?:\.\d{3})+(?=,))"
    if whole := re.match(grouped, digits):
        digits = re.sub(r"\D", "", whole[0]) + digits[whole.end() :]
    try:
        return float(f"{digits.replace(',', '.')}e{found[2] or 0}"), found[3]
    except ValueError:
        return None, ""


def _text(cell: str) -> str:
    return " ".join(_CONTROL.sub(" ", cell).split())
