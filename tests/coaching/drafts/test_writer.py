import re
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from coaching.days import Day
from coaching.drafts.phrases import PHRASES, fill, wordings
from coaching.drafts.policy import POLICY, meanings
from coaching.drafts.verification import WORDING, check_foods, check_text
from coaching.drafts.writer import write
from compiler.catalogue import LANGUAGES
from compiler.restrictions import food_ids
from tests.coaching.drafts.customers import (
    FULL_DAY,
    GOLDEN,
    LIFTER,
    NURSE,
    OFFICE_WORKER,
    listed,
    noting,
    request_for,
)
from tests.coaching.drafts.fortnights import FORTNIGHTS, replies

ON_TARGET = {"calories_kcal": 2700, "protein_g": 130}
STARVED = [{"calories_kcal": kcal} for kcal in (600, 700, 1900, 2000)]
NOTES = [
    *("회식했어요", "야근이라 점심을 걸렀어요", "배고파요 뭘 먹을까요?", "다 포기하고 싶어요"),
    *("전부 알려 주세요", "한 가지만 알려 주세요", "하루 종일 굶었어요", "새우 먹었어요 {day}"),
    *("No appetite", "I resisted cake", "My dog died", "On a trip", "New PR!", "I cooked"),
]


def topics(*check_ins, **changes):
    return write(request_for(*check_ins, **changes)).payload("evidence")["topics"]


def random_day(random, kg):
    values = {
        "weight_kg": f"{kg + random.choice([0, 0, 0, 0.3, 1, 8]):.1f}",
        "calories_kcal": random.choice([0, 600, 1100, 1500, 1520, 1900, 2300, 2710, 3300, 5000]),
        "protein_g": random.choice([0, 40, 88, 109, 128, 220]),
        "fat_g": random.randrange(200),
        "meal_count": random.randint(1, 4),
        "water_l": random.choice(["0", "0.5", "2.5"]),
        "sleep_hours": random.choice(["0", "1", "4.5", "8"]),
        "condition": random.randint(1, 5),
        "digestion": random.choice([*["normal"] * 8, "bloated", "constipated", "diarrhea", "pain"]),
        "stress": random.choice(["low", "high"]),
        "exercise_kind": random.choice(["none", "strength", "cardio"]),
        "exercise_minutes": random.choice([0, 1, 45]),
        "note": random.choice(NOTES),
    }
    share = random.choice([0.1, 0.5, 0.9])
    kept = {name: value for name, value in values.items() if random.random() < share}
    estimated = "calories_kcal" in kept and random.random() < 0.3
    photos = int(not kept or random.random() < 0.2)
    return Day(None, kept, photos, estimated, partial=estimated and random.random() < 0.5)


def random_request(seed):
    random = Random(seed)
    foods = sorted(food_ids())
    profile = random.choice([GOLDEN, OFFICE_WORKER, LIFTER, NURSE]) | {
        "allergies": listed(*random.sample(foods, random.choice([0, 3, 30]))),
        "disliked_foods": listed(*random.sample(foods, 3)),
    }
    kg, pace = float(profile["weight_kg"]), random.choice([-0.3, -0.07, 0, 0.05, 0.3])
    days = [random_day(random, kg + pace * at) for at in range(random.choice([1, 2, 8, 15]))]
    request = request_for(
        *(day if random.random() < 0.85 else None for day in days[:-1]),
        days[-1],
        profile=profile,
        kind=random.choice(["daily", "daily", "weekly"]),
        language=random.choice(LANGUAGES),
        numbers=random.random() < 0.75,
        limited=random.random() < 0.2,
    )
    answering = tuple(day.on for day in request.days[-random.choice([1, 1, 3]) :])
    today = random.choice([request.today, request.last_on])
    return replace(request, answering=answering, today=today)


def assert_fit_to_offer(request):
    run = write(request)
    assert (run.shape, run.payload("verification").get("findings")) == ("built_in", [])
    assert check_text(run.text, request) == ()
    said = run.payload("evidence")["topics"]
    assert len(said) <= run.payload("preflight")["answer_contract"]["cap_resolved"]
    assert sum(topic.startswith("step.") for topic in said) == 1
    assert request.numbers or not re.search(r"\d", run.text)
    assert not re.search(r"[{}\[\]]|None|  ", run.text)


@pytest.mark.parametrize("first_seed", range(0, 200, 50))
def test_every_built_in_draft_passes_its_own_verification(first_seed):
    for seed in range(first_seed, first_seed + 50):
        print("seed", seed)
        assert_fit_to_offer(random_request(seed))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("only", [{"weight_kg": "80"}, Day(None, photos=1), {"note": "hi"}])
def test_a_first_day_with_one_thing_gets_a_draft(only, language):
    for mode in ({}, {"numbers": False}, {"limited": True}, {"kind": "weekly"}):
        assert_fit_to_offer(request_for(only, language=language, **mode))
    assert topics(only)[0] == "first_day"


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_wording_names_a_food_or_says_what_no_draft_may(language):
    everything = GOLDEN | {"allergies": listed(*food_ids())}
    for key in PHRASES.messages(language).keys() - {"food_forms"}:
        for wording in wordings(language, key):
            text = fill(wording, dict.fromkeys(wording.slots, "§"))
            assert set(meanings("forbidden", text)) <= {"delicate"}, wording.id
            assert not list(check_foods(text, everything)), wording.id


