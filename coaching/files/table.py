"""The one reader of people's tables: CSV and xlsx, however they were saved."""

import codecs
import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from coaching.files.problem import FileProblem

__all__ = ["FileProblem", "Row", "read_sheets", "read_table"]

MAX_MEGABYTES = 20
MAX_UNPACKED_MEGABYTES = 100
MAX_ROWS = 100_000
MAX_COLUMNS = 256

_DELIMITERS = "\t;,|"
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\x1a]")


@dataclass(frozen=True)
class Row:
    number: int  # as a spreadsheet shows it, from 1
    cells: list[str]  # trimmed text; an xlsx date is written 2026-08-18


def read_table(data: bytes) -> list[Row]:
    """The rows that hold anything, of a CSV file or of a workbook's first sheet that has any."""
    return read_sheets(data)[0]


def read_sheets(data: bytes) -> list[list[Row]]:
    """Every visible sheet that holds anything. A CSV file is one sheet."""
    if len(data) > MAX_MEGABYTES * 2**20:
        raise FileProblem("too_large", limit=MAX_MEGABYTES)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileProblem("old_excel")
    sheets = _read_xlsx(data) if data.startswith(b"PK\x03\x04") else [_read_csv(_decode(data))]
    if not any(sheets):
        raise FileProblem("empty")
    return [rows for rows in sheets if rows]


def _rows(records: Iterable[Sequence[str]]) -> list[Row]:
    rows = []
    for number, record in enumerate(records, 1):
        cells = [cell.strip() for cell in record]
        if not any(cells):
            continue
        if number > MAX_ROWS:
            raise FileProblem("too_many_rows", limit=f"{MAX_ROWS:,}")
        if any(cells[MAX_COLUMNS:]):
            raise FileProblem("too_many_columns", number, limit=MAX_COLUMNS)
        rows.append(Row(number, cells[:MAX_COLUMNS]))
    return rows


def _tidy(text: str) -> str:
    return _INVISIBLE.sub("", unicodedata.normalize("NFC", text))


def _decode(data: bytes) -> str:
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if not re.search("[\x00-\x08]", text):
            return _tidy(text)
    raise FileProblem("not_a_table")


def _likely_encodings(data: bytes) -> list[str]:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return ["utf-32"]
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ["utf-16"]
    start = data[:4096]
    if start.count(0) > len(start) / 10:  # UTF-16 with no mark: ASCII letters are half zeros
        return ["utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"]
    # Any bytes pass for Western text, so damaged Korean must not be allowed to fall through.
    korean = re.search(rb"[\x80-\xff]{4}", data)
    return ["utf-8", "cp949"] if korean else ["utf-8", "cp949", "cp1252"]


def _read_csv(text: str) -> list[Row]:
    # Excel obeys a first line such as "sep=;", and does not count it as a row.
    if stated := re.match(r'"?sep=([^"\r\n])"?[,;\t]*(\r\n?|\n)', text, re.IGNORECASE):
        return _rows(_records(text[stated.end() :], stated[1]))
    return _rows(_records(text, max(_DELIMITERS, key=lambda mark: _regularity(text, mark))))


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = start = 0
    try:
        for number, record in enumerate(reader, 1):
            # A quote that is never closed swallows the rows after it.
            source, start = text[start : lines.tell()], lines.tell()
            if source.count('"') % 2 and any(re.search("[\r\n].", cell) for cell in record):
                raise FileProblem("open_quote", number)
            yield record
    except csv.Error:
        raise FileProblem("open_quote", number + 1) from None


def _regularity(text: str, delimiter: str) -> int:
    """How many of the first lines this delimiter cuts into the same number of cells."""
    lines = io.StringIO(re.sub('"[^"]*"', "", text[:100_000]), newline="")
    widths = Counter(line.count(delimiter) for line in islice(lines, 200) if delimiter in line)
    return max(widths.values(), default=0)


def _read_xlsx(data: bytes) -> list[list[Row]]:
    from openpyxl import load_workbook

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > MAX_UNPACKED_MEGABYTES * 2**20:
            raise FileProblem("too_large_unpacked", limit=MAX_UNPACKED_MEGABYTES)
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return [_sheet_rows(sheet) for sheet in book if sheet.sheet_state == "visible"]
    except FileProblem:
        raise
    except Exception:  # a damaged workbook can fail anywhere in zipfile, XML or openpyxl
        raise FileProblem("not_a_table") from None


def _sheet_rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # some programs state the wrong size
    rows = _rows([*map(_cell_text, row)] for row in sheet.values)
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(row.number, row.cells + [""] * (width - len(row.cells))) for row in rows]


def _cell_text(value: object) -> str:
    match value:
        case None:
            return ""
        case datetime():
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
        case float():
            return f"{value:.15g}"  # all that Excel itself shows
    return _tidy(str(value))
