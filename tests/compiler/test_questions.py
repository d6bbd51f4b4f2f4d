import json
from dataclasses import FrozenInstanceError, replace
from datetime import date
from importlib.resources import files

import pytest

from compiler import replies, wording
from compiler.catalogue import LANGUAGES
from compiler.checkin import CHECKIN_FIELDS, read_checkin, read_item
from compiler.fields import FIELD_NAMES, SENSITIVE_FIELDS
from compiler.questions import Delivery, Question, Unrenderable, render
from compiler.reasons import Ask, Hold, Review
from compiler.reconcile import Issue, check_answer, reconcile

HEIGHT = Issue.about("height_cm", Ask.AMBIGUOUS)


def test_a_delivery_carries_the_rendered_text_unchanged():
    question = render(HEIGHT, "ko")
    sent = Delivery(question)
    assert "키를" in question.text
    assert (sent.text, sent.field, sent.reason) == (question.text, "height_cm", "ambiguous")
    assert sent.source == "compiler"


def test_no_question_can_be_given_words_of_its_own():
    with pytest.raises(TypeError):
        Question(HEIGHT, "ko", text="")
    with pytest.raises(FrozenInstanceError):
        render(HEIGHT, "ko").text = ""
    with pytest.raises(TypeError):
        Delivery("키와 체중을 알려 주세요")


@pytest.mark.parametrize(
    "issue",
    [
        None,
        (HEIGHT, HEIGHT),
        replace(HEIGHT, field=""),
        replace(HEIGHT, field="height_cm,weight_kg"),
        replace(HEIGHT, field="blood_type"),
        replace(HEIGHT, reason="a model's hunch"),
        *(replace(HEIGHT, field=field) for field in SENSITIVE_FIELDS),
    ],
)
def test_an_empty_many_slot_or_ungrounded_question_cannot_be_built(issue):
    with pytest.raises(Unrenderable):
        render(issue, "ko")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_reason_has_words(language):
    for reason in Ask:
        assert render(Issue.about("height_cm", reason), language).text
    for reason in (*Ask, *Hold, *Review):
        assert wording.describe_reason(reason, language)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_button_and_example_compiles(context, language):
    context = replace(context, language=language)
    for field in FIELD_NAMES:
        assert wording.prompt(field, language)
        buttons = wording.choices(field, language)
        checked = [check_answer(field, {field: text}, context) for text in buttons]
        assert all(not c.issue and (c.understood or c.holds) for c in checked), field
        assert len({repr(c) for c in checked}) == len(buttons), field
        if field not in SENSITIVE_FIELDS:
            example = check_answer(field, {field: wording.example(field, language)}, context)
            assert example.understood and not example.issue, field
    for field in CHECKIN_FIELDS:
        assert wording.prompt(field, language, checkin=True)
        texts = (*wording.choices(field, language, True), wording.example(field, language, True))
        for text in texts:
            assert not read_item(field, text, language=language).issues, text


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_demos_samples_compile_cleanly(context, language):
    samples = json.loads((files("kkini.demo") / "samples.json").read_text("utf-8"))[language]
    verdict = reconcile(samples["profile"], replace(context, language=language))
    assert verdict.issues == verdict.holds == verdict.reviews == verdict.missing == ()
    for field, text in samples["checkin"].items():
        assert field in read_item(field, text, language=language).values
    for text in samples["days"]:
        day = read_checkin(text, language=language, today=date(2026, 8, 25), recent_weights=["80"])
        assert not day.issues and {"weight_kg", "calories_kcal"} <= day.values.keys()


def test_values_are_echoed_in_natural_words():
    allergies = {"status": "provided", "items": ["shrimp", "other:람부탄"]}
    assert wording.describe("allergies", allergies, "ko") == "새우, 람부탄"
    assert wording.describe("date_of_birth", "1990-01-15", "en") == "15 January 1990"
    assert wording.describe("budget_band", "낮음", "en") == "low"
    values = {"calories_kcal": 2200, "exercise_kind": "none", "exercise_minutes": 0, "note": "x"}
    assert wording.describe_checkin(values, "ko") == "열량 2,200kcal · 운동 안 함"


@pytest.mark.parametrize(
    ("field", "text", "is_question"),
    [
        ("height_cm", "이건 왜 물어보세요?", True),
        ("meal_count", "3끼 먹어야 하나요?", True),
        ("cooking_access", "what do you mean?", True),
        ("medications", "비타민도 약인가요?", True),
        ("height_cm", "175?", False),
        ("height_cm", "175요 근데 왜 물어보세요?", False),
        ("allergies", "새우도 포함되나요?", False),
        ("conditions", "고혈압도 해당되나요?", False),
    ],
)
def test_a_question_is_passed_on_unless_it_also_answers(field, text, is_question):
    assert replies.is_own_question(field, text) is is_question


@pytest.mark.parametrize(
    ("combine", "field", "previous", "text", "value"),
    [
        (replies.amend, "allergies", "땅콩이요", "아 그리고 새우도요", ["peanut", "shrimp"]),
        (replies.amend, "allergies", "없어요", "아 새우요", ["shrimp"]),
        (replies.amend, "height_cm", "175", "아니 176이요", "176"),
        (replies.amend, "height_cm", "175", "176", None),
        (replies.clarify, "height_cm", "170~175", "172", "172"),
        (replies.clarify, "date_of_birth", "93년생이요", "3월 4일", "1993-03-04"),
        (replies.clarify, "date_of_birth", "음력 75년 3월 8일", "75년 4월 19일", "1975-04-19"),
        (replies.clarify, "weight_kg", "180", "lbs", "81.6"),
        (replies.clarify, "allergies", "땅콩이요. 또 뭐였는지 몰라요", "게", ["peanut", "crab"]),
        (replies.clarify, "allergies", "네", "없어요", []),
    ],
)
def test_a_later_message_adds_to_or_replaces_the_answer(
    context, combine, field, previous, text, value
):
    read = check_answer(field, {field: combine(field, previous, text)}, context).value
    assert (read["items"] if isinstance(read, dict) else read) == value
