import contextlib
import csv
import io
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from coaching.days import Day
from coaching.files.export import days_csv
from coaching.files.history import read_history
from coaching.files.table import FileProblem
from compiler.catalogue import LANGUAGES

TODAY = date(2026, 8, 18)
DAY = Day(date(2026, 3, 25), {"weight_kg": "80.4", "calories_kcal": 1900})
HEADER = "date;weight;calories\n"


def read(text, **options):
    return read_history(text.encode(), today=TODAY, **options)


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-25",
        "2026. 3. 25.",
        "2026/3/25 (수)",
        "2026년 3월 25일 수요일",
        "26년 3월 25일",
        "20260325",
        "25/03/2026",
        "3/25/2026 7:05 AM",
        "3/25/26",
        "25-Mar-26",
        "Wed, March 25th, 2026",
        "2026-03-25T07:05:00+09:00",
        "2026-03-25 오전 7:05:00",
        "46106",
    ],
)
def test_date_spellings(spelling):
    assert read(f"{HEADER}{spelling};80.4;1900") == [DAY]


@pytest.mark.parametrize(
    "amounts",
    [
        "80,4;1.900",
        "80.400;1,900",
        "80.4 kg;1 900 kcal",
        "８０．４;1900.0",
        "177.3 lbs;7950 kJ",
        "8.04E+01;1,899.6",
    ],
)
def test_number_spellings(amounts):
    assert read(f"{HEADER}2026-03-25;{amounts}") == [DAY]


@pytest.mark.parametrize(
    "text",
    [
        "기록\n이름,민지\n\n날짜,몸무게(kg),섭취 칼로리\n2026-03-25,80.4,1900\n평균,80,1900",
        "Day,Calories,Weight (lb),Date\nWed,1900,177.3,2026-03-25\n* invented data",
        "Date,Weight,Energy\n,lb,kcal\n2026-03-25,177.3,1900",
        "날짜,아침,식사\n,체중,칼로리\n2026-03-25,80.4,1900",
        "Date,Weight,Unit,Calories,Calories burned\n2026-03-25,177.3,lbs,1900,2500",
        HEADER
        + "2026-03-25;80.4;\n"
        + HEADER
        + "2026-03-25;-;1900\n2026-03-26;n/a;0\n2027-01-01;;",
        HEADER + "2026-03-25 9:10 PM;81.5;1900\n2026-03-25 10:00 AM;80.4;",
    ],
)
def test_layouts(text):
    assert read(text) == [DAY]


def test_macros_are_read_but_a_scales_body_fat_is_not():
    (meals,) = read("날짜,열량,탄수화물(g),단백질,지방\n2026-03-25,1900,220,150.4,0")
    assert meals.values == {"calories_kcal": 1900, "carbs_g": 220, "protein_g": 150, "fat_g": 0}
    assert read("Date,Weight,Fat\n2026-03-25,80.4,21")[0].values == {"weight_kg": "80.4"}


def test_a_workbook_may_have_a_sheet_a_month():
    book, file = Workbook(), io.BytesIO()
    book.active.append(["표지"])
    for month in (4, 3):
        sheet = book.create_sheet()
        sheet.append(["날짜", "체중", "칼로리"])
        sheet.append([datetime(2026, month, 25, 7), 80.4, 1900, None, 42])
    book.save(file)
    assert read_history(file.getvalue()) == [DAY, Day(date(2026, 4, 25), DAY.values)]


def test_one_plain_date_or_an_option_settles_the_order():
    assert read(f"{HEADER}03/04/2026;80\n13/04/2026;80")[0].on == date(2026, 4, 3)
    assert read(f"{HEADER}03/04/2026;80", date_order="mdy")[0].on == date(2026, 3, 4)
    assert read(f"{HEADER}26.03.05;80")[0].on == date(2026, 3, 5)


def test_a_korean_heading_or_an_option_settles_the_unit():
    assert read("날짜,체중\n2026-03-25,177.3")[0].values == {"weight_kg": "177.3"}
    assert read(f"{HEADER}2026-03-25;177.3;1900", weight_unit="lb") == [DAY]


