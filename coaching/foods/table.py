"""The built-in table. Ingredients carry USDA figures; a dish is computed from its recipe."""

import csv
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from coaching.foods.food import BUDGETS, DATA, Food, Nutrients, add_up

Row = dict[str, str]


@cache
def built_in() -> dict[str, Food]:
    foods = {row["id"]: _ingredient(row) for row in rows("ingredients")}
    recipes = {row["id"]: row for row in rows("dishes")}

    def resolved(id: str) -> Food:
        if id not in foods:
            foods[id] = _dish(recipes[id], resolved)
        return foods[id]

    return {id: resolved(id) for id in [*foods, *recipes]}


def rows(name: str) -> list[Row]:
    return list(csv.DictReader((DATA / f"{name}.csv").read_text("utf-8").splitlines()))


def read_portions(listed: str) -> dict[str, float]:
    pairs = (portion.split("=") for portion in listed.split())
    return {unit: float(grams) for unit, grams in pairs}


def parts(food: Food) -> Iterator[Food]:
    """The food, and everything that goes into it."""
    yield food
    for part, _ in food.recipe:
        yield from parts(part)


def groceries(food: Food, grams: float) -> Iterator[tuple[Food, float]]:
    """What to buy for this much of a food."""
    if food.bought:
        yield food, grams
        return
    for part, part_grams in food.recipe:
        yield from groceries(part, part_grams * grams / food.usual_grams)


def _ingredient(row: Row) -> Food:
    figures = (float(row[name]) for name in ("kcal", "carbs_g", "protein_g", "fat_g"))
    return Food(
        **_described(row),
        per_100g=Nutrients(*figures),
        tags=frozenset(row["tags"].split()),
        budget=BUDGETS.index(row["budget"]),
    )


def _dish(row: Row, find: Callable[[str], Food]) -> Food:
    lines = (line.split() for line in row["recipe"].split("+"))
    recipe = tuple((find(id), float(grams)) for id, grams in lines)
    described = _described(row)
    # A recipe lists no water: what cooking adds or drives off is in the weight of the portion.
    served_grams = next(iter(described["portions"].values()))
    whole = Nutrients(**add_up(part.nutrients(grams) for part, grams in recipe))
    tags = (tag for part, _ in recipe for tag in part.tags or ())
    return Food(
        **described,
        per_100g=whole.times(100 / served_grams),
        tags=frozenset((*tags, *row["may_contain"].split())),
        budget=max(part.budget for part, _ in recipe),
        bought=row["kitchen"] == "bought",
        recipe=recipe,
    )


def _described(row: Row) -> dict[str, Any]:
    return {
        "id": row["id"],
        "group": row["group"],
        "ko": tuple(row["ko"].split("|")),
        "en": tuple(row["en"].split("|")),
        "portions": read_portions(row["portions"]),
        "kitchen": frozenset(row["kitchen"].split("|")) - {"none", "bought"},
    }
