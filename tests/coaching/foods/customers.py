"""Invented customers, and a check of their plans that shares no code with the planner.

It walks the recipe files by itself, and judges each ingredient by its USDA food group and by the
lists below, never by the table's restriction tags.
"""

import csv
from datetime import date
from functools import cache
from pathlib import Path
from random import Random

TODAY = date(2026, 8, 18)
DATA = Path(__file__).parents[3] / "coaching" / "foods" / "data"

# A number is the start of a USDA food id: 05 is poultry, 10 pork, 13 and 23 beef, 15 seafood.
_PORK = "10 ham spam sausage pepperoni instant_noodles jelly"
_MEAT = f"05 07 13 17 23 {_PORK} jerky nuggets"
_SEAFOOD = "15 kimchi fish_sauce oyster_sauce"
_EGG = "egg raw_egg egg_white quail_egg mayonnaise ranch surimi bread bun instant_noodles"
_MILK = "010 01103 01116 01121 0128 whey bread bun breadcrumbs naan ranch instant_noodles"
_WHEAT = "18 pasta flour gluten couscous wheat_noodles soba instant_noodles soy_sauce granola"
_NUTS = "almonds walnuts cashews pistachios mixed_nuts almond_milk almond_butter granola chestnut"
_CRUSTACEAN = "shrimp crab kimchi surimi"
_SHELLFISH = "clam oyster oyster_sauce"
_SOY = "tofu soft_tofu fried_tofu tempeh natto edamame soybeans soy_milk sweet_soy_milk soy_protein"
RULED_OUT = {
    "egg": _EGG,
    "milk": _MILK,
    "lactose": _MILK,
    "peanut": "peanuts peanut_butter mixed_nuts granola",
    "tree_nut": _NUTS,
    "soy": f"{_SOY} soy_sauce doenjang soy_sprouts mayonnaise",
    "wheat": _WHEAT,
    "gluten": f"{_WHEAT} barley oats",
    "shrimp": "shrimp kimchi",
    "crustacean": _CRUSTACEAN,
    "shellfish": _SHELLFISH,
    "fish": "150 1510 1511 1512 1523 kimchi fish_sauce",
    "mackerel": "mackerel",
    "sesame": "sesame sesame_oil hummus",
    "tomato": "tomato cherry_tomato tomato_sauce ketchup salsa baked_beans",
    "chicken": "05006 0506 0509 0510 nuggets",
    "beef": "13 23 jerky",
    "pork": _PORK,
    "mushroom": "mushroom",
    "cucumber": "cucumber",
    "eggplant": "eggplant",
    "halal": f"{_PORK} beer wine spirits sake",
    "kosher": f"{_PORK} {_CRUSTACEAN} {_SHELLFISH} squid octopus eel",
    "vegan": f"{_MEAT} {_SEAFOOD} {_EGG} {_MILK} honey",
    "vegetarian": f"{_MEAT} {_SEAFOOD}",
    "pescatarian": _MEAT,
    "pungent_vegetables": "garlic onion green_onion chive kimchi tomato_sauce hummus",
}
KITCHENS = {
    "가스레인지, 전자레인지, 냉장고를 써요": {"stove", "microwave"},
    "인덕션이랑 에어프라이어가 있어요": {"stove", "air_fryer"},
    "Full kitchen with an oven": {"stove", "microwave", "oven"},
    "기숙사라 전자레인지만 있어요": {"microwave"},
    "Only a microwave": {"microwave"},
    "주방이 없어서 다 사 먹어요": set(),
}
_ALLERGIES = "egg milk peanut tree_nut soy wheat shrimp crustacean shellfish fish mackerel sesame"
_DIETS = {"": 10, "vegan": 3, "halal": 3, "vegetarian": 1, "pescatarian": 1, "kosher": 1}
_FIELDS = ("allergies", "intolerances", "religious_ethical_exclusions", "disliked_foods")
_BUDGETS = {"낮음": {"low"}, "보통": {"low", "middle"}, "높음": {"low", "middle", "high"}}


