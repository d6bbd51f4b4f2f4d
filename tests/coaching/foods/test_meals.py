import json
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coaching.foods.meals import Meal, choose, describe_item, read_meal, scale, totals
from coaching.foods.pantry import Pantry
from tests.coaching.foods.scoring import LINES, SILENT, score

PANTRY = Pantry.load(None)


def read(text):
    return read_meal(text, PANTRY, "en" if text.isascii() else "ko")


@pytest.mark.parametrize(
    ("text", "eaten"),
    [
        ("점심 김치찌개 한 그릇이랑 밥 반 공기", {"kimchi_stew": 400, "rice": 105}),
        ("닭가슴살 200g", {"chicken_breast": 200}),
        ("2 eggs and toast", {"egg": 100, "bread": 32}),
        ("eggs, 1½ cups of rice", {"egg": 100, "rice": 255}),
        ("점심에김밥한줄이랑라면먹음", {"gimbap": 230, "ramyeon": 550}),
        ("김밥 아니고 라면", {"ramyeon": 550}),
        ("김밥아니고 라면", {"ramyeon": 550}),
        ("밥 2/3 공기 아니고 1공기", {"rice": 210}),
        ("계란 2개 아니고 다섯 개", {"egg": 250}),
        ("밥 한 공기 아니고 반 공기", {"rice": 105}),
        ("닭가슴살 200g 말고 100g", {"chicken_breast": 100}),
        ("밥 한 공기 말고 200g 고구마 먹었어요", {"sweet_potato": 200}),
        ("점심은 김밥이 아니라 라면 먹었어요", {"ramyeon": 550}),
        ("밥 대신 고구마 두개랑 닭가슴살 100g 2팩", {"sweet_potato": 300, "chicken_breast": 200}),
        ("제육볶음이랑 밥, 밥은 1/3 남겼어요", {"jeyuk": 200, "rice": 140}),
        ("김치찌개 먹고 밥은 안 먹음", {"kimchi_stew": 400}),
        ("저녁밥 한 공기에 김치", {"rice": 210, "kimchi": 40}),
        ("사과 반쪽", {"apple": 100}),
        ("half a pizza", {"pizza": 425}),
        ("두부 백이십오 그램이요", {"tofu": 125}),
        ("김치찌게 먹음", {"kimchi_stew": 400}),
        ("coffee with milk, no sugar", {"coffee": 350, "milk": 30}),
        ("남편은 치킨 먹고 저는 샐러드 먹었어요", {"green_salad": 150}),
        ("체중 71.2kg 계란 2개 🥚 물 1리터", {"egg": 100}),
        ("계란이랑 고구마 두 개씩", {"egg": 100, "sweet_potato": 300}),
        ("고구마 두 조각", {"sweet_potato": 70}),
        ("파전 두 쪽, 돈까스 한 장", {"pajeon": 82, "pork_cutlet": 200}),
        ("떡갈비 2개", {"meat_patty": 150}),
        ("동그랑땡 2개", {"meat_patty": 36}),
        ("김밥 하나", {"gimbap": 230}),
        ("milk 8 oz and 8 oz steak", {"milk": 240, "beef_steak": 226.8}),
        ("샐러드 먹었는데 저녁은 치킨 먹어도 될까요?", {"green_salad": 150}),
    ],
)
def test_foods_are_counted_in_the_amounts_that_were_said(text, eaten):
    assert {item.food_id: item.grams for item in read(text).items} == eaten


@pytest.mark.parametrize(
    "text",
    [
        "치킨 먹고 싶어요",
        "치킨 맛있겠다",
        "내일 회식이에요",
        "저녁에 배가 아파요",
        "아침 안 먹었어요",
        "혈압약 먹었어요",
        "체중은 어제랑 같아요",
        "커피 한 잔 하세요",
        "김치냉장고 정리",
        "80.2kg 2200kcal 탄220 단150 지80",
        "물 1800ml, 두끼 먹음",
        "slept 7.5 hours, water 2L, stress low",
        "Can I have pizza tonight?",
        "I had a rough day",
        "계란 2개 " * 101,
    ],
)
def test_chat_is_no_meal(text):
    assert read(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "점심에 찌개 먹었어요",
        "연어 김밥 한 줄",
        "almond croissant",
        "김치찌개 3조각",
        "밥 30공기",
        "밥 먹었어요",
        "떡볶이 셋이서 나눠 먹음",
        "라면 좀 남겼어요",
        "김밥 1개",
        "수박 반 개",
        "과자 몇 개",
        "방울토마토 한 팩",
        "맥주 두 잔 200cc",
        "치킨 시켰는데 두 조각만 먹음",
        "a burrito, only ate half",
        "bacon and egg roll",
    ],
)
def test_what_is_unclear_gets_choices_and_is_not_counted(text):
    (item,) = read(text).items
    assert 1 <= len(item.options) <= 3
    assert totals([item]) == ({}, True)
    assert choose(item, item.options[0], PANTRY, "ko").grams > 0


