"""Whether a food may be offered to a customer, and what stands in the way if not."""

import re
from collections.abc import Iterable, Iterator

from coaching.foods.food import Food, data
from coaching.foods.kitchen import appliances
from coaching.foods.table import parts
from compiler.knowledge import all_covered
from compiler.restrictions import RESTRICTING_FIELDS, Profile, breaks, conflicts

# The answers that narrow the choice of food, most serious first.
CONSTRAINTS = (
    *RESTRICTING_FIELDS,
    "disliked_foods",
    "dietary_preferences",
    "cooking_access",
    "budget_band",
)

_BANDS = ("낮음", "보통", "높음")
_DIETS = frozenset({"vegan", "vegetarian", "pescatarian", "halal", "kosher"})


def fits(food: Food, profile: Profile) -> bool:
    return (
        _affordable(food, profile)
        and _can_be_made(food, profile)
        and _allowed(food, profile)
        and not _against_preferred_diet(food, profile)
        and not _has_disliked_taste(food, profile)
        and not (profile.get("pregnancy_breastfeeding") and "raw" in (food.tags or ()))
    )


def go_together(foods: Iterable[Food], profile: Profile) -> bool:
    """A kosher meal holds meat or milk, never both."""
    if "kosher" not in answered(profile, "religious_ethical_exclusions"):
        return True
    tags = {tag for food in foods for tag in food.tags or ()}
    return "milk" not in tags or tags.isdisjoint(all_covered(["meat"]))


def answered(profile: Profile, field: str) -> list[str]:
    return list((profile.get(field) or {}).get("items", ()))


def _affordable(food: Food, profile: Profile) -> bool:
    return food.budget <= _BANDS.index(profile.get("budget_band") or _BANDS[-1])


def _can_be_made(food: Food, profile: Profile) -> bool:
    owned = appliances(profile.get("cooking_access") or "")
    return not food.kitchen or not food.kitchen.isdisjoint(owned)


def _allowed(food: Food, profile: Profile) -> bool:
    if food.tags is None:
        if any(answered(profile, field) for field in RESTRICTING_FIELDS):
            return False
    elif breaks(food.tags, profile) or not go_together([food], profile):
        return False
    # Names catch what tags cannot: dislikes, and an allergy in the customer's own words.
    return not conflicts(", ".join(_names(food, profile)), profile, dislikes=True)


def _against_preferred_diet(food: Food, profile: Profile) -> bool:
    diets = _DIETS.intersection(answered(profile, "dietary_preferences"))
    as_exclusions = {"religious_ethical_exclusions": {"items": sorted(diets)}}
    return bool(diets) and not _allowed(food, as_exclusions)


def _names(food: Food, profile: Profile) -> Iterator[str]:
    fields = (*RESTRICTING_FIELDS, "disliked_foods")
    own_words = any(":" in item for field in fields for item in answered(profile, field))
    for part in parts(food):
        yield from (*part.ko, *part.en) if own_words else (part.ko[0], part.en[0])


def _has_disliked_taste(food: Food, profile: Profile) -> bool:
    words = " ".join(answered(profile, "disliked_foods") + answered(profile, "intolerances"))
    tastes = data("menus")["tastes"].items()
    return any(tag in (food.tags or ()) and re.search(said, words) for tag, said in tastes)
