from dataclasses import replace

import pytest

from coaching.adjustment import propose
from coaching.targets import compute_targets
from compiler.digests import canonical_json
from tests.coaching.people import GOLDEN, TODAY, log, weights_of

LOSING = GOLDEN | {"goal_type": "lose"}


def proposal(profile, eats, spends, days=42, **options):
    targets = compute_targets(profile, TODAY, overrides={"calories_kcal": eats})
    intakes = [eats] * days
    return propose(profile, targets, log(weights_of(intakes, spends), intakes), **options)


@pytest.mark.parametrize(("spends", "calories"), [(2270, 2125), (3200, 2425)])
def test_the_target_moves_toward_the_need_by_a_bounded_step(spends, calories):
    adjustment = proposal(LOSING, eats=2275, spends=spends)
    assert adjustment.calories_kcal == calories
    assert abs(adjustment.expenditure_kcal - spends) < 2 * adjustment.expenditure_sd
    assert adjustment.traces[0]["steps"][-1]["result"] == str(calories)
    assert b"weekly_adjustment" in canonical_json(adjustment.to_json())


def test_it_never_goes_under_the_floor():
    assert proposal(LOSING, eats=1600, spends=1600).calories_kcal == 1500
    assert proposal(LOSING, eats=1500, spends=1500) is None


def test_a_limited_customer_is_led_out_of_a_deficit():
    assert proposal(LOSING, eats=2270, spends=2700) is None
    assert proposal(LOSING, eats=2270, spends=2700, limited=True).calories_kcal == 2420


def test_nothing_is_proposed_on_too_little_data():
    assert proposal(LOSING, eats=2270, spends=2000, days=10) is None


def test_no_cut_is_proposed_to_someone_who_is_barely_eating():
    days = log([80] * 42, [2270] * 40 + [500, 500])
    targets = compute_targets(LOSING, TODAY)
    assert propose(LOSING, targets, days[:40]).calories_kcal < targets.calories_kcal
    assert propose(LOSING, targets, days) is None


def test_no_cut_rests_on_meals_that_were_only_estimated():
    days, targets = log([80] * 42, [1700] * 42), compute_targets(LOSING, TODAY)
    assert propose(LOSING, targets, days).calories_kcal < targets.calories_kcal
    assert propose(LOSING, targets, [replace(day, estimated=True) for day in days]) is None
