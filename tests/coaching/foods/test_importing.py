import io

import pytest
from openpyxl import Workbook

from coaching.foods.imported import Entry, save
from coaching.foods.importing import BadList, read_list
from coaching.foods.meals import choose, read_meal, totals
from coaching.foods.pantry import Pantry

# Invented rows, in the layout of the government's table of dishes.
OFFICIAL = """\
식품코드,식품명,데이터구분명,영양성분함량기준량,에너지(kcal),단백질(g),지방(g),탄수화물(g),포화지방산(g),식품중량,업체명
D1,김밥_우엉,음식,100g,150,4,3,27,1,220g,해당없음
D2,피자_달빛 피자,음식,100g,250,12,,,5,1100g,가상피자
D3,토란국,음식,100ml,30,2,1,3,,300m,해당없음
D4,스무디_구름,음식,100g,420,1,1,104,0,300ml,가상카페
D5,몸국,음식,100g,40,4,2,1,,500g,해당없음
D6,몸국,음식,100g,80,6,5,2,,500g,가상식당
"""
OWN = "name,serving_g,kcal,protein\nprotein bar,60,210,21\n"


def pantry_of(text, tmp_path):
    save(read_list(text.encode(), "list").foods, tmp_path)
    return Pantry.load(tmp_path)


def as_workbook(text):
    book, file = Workbook(), io.BytesIO()
    for line in ("식품 목록", *text.splitlines()):
        book.active.append(line.split(",")[::-1])
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content", [OFFICIAL.encode("cp949"), OFFICIAL.encode("utf-8-sig"), as_workbook(OFFICIAL)]
)
def test_a_blank_is_unknown_and_an_impossible_row_is_left_out(content):
    result = read_list(content, "download")
    assert result.foods.entries[:3] == [
        Entry("김밥_우엉", "", 220, 150, 27, 4, 3),
        Entry("피자_달빛 피자", "가상피자", 1100, 250, None, 12, None),
        Entry("토란국", "", None, 30, 3, 2, 1),
    ]
    assert (result.rows, result.complete) == (6, 5)
    assert [problem.cause for _, problem in result.left_out] == ["impossible"]


@pytest.mark.parametrize(
    ("text", "calories"),
    [
        ("name,serving_g,kcal\nbar,50,200", 400),
        ("name,serving_g,kcal per 100 g\nbar,50,200", 200),
        ("이름;1회 제공량;열량(kcal)\n바;1개(50g);200,5", 401),
        ("name;serving_g;kcal\nfeast;1 000;1.200,0\nTotal;1 000;1.200,0", 120),
        ("name,serving (oz),calories\nbar,2,１８９", 333.33),
        ('name,serving,kcal\nfeast,"1,000 g","1,200"', 120),
    ],
)
def test_figures_are_kept_per_100_g(text, calories):
    (entry,) = read_list(text.encode(), "list").foods.entries
    assert entry.calories_kcal == calories


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("date,weight\n2026-08-18,80", "no_header"),
        ("name,kcal", "no_rows"),
        ("name,kcal\nbar,200", "no_basis"),
        ("name,serving_g,kcal\nbar,50,-5", "not_a_number"),
        ("name,serving_g,kcal\nbar,50,", "no_calories"),
        ("name,serving_g,kcal\nbar,50,1,200", "too_many_cells"),
        ("name,serving_g,kcal,calories\nbar,50,200,210", "two_columns"),
    ],
)
def test_a_list_that_cannot_be_used_names_the_cause(text, cause):
    with pytest.raises(BadList, match=cause) as refusal:
        read_list(text.encode(), "list")
    assert refusal.value.describe("ko") != refusal.value.describe("en")


def test_an_imported_food_is_logged_under_the_name_that_people_use(tmp_path):
    (item,) = read_meal("우엉김밥 한 줄", pantry_of(OFFICIAL, tmp_path), "ko").items
    assert (item.name, item.grams, item.nutrients.calories_kcal) == ("김밥 우엉", 220, 330)


@pytest.mark.parametrize("text", ["몸국 한 그릇", "토란국 한 그릇", "달빛 피자 먹었어요"])
def test_rows_that_disagree_or_have_no_single_portion_are_offered_as_choices(text, tmp_path):
    pantry = pantry_of(OFFICIAL, tmp_path)
    (item,) = read_meal(text, pantry, "ko").items
    assert item.food_id is None and item.options
    assert all(choose(item, each, pantry, "ko").food_id == each.food_id for each in item.options)


def test_the_coachs_own_list_wins_and_its_unknowns_stay_unknown(tmp_path):
    items = read_meal("2 protein bars and a banana", pantry_of(OWN, tmp_path), "en").items
    assert totals(items) == ({"calories_kcal": 518, "protein_g": 43}, False)


def test_a_damaged_list_is_reported_and_the_rest_still_works(tmp_path, caplog):
    (tmp_path / "broken.jsonl").write_text("{")
    assert pantry_of(OFFICIAL, tmp_path).search("토란")[0].name("ko") == "토란국"
    assert "broken.jsonl cannot be read" in caplog.text