def test_a_food_that_is_counted_as_another_is_shown_as_both():
    (item,) = read("삼치구이 한 토막").items
    assert describe_item(item, "ko", numbers=False) == "삼치구이 → 고등어구이 1토막"
    assert "→" not in describe_item(read("고등어구이 한 토막").items[0], "ko")


def test_a_choice_keeps_the_amount_that_was_said():
    (item,) = read("chicken 150g").items
    chosen = choose(item, item.options[0], PANTRY, "en")
    assert describe_item(chosen, "en") == "grilled chicken breast, 150 g · about 248 kcal"


def test_an_unknown_food_is_kept_as_words_and_makes_the_day_partial():
    items = read("점심 밥 한 공기랑 뿌팟퐁 먹었어요").items
    assert (items[1].words, items[1].food_id) == ("뿌팟퐁", None)
    assert totals(items) == (
        {"calories_kcal": 273, "carbs_g": 60, "protein_g": 5, "fat_g": 0},
        True,
    )


def test_a_portion_can_be_corrected_and_shown_without_numbers():
    half = scale(read("밥 한 공기").items[0], 0.5)
    assert describe_item(half, "ko") == "쌀밥 반 공기 (105g) · 약 136kcal"
    assert describe_item(half, "ko", numbers=False) == "쌀밥 반 공기"
    assert totals([half])[0]["calories_kcal"] == 136


@pytest.mark.parametrize(
    ("text", "slot", "repeat", "yesterday"),
    [
        ("어제랑 같아요", None, True, False),
        ("점심은 어제랑 똑같이 먹었어요", "lunch", True, False),
        ("어제 아침이랑 같아요", "breakfast", True, False),
        ("breakfast same as yesterday", "breakfast", True, False),
        ("어제 저녁에 라면 먹었어요", "dinner", False, True),
        ("아침 사과, 점심 김밥", None, False, False),
    ],
)
def test_when_a_meal_was_eaten(text, slot, repeat, yesterday):
    meal = read(text)
    assert (meal.slot, meal.repeat, meal.yesterday) == (slot, repeat, yesterday)


_WORDS = (
    "밥 계란 피자 rice egg 0 1 2.5 1/0 3/4 999999 반 g 개 공기 cups x , ( - 랑 남김 no 뿌팟퐁 점심"
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*_WORDS.split(), " ", " "]) | st.text(max_size=2), max_size=12))
def test_any_text_gives_a_meal_that_can_be_stored_and_shown_or_none(words):
    if meal := read("".join(words)):
        assert Meal.from_json(json.loads(json.dumps(meal.to_json()))) == meal
        assert all(describe_item(item, "ko") and (item.grams or 0) <= 3000 for item in meal.items)


@pytest.mark.parametrize(
    ("batch", "right", "silent"),
    [
        (1, 271, 0),
        (2, 250, 0),
        (3, 245, 0),
        (4, 279, 1),
        (5, 280, 0),
        (6, 280, 2),
        (7, 294, 0),
        (8, 293, 0),
    ],
)
def test_the_labelled_lines_are_read_no_worse_than_before(batch, right, silent):
    counts = Counter(result[0] for result in score(LINES / f"batch-{batch}.jsonl", PANTRY))
    assert counts["right"] >= right
    assert sum(counts[verdict] for verdict in SILENT) <= silent


def test_logging_and_suggesting_load_no_heavy_library():
    script = (
        "import sys; from coaching.foods import meals, pantry, suggest;"
        "meals.read_meal('연어 김밥', pantry.Pantry.load(None), 'ko');"
        "print({'numpy', 'highspy', 'openpyxl'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