def listed(*items):
    return {"status": "provided" if items else "none", "items": list(items)}


def customer(**answers):
    return {
        "date_of_birth": "1990-01-15",
        "equation_sex_basis": "male",
        "height_cm": "180",
        "weight_kg": "80",
        "activity_category": "moderate",
        "goal_type": "maintain",
        "meal_count": 3,
        "budget_band": "보통",
        "cooking_access": next(iter(KITCHENS)),
        **dict.fromkeys(_FIELDS, listed()),
        **answers,
    }


def seeded_customer(seed):
    random = Random(seed)

    def pick(weights):
        return random.choices(list(weights), list(weights.values()))[0]

    sex = random.choice(["male", "female"])
    height = random.randint(162, 190) if sex == "male" else random.randint(150, 176)
    allergies = [*_ALLERGIES.split(), "tomato", "chicken", "beef"]
    return customer(
        date_of_birth=f"{random.randint(1958, 2005)}-03-02",
        equation_sex_basis=sex,
        height_cm=str(height),
        weight_kg=str(round(random.uniform(19.5, 34) * (height / 100) ** 2)),
        activity_category=pick({"sedentary": 3, "light": 3, "moderate": 3, "very_active": 1}),
        goal_type=pick({"lose": 5, "maintain": 3, "gain": 2}),
        meal_count=pick({1: 1, 2: 8, 3: 30, 4: 6, 5: 3, 6: 2}),
        budget_band=pick({"낮음": 3, "보통": 5, "높음": 2}),
        cooking_access=pick(dict(zip(KITCHENS, (6, 3, 4, 3, 2, 1), strict=True))),
        allergies=listed(*random.sample(allergies, pick({0: 4, 1: 3, 2: 2, 3: 1}))),
        intolerances=listed(*pick({"": 16, "lactose": 3, "gluten": 1}).split()),
        religious_ethical_exclusions=listed(*pick(_DIETS | {"pungent_vegetables": 1}).split()),
        disliked_foods=listed(*pick({"": 7, "mushroom": 1, "cucumber": 1, "eggplant": 1}).split()),
    )


def breaches(stored_plan, profile):
    """Everything in a plan, as it is stored, that the profile rules out."""
    ruled_out = {
        mark: item
        for field in _FIELDS
        for item in profile[field]["items"]
        for mark in RULED_OUT[item].split()
    }
    owned = KITCHENS[profile["cooking_access"]]
    for meal in (meal for day in stored_plan["rotation"] for meal in day):
        served = [serving[0] for serving in meal["servings"]]
        parts = [part for id in served for part in _ingredients(id)]
        for part in parts:
            yield from (f"{ruled_out[m]}: {part['id']}" for m in ruled_out if _is(part, m))
            if part["budget"] not in _BUDGETS[profile["budget_band"]]:
                yield f"budget: {part['id']}"
        for id in served:
            needs = set(_rows()[id]["kitchen"].split("|")) - {"none", "bought"}
            with_restaurant_soup = id == "rice" and _rows()[served[0]]["kitchen"] == "bought"
            if needs and not needs & owned and not with_restaurant_soup:
                yield f"kitchen: {id}"
        meat, milk = (any(_is(p, m) for p in parts for m in of.split()) for of in (_MEAT, _MILK))
        if meat and milk and "kosher" in profile["religious_ethical_exclusions"]["items"]:
            yield f"kosher: {served}"


def _is(ingredient, mark):
    return ingredient["usda"].startswith(mark) if mark.isdigit() else ingredient["id"] == mark


def _ingredients(id):
    if "recipe" not in (row := _rows()[id]):
        return [row]
    return [part for line in row["recipe"].split("+") for part in _ingredients(line.split()[0])]


@cache
def _rows():
    files = (DATA / "ingredients.csv", DATA / "dishes.csv")
    return {r["id"]: r for f in files for r in csv.DictReader(f.read_text("utf-8").splitlines())}
