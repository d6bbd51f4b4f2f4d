import json
import pickle
from dataclasses import replace

import pytest

from coaching.drafts.runs import Run
from coaching.foods.plan import PlannedMeal, Serving, servable, servings
from coaching.foods.plans import NoPlan, Plan, make_plan, plan_run, shopping_list, swap
from coaching.foods.schedule import settings
from coaching.targets import compute_targets
from compiler.restrictions import conflicts
from tests.coaching.foods.customers import TODAY, breaches, customer, listed, seeded_customer

PROFILE = customer(allergies=listed("shrimp"))
TARGETS = compute_targets(PROFILE, TODAY)


@pytest.fixture(scope="module")
def week():
    return make_plan(PROFILE, TARGETS, days=7, seed=1)


def assert_sound(plan, profile, targets):
    assert list(breaches(plan.to_json(), profile)) == []
    for day in plan.days:
        served = servings(day)
        calories = sum(each.nutrients.calories_kcal for each in served)
        protein = sum(each.nutrients.protein_g for each in served)
        assert calories == pytest.approx(targets.calories_kcal, rel=0.05)
        assert protein == pytest.approx(targets.protein_g, rel=0.1)
        assert sum(meal.slot != "snack" for meal in day) == profile["meal_count"]
        for each in served:
            allowed = servable(each.food)
            assert each.amount >= allowed.least and each.amount % allowed.step == 0


def with_first_meal(plan, *served):
    first = (PlannedMeal("breakfast", served), *plan.rotation[0][1:])
    return replace(plan, rotation=(first, *plan.rotation[1:]))


@pytest.mark.parametrize("seed", range(24))
def test_a_plan_meets_the_targets_and_every_restriction(seed):
    profile = seeded_customer(seed)
    targets = compute_targets(profile, TODAY)
    plan = make_plan(profile, targets, days=1, seed=seed)
    assert_sound(plan, profile, targets)
    for language in ("ko", "en"):
        assert plan_run(plan, profile, targets, language, salt="s").text
        assert conflicts(shopping_list(plan, language), profile, dislikes=True) == ()


def test_both_checks_catch_a_restricted_ingredient_inside_a_dish(week):
    spoiled = with_first_meal(week, Serving("kimchi_stew", "stew", 1, "bowl"))
    assert list(breaches(spoiled.to_json(), PROFILE)) == ["shrimp: kimchi"]
    run = plan_run(spoiled, PROFILE, TARGETS, "ko", salt="s")
    assert (run.shape, run.text) == ("failed", None)


def test_a_week_varies_and_is_the_same_for_the_same_seed(week):
    assert_sound(week, PROFILE, TARGETS)
    mains = [m.servings[0].food_id for d in week.days for m in d if m.slot in ("lunch", "dinner")]
    assert len(set(mains)) >= 11
    assert make_plan(PROFILE, TARGETS, days=1, seed=1).days == week.days[:1]
    assert Plan.from_json(json.loads(json.dumps(week.to_json()))) == week


def test_a_swap_changes_one_dish_and_does_not_bring_the_last_one_back(week):
    plans = [week]
    for _ in range(3):
        plans.append(swap(plans[-1], PROFILE, TARGETS, 2, 1))
    assert len({plan.days[2][1].servings[0].food_id for plan in plans}) == 4
    changed = plans[-1]
    assert_sound(changed, PROFILE, TARGETS)
    assert changed.days[:2] + changed.days[3:] == week.days[:2] + week.days[3:]
    for meal in (0, 2):
        before, after = (plan.days[2][meal].servings for plan in (week, changed))
        assert [each.food_id for each in before] == [each.food_id for each in after]


def test_a_swap_refuses_a_plan_that_no_longer_suits_the_customer(week):
    with pytest.raises(NoPlan, match="swap"):
        swap(week, PROFILE | {"religious_ethical_exclusions": listed("vegan")}, TARGETS, 0, 0)


