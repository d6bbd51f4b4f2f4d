import io
import unicodedata
from datetime import date

import pytest
from openpyxl import Workbook

from coaching.files import table
from coaching.files.table import FileProblem, Row, read_table

TEXT = "이름,양\n김밥,250\n\n똠얌꿍,300\n"
ROWS = [Row(1, ["이름", "양"]), Row(2, ["김밥", "250"]), Row(4, ["똠얌꿍", "300"])]


def workbook(*rows):
    book, file = Workbook(), io.BytesIO()
    book.active.append(["hidden"])
    book.active.sheet_state = "hidden"
    sheet = book.active = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def cause(data):
    with pytest.raises(FileProblem) as problem:
        read_table(data)
    assert problem.value.describe("ko") != problem.value.describe("en")
    return problem.value.cause, problem.value.row


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_every_encoding_gives_the_same_rows(encoding):
    assert read_table(TEXT.encode(encoding)) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace(",", ";"),
        TEXT.replace(",", "\t"),
        TEXT.replace(",", " , "),
        TEXT.replace("\n", "\r"),
        "sep=:\r\n" + TEXT.replace(",", ":"),
        unicodedata.normalize("NFD", TEXT),
        TEXT + ",\n,\n",
    ],
)
def test_every_dialect_gives_the_same_rows(text):
    assert read_table(text.encode()) == ROWS


def test_commas_inside_cells_are_not_taken_for_the_separator():
    assert read_table(b"a;b\n1,5;2\n3,5;4\n")[1].cells == ["1,5", "2"]
    assert read_table(b'a,b\n"x;y\nz",2\n1,2\n')[1:] == [
        Row(2, ["x;y\nz", "2"]),
        Row(3, ["1", "2"]),
    ]


def test_a_workbooks_cells_are_the_text_that_it_shows():
    data = workbook(["날짜"], [], [date(2026, 3, 5), 0.1 + 0.2, 1900.0])
    assert read_table(data) == [Row(1, ["날짜", "", ""]), Row(3, ["2026-03-05", "0.3", "1900"])]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b" \n,,\n", ("empty", None)),
        (b"\xd0\xcf\x11\xe0 an old workbook", ("old_excel", None)),
        (b"PK\x03\x04 cut short", ("not_a_table", None)),
        (bytes(range(256)), ("not_a_table", None)),
        (TEXT.encode("cp949") + b"\xff", ("not_a_table", None)),
        (b'a,b\n1,"open\n2,x\n3,y\n', ("open_quote", 2)),
        (b"a," * 300, ("too_many_columns", 1)),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_what_cannot_be_read_is_named(data, expected):
    assert cause(data) == expected


@pytest.mark.parametrize(
    ("limit", "expected"),
    [
        ("MAX_MEGABYTES", "too_large"),
        ("MAX_UNPACKED_MEGABYTES", "too_large_unpacked"),
        ("MAX_ROWS", "too_many_rows"),
    ],
)
def test_size_limits_hold(monkeypatch, limit, expected):
    monkeypatch.setattr(table, limit, 0)
    assert cause(workbook(["a"])) == (expected, None)
