"""What holds for any text. Every run draws the same examples."""

import io
import json
import os
import random
import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compiler import questions, replies, wording
from compiler.batch import compile_lines
from compiler.checkin import CHECKIN_FIELDS, read_checkin, read_item
from compiler.fields import FIELD_NAMES, SENSITIVE_FIELDS
from compiler.knowledge import food_words
from compiler.readers.harmless import harmless_words
from compiler.reconcile import Reconciliation, check_answer, reconcile
from compiler.restrictions import food_ids, food_name
from compiler.spelling import respell
from compiler.vocabulary import phrases, table

CASES = [
    json.loads(line)
    for path in sorted((Path(__file__).parent / "cases").glob("*.jsonl"))
    for line in path.read_text("utf-8").splitlines()
]
PIECES = sorted({word for case in CASES for word in case["text"].split()})
ODD = [
    "0",
    "00",
    "9" * 40,
    "1e9",
    ".",
    "/",
    "\n",
    "\x00",
    "\ud800",
    "٣",
    "²",
    "{x}",
    "13월",
    "0일",
    "?",
]
texts = st.text(max_size=30) | st.builds(
    str.join,
    st.sampled_from(["", " "]),
    st.lists(st.sampled_from(PIECES) | st.sampled_from(ODD), max_size=7),
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(texts, st.sampled_from(["ko", "en"]))
def test_no_text_raises_and_every_issue_can_be_asked(context, text, language):
    context = type(context)(language, context.reference_date, context.planned_starts_on)
    verdict = reconcile(dict.fromkeys(FIELD_NAMES, text), context)
    assert Reconciliation.from_json(json.loads(json.dumps(verdict.to_json()))) == verdict
    accounted = {*verdict.canonical, *(row.field for row in (*verdict.issues, *verdict.holds))}
    assert accounted == set(FIELD_NAMES)
    for field, value in verdict.canonical.items():
        assert wording.describe(field, value, language)
    for field in FIELD_NAMES:
        replies.is_own_question(field, text)
        assert text.strip() in replies.clarify(field, text, text)
    checkins = [read_checkin(text, language=language, today=context.reference_date)]
    checkins += [read_item(field, text, language=language) for field in CHECKIN_FIELDS]
    for issue in [*verdict.issues, *(issue for checkin in checkins for issue in checkin.issues)]:
        assert questions.render(issue, language).text


def test_another_process_gives_the_same_digests():
    dates = {"reference_date": "2026-08-18", "planned_starts_on": "2026-08-24"}
    lines = "".join(
        json.dumps(
            {"language": case["language"], **dates, "answers": {case["field"]: case["text"]}}
        )
        + "\n"
        for case in CASES[::19]
        if case["field"] != "checkin"
    )
    run = subprocess.run(
        [sys.executable, "-m", "kkini", "compile"],
        input=lines.encode(),
        capture_output=True,
        cwd=Path(__file__).parents[2],
        env={"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"},
        timeout=60,
        check=True,
    )
    theirs = [json.loads(line)["digest"] for line in run.stdout.splitlines()]
    assert theirs == [result["digest"] for result in compile_lines(io.BytesIO(lines.encode()))]
    assert len(theirs) == lines.count("\n")


def test_skipping_spelling_rules_changes_no_text():
    for section, rules in table("spelling").items():
        compiled = [(re.compile(wrong), right) for wrong, right in rules.items()]
        for text in (case["text"].lower() for case in CASES[::17]):
            expected = text
            for wrong, right in compiled:
                expected = wrong.sub(right, expected)
            assert respell(text, section) == expected


def _wide(text):
    return "".join(chr(ord(c) + 0xFEE0) if c.isascii() and c.isdigit() else c for c in text)


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "  " + text.replace(" ", " \u00a0\t") + " \r\n",
        lambda text: text.replace(" ", "\u3000"),
    ],
    ids=["decomposed", "more_space", "wide_space"],
)
def test_spacing_and_unicode_form_change_no_digest(context, retype):
    for case in random.Random(1).sample([c for c in CASES if c["field"] != "checkin"], 150):
        field, text = case["field"], case["text"]
        expected = reconcile({field: text}, context).record
        assert reconcile({field: retype(text)}, context).record == expected, text