def test_a_plan_is_a_traced_and_verified_draft(week):
    run = Run.from_json(plan_run(week, PROFILE, TARGETS, "ko", salt="s").to_json())
    assert (run.shape, run.routine) == ("built_in", False)
    results = {t["figure"]: t["steps"][-1]["result"] for t in run.payload("evidence")["traces"]}
    assert f"7일차 · 약 {int(results['day_7_calories_kcal']):,}kcal" in run.text
    assert "kcal" not in plan_run(week, PROFILE, TARGETS, "ko", salt="s", numbers=False).text
    assert plan_run(week, PROFILE, TARGETS, "ko", salt="s", held=True).shape == "refused"


def test_a_week_of_eight_meals_a_day_fits_one_message():
    profile = customer(meal_count=8, cooking_access="Full kitchen with an oven")
    targets = compute_targets(profile, TODAY)
    plan = make_plan(profile, targets, days=7, seed=0)
    assert_sound(plan, profile, targets)
    text = plan_run(plan, profile, targets, "en", salt="s").text
    assert len(plan.days) == 7 and len(text) <= 3000
    assert f"Day 1·{len(plan.rotation) + 1}" in text


def test_the_shopping_list_adds_up_what_the_dishes_are_made_of():
    meal = PlannedMeal("lunch", (Serving("pan_chicken", "korean_main", 120, "gram"),))
    lines = shopping_list(Plan(((meal,),), length=3, seed=0), "ko").split("\n\n")
    assert lines[1:3] == ["단백질 재료: 닭가슴살 450g", "집에 있는지 볼 것: 식용유"]


def test_an_impossible_plan_names_the_constraint():
    profile = customer(
        religious_ethical_exclusions=listed("vegan"), allergies=listed("legume", "wheat")
    )
    with pytest.raises(NoPlan) as refusal:
        make_plan(profile, TARGETS, days=1, seed=0)
    assert "제외 음식" in pickle.loads(pickle.dumps(refusal.value)).describe("ko")


def test_impossible_targets_are_not_blamed_on_a_restriction():
    targets = replace(TARGETS, calories_kcal=1000, protein_g=220)
    with pytest.raises(NoPlan) as refusal:
        make_plan(PROFILE, targets, days=1, seed=0)
    assert refusal.value.describe("en").startswith("1,000 kcal with 220 g of protein")


def test_one_meal_a_day_keeps_to_ordinary_portions_and_gets_snacks():
    profile = customer(meal_count=1)
    targets = compute_targets(profile, TODAY)
    plan = make_plan(profile, targets, days=1, seed=0)
    assert_sound(plan, profile, targets)
    assert all(each.amount <= servable(each.food).most for each in servings(plan.days[0]))
    assert "Snack 2: " in plan_run(plan, profile, targets, "en", salt="s").text
    with pytest.raises(NoPlan) as refusal:
        make_plan(profile, replace(targets, calories_kcal=5000), days=1, seed=0)
    assert "meal count of 1" in refusal.value.describe("en")


@pytest.mark.parametrize(
    ("schedule", "meant"),
    [
        ("아침은 바빠서 간단히 먹고 점심은 사 먹어요", {"breakfast": "quick", "lunch": "out"}),
        ("점심, 저녁 모두 외식", {"lunch": "out", "dinner": "out"}),
        ("Lunch at the canteen and no time for breakfast", {"lunch": "out", "breakfast": "quick"}),
        ("점심은 12시, 목요일은 야근이 잦아요", {}),
        ("저녁 외식은 안 해요", {}),
        ("dinner out on Fridays", {}),
        ("I work at a restaurant in the mornings", {}),
    ],
)
def test_a_schedule_counts_only_where_it_is_plain(schedule, meant):
    assert settings(schedule) == meant


@pytest.mark.parametrize("allergies", [(), ("shrimp",)])
def test_a_lunch_away_from_home_is_bought_or_taken_along(allergies):
    profile = customer(schedule_constraints="점심은 구내식당", allergies=listed(*allergies))
    plan = make_plan(profile, TARGETS, days=3, seed=0)
    assert_sound(plan, profile, TARGETS)
    pools = {day[1].servings[0].pool for day in plan.days}
    bought = {"restaurant", "restaurant_soup"}
    assert pools <= bought | {"main_salad", "sandwich"}
    assert pools.isdisjoint(bought) == bool(allergies)
