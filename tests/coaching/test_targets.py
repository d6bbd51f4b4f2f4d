import json
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coaching.pack import CannotCompute, figure, load_pack
from coaching.targets import FLOORS, Targets, compute_targets, describe_targets
from compiler.digests import canonical_json
from tests.coaching.people import GOLDEN, TODAY

LOSING = GOLDEN | {"goal_type": "lose"}
GAINING = GOLDEN | {"goal_type": "gain"}


def four(targets):
    return targets.calories_kcal, targets.protein_g, targets.carbs_g, targets.fat_g


def by(weeks, kg):
    return {"target_weight_kg": kg, "target_date": str(TODAY + timedelta(weeks=weeks))}


def test_the_golden_profile():
    targets = compute_targets(GOLDEN, TODAY)
    assert (targets.resting_kcal, targets.expenditure_kcal) == (1750, 2710)
    assert four(targets) == (2710, 128, 381, 75)
    assert targets.per_meal == {"calories_kcal": 903, "protein_g": 43, "carbs_g": 127, "fat_g": 25}
    assert describe_targets(targets, "ko").startswith("하루 2,710kcal · 탄수화물 381g")
    assert describe_targets(targets, "en").endswith("(1,750 kcal at rest)")


def test_targets_survive_storage():
    targets = compute_targets(GOLDEN, TODAY, overrides={"calories_kcal": 1400})
    assert Targets.from_json(json.loads(canonical_json(targets.to_json()))) == targets


@pytest.mark.parametrize(
    ("profile", "options", "calories"),
    [
        (LOSING, {}, 2270),
        (LOSING | by(20, "75"), {}, 2430),
        (LOSING | by(2, "70"), {}, 2030),  # a quarter of expenditure, however near the date
        (LOSING | by(-1, "75"), {}, 2270),
        (LOSING | by(10, None), {}, 2270),
        (LOSING, {"limited": True}, 2710),
        (LOSING | by(10, "75"), {"weight_kg": "75"}, 2640),
        (LOSING, {"weight_kg": "59.9"}, 2400),  # a BMI of 18.5
        (GAINING, {}, 2930),
        (GAINING, {"limited": True}, 2930),
        (GAINING | by(2, "90"), {}, 3150),
        (GAINING | by(10, "80"), {}, 2710),
    ],
)
def test_the_goal_sets_a_safe_pace(profile, options, calories):
    assert compute_targets(profile, TODAY, **options).calories_kcal == calories


def test_an_undisclosed_basis_takes_the_midpoint_and_the_higher_floor():
    targets = compute_targets(GOLDEN | {"equation_sex_basis": "undisclosed"}, TODAY)
    assert (targets.resting_kcal, targets.floor_kcal) == (1667, 1500)


def test_age_turns_on_the_birthday():
    assert compute_targets(GOLDEN, date(2026, 1, 14)).resting_kcal == 1755
    assert compute_targets(GOLDEN, date(2026, 1, 15)).resting_kcal == 1750


@pytest.mark.parametrize(
    ("overrides", "expected", "below_floor"),
    [
        ({"calories_kcal": 2200}, (2200, 128, 285, 61), ()),
        ({"protein_g": 160}, (2710, 160, 349, 75), ()),
        ({"carbs_g": 300}, (2710, 128, 300, 111), ()),
        ({"carbs_g": 200, "fat_g": 60}, (1852, 128, 200, 60), ()),
        ({"calories_kcal": 2200, "carbs_g": 220, "fat_g": 80}, (2200, 150, 220, 80), ()),
        ({"protein_g": 150, "carbs_g": 220, "fat_g": 80}, (2200, 150, 220, 80), ()),
        ({"calories_kcal": 1000}, (1000, 88, 72, 40), ("calories_kcal",)),
        ({"protein_g": 50}, (2710, 50, 459, 75), ("protein_g",)),
        ({"carbs_g": 520}, (2710, 128, 520, 13), ("fat_g",)),
        ({"carbs_g": 100, "fat_g": 40}, (1272, 128, 100, 40), ("calories_kcal",)),
    ],
)
def test_the_other_targets_adapt_to_the_coachs_own(overrides, expected, below_floor):
    targets = compute_targets(GOLDEN, TODAY, overrides=overrides)
    assert (four(targets), targets.below_floor) == (expected, below_floor)


@pytest.mark.parametrize(
    ("overrides", "reason"),
    [
        ({"calories_kcal": 1500, "protein_g": 400}, "no_room"),
        ({"calories_kcal": 1500, "protein_g": 150, "carbs_g": 220, "fat_g": 80}, "does_not_add_up"),
        ({"calories_kcal": 0}, "out_of_range"),
        ({"calories_kcal": 22000}, "out_of_range"),
        ({"fat_g": -1}, "out_of_range"),
        ({"sugar_g": 10}, "out_of_range"),
    ],
)
def test_impossible_figures_are_refused(overrides, reason):
    with pytest.raises(CannotCompute) as refusal:
        compute_targets(GOLDEN, TODAY, overrides=overrides)
    assert refusal.value.reason == reason


def test_an_incomplete_profile_is_refused():
    with pytest.raises(CannotCompute, match="equation_sex_basis"):
        compute_targets({"date_of_birth": "1990-01-15"}, TODAY)


PROFILES = st.fixed_dictionaries(
    {
        "date_of_birth": st.dates(date(1930, 1, 1), date(2007, 1, 1)).map(str),
        "equation_sex_basis": st.sampled_from(["male", "female", "undisclosed"]),
        "height_cm": st.integers(100, 250).map(str),
        "weight_kg": st.integers(25, 350).map(str),
        "activity_category": st.sampled_from(["sedentary", "moderate", "extra_active"]),
        "goal_type": st.sampled_from(["lose", "maintain", "gain"]),
        "target_weight_kg": st.none() | st.integers(35, 200).map(str),
        "target_date": st.none() | st.dates(TODAY, date(2028, 1, 1)).map(str),
        "meal_count": st.integers(1, 8),
    }
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(PROFILES, st.booleans())
def test_anyones_targets_are_safe_and_resolve_to_rules(profile, limited):
    targets = compute_targets(profile, TODAY, limited=limited)
    calories, protein, carbs, fat = four(targets)
    lowest = targets.expenditure_kcal if limited else 0.75 * targets.expenditure_kcal - 5
    assert calories >= max(targets.floor_kcal, lowest)
    assert min(protein, carbs, fat) > 0
    assert abs(4 * protein + 4 * carbs + 9 * fat - calories) <= 2

    traced = {trace["figure"]: int(trace["steps"][-1]["result"]) for trace in targets.traces}
    assert all(traced[name] == getattr(targets, name) for name in FLOORS)
    for trace in targets.traces:
        earlier = {}
        for step in trace["steps"]:
            rule_id = step["rule"].removeprefix("kkini-1:")
            assert figure(rule_id, **step["inputs"]).trace["steps"] == [step]
            assert all(earlier.get(name, value) == value for name, value in step["inputs"].items())
            earlier[load_pack().rule(rule_id).gives] = step["result"]