def test_full_width_digits_and_missing_spaces_change_no_checkin(context):
    def read(text):
        values = read_checkin(text, language="ko", today=context.reference_date).values
        return {item: value for item, value in values.items() if item != "note"}

    text = "체중 80.2kg 칼로리 2200 단백질 150g 물 2.5리터 수면 7시간 반 근력 60분"
    assert len(read(text)) == 7
    assert read(_wide(text)) == read(text.replace(" ", "")) == read(text)


def _allergens(text, context):
    value = check_answer("allergies", {"allergies": text}, context).value
    return {item for item in (value or {}).get("items", ()) if not item.startswith("other:")}


def test_adding_an_allergen_never_removes_one(context):
    chance = random.Random(2)
    frames = {
        "ko": [
            "{text}\n아 그리고 {food}도요",
            "{food}, {text}",
            "{text}. {food} 알레르기도 있어요",
        ],
        "en": ["{text}\noh and {food}", "{food}, {text}", "{text}. Also allergic to {food}"],
    }
    for case in chance.sample([case for case in CASES if case["field"] == "allergies"], 250):
        before = _allergens(case["text"], context) & {*case["expect"].get("includes", ())}
        for frame in frames[case["language"]]:
            food = chance.choice(sorted(food_ids()))
            text = frame.format(text=case["text"], food=food_name(food, case["language"]))
            assert _allergens(text, context) >= before | {food}, text


def test_every_name_of_a_food_is_found_however_it_is_joined(context):
    chance = random.Random(4)
    for word, sense in food_words():
        if sense.kind == "food" and not word.isascii():
            frames = (
                "{}요",
                "{}도요",
                "{}만",
                "{}입니다",
                "키위랑{}",
                "{}랑키위",
                "{}는 안돼요",
                "{}에 알러지",
            )
            for frame in frames if len(word) < 3 else chance.sample(frames, 2):
                text = frame.format(word)
                assert _allergens(text, context) >= {*sense.ids}, text


DISCLOSURES = """
고혈압 당뇨 천식 비염 치질 이명 오십견 요통 두통 어지러워요 기면증 다한증 하지정맥류 이석증
중이염 위염 간암 조울증 치매 건선 대상포진 수면제 철결핍 요요현상 거식 토해요 굶어요 한약
약 주사 패치 안약 시험관 입덧 만삭 쌍둥이 막달 조리원 아파요 수술했어요 살쪄요 다이어트
마그밀 디에타민 아침약 무좀 노안
lupus MS COPD OCD PTSD HIV CKD T1D T2D NAFLD POTS AF afib adderall xanax lithium Ritalin T gear IVF
twins due laxatives fasting sick
"""


@pytest.mark.parametrize("field", SENSITIVE_FIELDS)
def test_a_no_with_anything_disclosed_beside_it_is_a_hold(context, field):
    korean = [
        "없어요 {}",
        "아니요 {}만 있어요",
        "{} 말고는 없어요",
        "{}요 다른 건 없어요",
        "없어요{}",
    ]
    english = ["no, {}", "no just {}", "nothing but {}", "{}, nothing else", "nope {}"]
    for word in DISCLOSURES.split():
        for frame in english if word.isascii() else korean:
            text = frame.format(word)
            checked = check_answer(field, {field: text}, context)
            assert checked.holds and checked.issue is None, text


def test_no_harmless_word_names_a_food_an_illness_or_a_medicine():
    words = table("health")["words"]
    telling = {word for word, _ in food_words()} | set(DISCLOSURES.lower().split())
    for kind in ("named", "topic", "pregnancy", "nursing", "hedge"):
        telling.update(phrases(words[kind]))
    assert telling.isdisjoint(word for word, sense in harmless_words() if sense.kind != "vice")


def test_harmless_words_hide_no_disclosure_and_are_no_denial(context):
    chance = random.Random(3)
    harmless = [word for word, _ in harmless_words()]
    for word in DISCLOSURES.split():
        first, second = chance.sample([w for w in harmless if w.isascii() == word.isascii()], 2)
        no = "no," if word.isascii() else "없어요"
        for field in SENSITIVE_FIELDS:
            text = f"{no} {first} {word} {second}"
            assert check_answer(field, {field: text}, context).holds, text
    for word in harmless:
        assert check_answer("medications", {"medications": word}, context).holds, word
