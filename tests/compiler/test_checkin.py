from datetime import date

import pytest

from compiler.checkin import CHECKIN_FIELDS, read_checkin, read_item

TODAY = date(2026, 8, 18)


def read(text, language="ko", recent=()):
    return read_checkin(text, language=language, today=TODAY, recent_weights=recent)


def test_the_items_are_in_the_golden_order(golden):
    assert list(CHECKIN_FIELDS) == [*golden["checkin"], "note"]


@pytest.mark.parametrize(
    ("text", "language", "day"),
    [
        ("어제 71.2kg 1900kcal", "ko", 17),
        ("그저께 71.2kg", "ko", 16),
        ("8월 15일 71.2kg", "ko", 15),
        ("어제 회식해서 71.2kg", "ko", 18),
        ("어제는 72였는데 오늘 71.2kg", "ko", 18),
        ("yesterday: 71.2 kg", "en", 17),
        ("71.2 kg, down from yesterday", "en", 18),
        ("14/8 71.2 kg", "en", 14),
    ],
)
def test_a_checkin_is_filed_under_the_day_it_names(text, language, day):
    checkin = read(text, language)
    assert (checkin.day, checkin.values["weight_kg"]) == (date(2026, 8, day), "71.2")


def test_figures_for_a_day_out_of_reach_are_filed_nowhere():
    checkin = read("9월 3일 71.2kg")
    assert [issue.field for issue in checkin.issues] == ["day"]
    assert checkin.values == {"note": "9월 3일 71.2kg"}


def test_a_jump_in_weight_is_doubted_and_the_rest_is_kept():
    checkin = read("87kg 2000kcal", recent=["78", "78.4"])
    (issue,) = checkin.issues
    assert (issue.reason, issue.confirmable) == ("weight_jump", True)
    assert (checkin.values, checkin.doubted) == ({"calories_kcal": 2000}, {"weight_kg": "87"})
    assert read("79.5kg", recent=["78"]).issues == ()


@pytest.mark.parametrize(
    "text",
    [
        "점심 김치찌개 한 그릇",
        "닭가슴살 200g",
        "우유 200ml",
        "내일 30분 걸을게요",
        "3끼 먹어도 되나요?",
        "75kg까지 빼고 싶어요",
        "단백질 120g은 너무 많아요",
        "남편은 85kg이에요",
        "70kg까지 정말 많이 빼고 싶어요",
        "1800kcal 단백질 120g 먹으면 살 빠지나요?",
    ],
)
def test_chat_and_meals_by_name_are_only_a_note(text):
    checkin = read(text)
    assert (checkin.values, checkin.issues) == ({"note": text}, ())


def test_what_is_said_beside_the_figures_becomes_the_note():
    assert read("체중 80.3kg, 3100kcal. 저녁에 회식했어요").values["note"] == "저녁에 회식했어요"
    assert read("80.2kg 2200kcal 탄220 좀 피곤했어요").values["note"] == "좀 피곤했어요"
    assert read("80.2kg 200g 닭가슴살").values["note"] == "200g 닭가슴살"
    assert read("80.2kg 김밥").values["note"] == "김밥"
    assert "note" not in read("체중 80.3kg, 물 2L").values
    assert "note" not in read("어제 78이었어요").values


@pytest.mark.parametrize("remark", ["야식은 뭐가 좋아요?", "오늘은 길게 적어 볼게요."])
def test_figures_survive_a_question_or_a_plan_that_follows_them(remark):
    values = read(f"80.2kg 2700kcal 지75 {remark}").values
    assert values == {"weight_kg": "80.2", "calories_kcal": 2700, "fat_g": 75, "note": remark}


@pytest.mark.parametrize("gap", ["\n", " "])
@pytest.mark.parametrize("remark", ["긴 하루였어요. ", "긴 하루 ", "🦐", "1번 "])
def test_a_long_checkin_keeps_the_figures_at_its_start_and_all_its_words(gap, remark):
    values = read(f"80.2kg 2700kcal 탄380{gap}{remark * 1000}끝").values
    note = values.pop("note")
    assert values == {"weight_kg": "80.2", "calories_kcal": 2700, "carbs_g": 380}
    assert note.endswith("끝")
    assert note.count(remark.strip()) == 1000


@pytest.mark.parametrize(
    ("field", "text", "values"),
    [
        ("sleep_hours", "일곱 시간 반", {"sleep_hours": "7.5"}),
        ("water_l", "1500", {"water_l": "1.5"}),
        ("exercise_kind", "안 했어요", {"exercise_kind": "none", "exercise_minutes": 0}),
        ("condition", "8", {}),
        ("digestion", "좋지 않아요", {}),
    ],
)
def test_a_wizard_step_reads_one_item_or_asks(field, text, values):
    item = read_item(field, text, language="ko")
    assert (item.values, bool(item.issues)) == (values, not values)


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("아침 500kcal 점심 김밥 450kcal", {}),
        ("치킨 1500칼로리", {}),
        ("dinner pizza 1400 kcal", {}),
        ("70kg 간식 300kcal 저녁 900kcal", {"weight_kg": "70"}),
        ("아침 500kcal 점심 900kcal 총 1400kcal", {"calories_kcal": 1400}),
        ("저녁 굶고 1300kcal", {"calories_kcal": 1300}),
        ("간식 포함 1800kcal", {"calories_kcal": 1800}),
    ],
)
def test_calories_given_meal_by_meal_are_not_the_days(text, figures):
    checkin = read(text)
    assert {item: value for item, value in checkin.values.items() if item != "note"} == figures
    assert checkin.issues == ()