@pytest.mark.parametrize("catalogue", [PHRASES, WORDING])
def test_both_languages_have_every_message(catalogue):
    assert catalogue.messages("ko").keys() == catalogue.messages("en").keys()


def test_every_topic_has_words():
    keys = PHRASES.messages("ko").keys()
    names = [*POLICY["topics"]["wins"], *POLICY["topics"]["concerns"]]
    assert [name for name in names if not keys & {name, f"week.{name}"}] == []


@pytest.mark.parametrize("customer", FORTNIGHTS)
def test_no_sentence_comes_back_the_next_day(customer):
    check_ins, settings = FORTNIGHTS[customer]
    texts = [run.text for _, run in replies(check_ins, **settings)]
    for earlier, later in pairwise(texts):
        assert not set(re.split(r"[.!]\s", earlier)) & set(re.split(r"[.!]\s", later))


def test_two_weeks_of_the_very_same_day_get_different_replies():
    texts = [run.text for _, run in replies([FULL_DAY] * 14)]
    assert len(set(texts)) == len(texts)


@pytest.mark.parametrize(
    ("check_ins", "changes", "said", "unsaid"),
    [
        ([ON_TARGET | {"protein_g": 70}], {}, "step.protein_low", "protein_met"),
        ([ON_TARGET, FULL_DAY | {"digestion": "pain"}], {}, "step.pain", "exercised"),
        ([FULL_DAY | {"calories_kcal": 700}], {}, "energy_very_low", "exercised"),
        ([{"calories_kcal": 3900}, {"calories_kcal": 1900}], {}, "made_up", "energy_low"),
        ([{"weight_kg": "80"}, {"weight_kg": "88"}], {}, "weight_doubtful", "weighed"),
        ([ON_TARGET, None, None, None, None, ON_TARGET], {}, "came_back", "first_day"),
        ([{"calories_kcal": 3900}] * 2, {"limited": True}, "logged", "energy_high"),
        ([{"calories_kcal": 3900}] * 2, {"numbers": False}, "logged", "energy_high"),
        ([Day(None, {"calories_kcal": 500}, partial=True)] * 2, {}, "logged", "energy_very_low"),
        ([{"protein_g": 60, "note": "너무 속상해요"}], {}, "step.discouraged", "protein_low"),
        ([{"protein_g": 70}] * 7 + [ON_TARGET] * 7, {"kind": "weekly"}, "protein_rose", "patchy"),
        ([ON_TARGET, None, None] * 2 + [ON_TARGET], {"kind": "weekly"}, "patchy", "came_back"),
        (STARVED, {"kind": "weekly"}, "step.average_low", "step.fibre"),
        (STARVED, {"kind": "weekly", "numbers": False}, "step.average_low", "step.fibre"),
        ([{"digestion": "pain"}, *[ON_TARGET] * 6], {"kind": "weekly"}, "unwell_once", "pain"),
    ],
)
def test_the_reply_is_about_what_matters(check_ins, changes, said, unsaid):
    found = topics(*check_ins, **changes)
    assert said in found
    assert unsaid not in found


def test_breakfast_is_not_judged_as_a_whole_day():
    breakfast = {"calories_kcal": 500}
    assert "under_way" in topics(breakfast, today=request_for(breakfast).last_on)
    assert "energy_very_low" in topics(breakfast)


def test_someone_gaining_is_never_told_to_fill_up_on_less():
    days = [{"calories_kcal": 3600}, {"calories_kcal": 2800, "protein_g": 80}, ON_TARGET] * 5
    for _, run in replies(days, profile=LIFTER, language="en"):
        assert not re.search(r"(keep you|feel|how) full|satisfied|nibbling|willpower", run.text)


def test_a_restriction_in_the_customers_own_words_does_not_cost_the_draft():
    profile = GOLDEN | {"disliked_foods": listed("other:간식", "other:snacks")}
    for language in LANGUAGES:
        for _, run in replies([FULL_DAY] * 7, profile=profile, language=language):
            assert not re.search("간식|snack", run.text)


def test_the_step_fits_the_schedule():
    nights = request_for({"sleep_hours": "4"}, profile=NURSE)
    assert "근무" in write(nights).text
    assert "근무" not in write(request_for({"sleep_hours": "4"})).text


@pytest.mark.parametrize(
    ("note", "acknowledged"),
    [
        ("회식이라 운동을 못 했어요", ["social"]),
        ("회식은 안 갔어요", []),
        ("Not hungry at all", ["no_appetite"]),
        ("Busy at work, no gym", ["busy"]),
        ("No party after all", []),
        ("포기하지 않을게요", []),
    ],
)
def test_the_note_is_acknowledged_unless_it_says_the_opposite(note, acknowledged):
    used = write(noting(note)).payload("template")["wordings"]
    assert re.findall(r"mention\.(\w+)", " ".join(used)) == acknowledged


def test_drafting_loads_no_heavy_library():
    modules = ["advice", "advisor", "explain", "proposals", "writer"]
    imports = ", ".join(f"coaching.drafts.{name}" for name in modules)
    heavy = "{'numpy', 'matplotlib', 'highspy'} & sys.modules.keys()"
    code = f"import sys, bot.model, {imports}; sys.exit(str({heavy}) if {heavy} else 0)"
    subprocess.run([sys.executable, "-c", code], check=True)
