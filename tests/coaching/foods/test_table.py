from collections import Counter

import pytest

from coaching.foods.amounts import grams_in
from coaching.foods.fit import fits
from coaching.foods.food import WORDING, data
from coaching.foods.imported import Entry
from coaching.foods.kitchen import appliances
from coaching.foods.names import key
from coaching.foods.plan import servable
from coaching.foods.suggest import suggest
from coaching.foods.table import built_in, rows
from compiler.restrictions import conflicts, food_ids
from tests.coaching.foods.customers import customer, listed

FOODS = built_in()


def test_a_dish_gets_its_figures_and_allergens_from_its_recipe():
    assert FOODS["fried_egg"].nutrients(48).calories_kcal == pytest.approx(71.5 + 22.1, abs=0.1)
    assert {"pork", "soy", "shrimp"} <= FOODS["kimchi_stew"].tags


def test_every_ingredient_cites_usda_and_its_figures_add_up():
    for row in rows("ingredients"):
        kcal, carbs, protein, fat = FOODS[row["id"]].per_100g
        assert len(row["usda"]) == 5 and min(kcal, carbs, protein, fat) >= 0
        if "alcohol" not in row["tags"] and row["group"] != "seasoning":
            assert 4 * (carbs + protein) + 9 * fat == pytest.approx(kcal, rel=0.2, abs=12), row


def test_the_data_files_agree_with_each_other():
    assert len(FOODS) == len(rows("ingredients")) + len(rows("dishes"))
    names = Counter(name for food in FOODS.values() for name in set(map(key, food.ko + food.en)))
    assert [name for name, count in names.items() if count > 1] == []
    assert {name for names in data("own_portions") for name in map(key, names.split("|"))} <= {
        *names
    }
    tags = {tag for food in FOODS.values() for tag in food.tags}
    assert tags - food_ids() == set(data("menus")["tastes"]) | {"gluten"} - food_ids()
    for pool in data("menus")["pools"].values():
        assert all(grams_in(FOODS[id], servable(FOODS[id]).unit) for id in pool["foods"].split())
    units = {unit for food in FOODS.values() for unit in food.portions} | {
        *data("amounts")["units"]
    }
    for language in ("ko", "en"):
        assert {f"unit.{unit}" for unit in units} <= WORDING.messages(language).keys()


@pytest.mark.parametrize(
    ("description", "owned"),
    [
        (
            "가스레인지, 전자레인지, 냉장고를 사용할 수 있고 기본 조리가 가능합니다.",
            "stove microwave",
        ),
        ("기숙사라 전자레인지만 있어요", "microwave"),
        ("가스레인지는 없고 전자레인지랑 에어프라이어 있어요", "microwave air_fryer"),
        ("요리는 못 해요, 다 사 먹어요", ""),
        ("No stove, just a microwave", "microwave"),
        ("Microwave oven only", "microwave"),
        ("I don't have a kitchen", ""),
        ("Full kitchen", "stove microwave"),
    ],
)
def test_a_kitchen_is_read_from_its_description(description, owned):
    assert appliances(description) == set(owned.split())


@pytest.mark.parametrize(
    ("food", "answers"),
    [
        ("jeyuk", {"disliked_foods": listed("other:매운 음식")}),
        ("jjimdak", {"allergies": listed("other:당면")}),
        ("pan_chicken", {"dietary_preferences": listed("vegetarian")}),
        ("poke", {"pregnancy_breastfeeding": True}),
        ("grilled_salmon", {"budget_band": "낮음"}),
    ],
)
def test_a_food_does_not_fit_someone_who_rules_it_out(food, answers):
    rich = customer(budget_band="높음")
    assert fits(FOODS[food], rich) and not fits(FOODS[food], rich | answers)


@pytest.mark.parametrize("language", ["ko", "en"])
def test_the_fixed_words_of_a_plan_name_no_food(language):
    fixed = WORDING.messages(language)
    words = [
        text for key, text in fixed.items() if key.startswith(("plan", "shop", "slot", "unit"))
    ]
    assert conflicts("\n".join(words), customer(allergies=listed(*food_ids()))) == ()


def test_an_imported_food_never_fits_someone_with_an_allergy():
    food = Entry("수제 그래놀라", "", 40, 450, None, None, None).food()
    assert fits(food, customer()) and not fits(food, customer(allergies=listed("kiwi")))


@pytest.mark.parametrize("need", list(data("suggestions")))
def test_there_is_something_to_suggest_to_a_vegan_with_a_soy_allergy(need):
    profile = customer(religious_ethical_exclusions=listed("vegan"), allergies=listed("soy"))
    names = suggest(profile, need, "ko", seed=0, count=20)
    assert names and not conflicts(", ".join(names), profile)