@pytest.mark.parametrize(
    ("text", "cause", "row"),
    [
        ("a,b\n1,2", "no_header", None),
        (HEADER, "no_days", None),
        ("날짜,체중,몸무게\n2026-03-25,80,81", "two_columns", 1),
        ("Date,Weight (st),Calories\n2026-03-25,12.5,1900", "unclear_column", 1),
        (HEADER + "2026-03-25;177.3", "which_weight_unit", 1),
        (HEADER + "03/04/2026;80", "ambiguous_date", 2),
        (HEADER + "25.03.26;80", "ambiguous_date", 2),
        (HEADER + "13/04/2026;80\n04/14/2026;80", "date_order_differs", 3),
        (HEADER + "3월 25일;80", "no_year", 2),
        (HEADER + "2026-02-30;80", "bad_date", 2),
        (HEADER + "2026-08-19;80", "future_date", 2),
        (HEADER + "2026-03-25;80\n\n;80", "no_date", 4),
        (HEADER + "2026-03-25;80~81", "bad_number", 2),
        (HEADER + "2026-03-25;-80", "bad_number", 2),
        (HEADER + "2026-03-25;80cm", "bad_unit", 2),
        (HEADER + "2026-03-25;80;12.500", "ambiguous_number", 2),
        (HEADER + "2026-03-24;80\n2026-03-25;80\n2026-03-26;804", "out_of_range", 4),
        (HEADER + "2026-03-25;80\n2026-03-25;81", "day_repeated", 3),
        (HEADER + "2026-03-24;80;1900\n2026-03-25,80,1900", "cells_shifted", 3),
        ("date,weight,calories\n2026-03-25,80,40,1900", "cells_shifted", 2),
        ("date,calories,partial\n2026-03-25,900,maybe", "bad_mark", 2),
    ],
)
def test_a_problem_names_its_row_and_cause(text, cause, row):
    with pytest.raises(FileProblem) as caught:
        read(text)
    problem = caught.value
    assert (problem.cause, problem.row) == (cause, row)
    assert problem.describe("ko").startswith(f"{row}행: ") == bool(row)
    assert problem.describe("en").startswith(f"Row {row}: ") == bool(row)


def test_a_problem_is_safe_to_log():
    with pytest.raises(FileProblem) as caught:
        read(HEADER + "2026-03-25;비밀")
    assert "비밀" in caught.value.describe("ko")
    assert "비밀" not in repr(caught.value)


CELL = st.text("0123456789.,-/: eE년월kgmar²٣'\"", max_size=12)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(CELL | st.just("2026-03-25"), CELL)
def test_any_cell_gives_a_possible_value_or_a_problem(when, weight):
    with contextlib.suppress(FileProblem):
        (day,) = read(f"{HEADER}{when};{weight};1900")
        assert day.on <= TODAY
        assert 20 <= float(day.values.get("weight_kg", 80)) <= 400


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_exports_weights_and_intake_read_back(language):
    intake = {"calories_kcal": 900, "carbs_g": 100, "protein_g": 40, "fat_g": 0}
    days = [DAY, Day(date(2026, 3, 26), intake, estimated=True, partial=True)]
    chatty = Day(DAY.on, DAY.values | {"note": '합계; 12" pizza,\nthen "rest"', "stress": "low"})
    assert read_history(days_csv([days[1], chatty], language)) == days


@pytest.mark.parametrize("note", ["=1+1", "+82 10", "-2kg!", "@home", "\t=A1", "＝1"])
def test_an_export_opens_in_korean_excel_and_runs_no_formula(note):
    data = days_csv([Day(DAY.on, {"note": note, "digestion": "bloated"}, photos=2)], "ko")
    assert data.startswith(b"\xef\xbb\xbf")
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    filled = {heading: cell for heading, cell in row.items() if cell}
    assert filled == {"날짜": "2026-03-25", "소화": "더부룩함", "사진 수": "2", "메모": "'" + note}
