"""A meal plan and its shopping list, as the customer reads them."""

from collections import Counter
from math import ceil

from coaching.foods.amounts import grams_in
from coaching.foods.fit import answered
from coaching.foods.food import WORDING, Food
from coaching.foods.plan import Plan, PlannedDay, Serving, servable, servings
from coaching.foods.portions import number_text, portion_text
from coaching.foods.table import groceries
from coaching.pack import Figure, figure
from coaching.targets import Targets
from compiler.catalogue import Language
from compiler.restrictions import RESTRICTING_FIELDS, Profile

_AISLES = {
    "grain": ("grain",),
    "protein": ("meat", "seafood", "egg_dairy", "beans"),
    "vegetable": ("vegetable", "side"),
    "fruit": ("fruit", "nuts", "drink", "sweet"),
    "ready": ("soup", "main", "rice", "noodle", "bread"),
    "seasoning": ("seasoning",),
}
_A_PINCH = 25  # grams in the whole plan; less than this comes out of the cupboard


def day_figures(day: PlannedDay, number: int) -> dict[str, Figure]:
    return {
        name: figure(
            "sum",
            f"day_{number}_{name}",
            values=[getattr(s.nutrients, name) for s in servings(day)],
        )
        for name in ("calories_kcal", "protein_g")
    }


def plan_text(
    plan: Plan, profile: Profile, targets: Targets, language: Language, numbers: bool = True
) -> str:
    title = "plan.title.days" if plan.length > 1 else "plan.title.day"
    opening = [WORDING.text(language, title, days=plan.length)]
    if numbers:
        opening.append(WORDING.text(language, "plan.targets", **vars(targets)))
    notes = ["plan.one_meal"] * (targets.meal_count == 1) + ["plan.weights"]
    if any(answered(profile, field) for field in RESTRICTING_FIELDS):
        notes.append("plan.labels")
    if {"halal", "kosher"}.intersection(answered(profile, "religious_ethical_exclusions")):
        notes.append("plan.certified")
    days = (_day_text(plan, at, language, numbers) for at in range(len(plan.rotation)))
    closing = " ".join(WORDING.text(language, note) for note in notes)
    return "\n\n".join([" ".join(opening), *days, closing])


def meal_labels(day: PlannedDay, language: Language) -> list[str]:
    """With one or two meals a day, nobody has said which is left out."""
    named = sum(meal.slot != "snack" for meal in day) >= 3
    snacks = sum(meal.slot == "snack" for meal in day)

    def label(number: int, slot: str) -> str:
        if slot == "snack" and snacks > 1:  # snacks come last
            return WORDING.text(language, "slot.nth_snack", number=number - len(day) + snacks)
        key = slot if named or slot == "snack" else "numbered"
        return WORDING.text(language, f"slot.{key}", number=number)

    return [label(number, meal.slot) for number, meal in enumerate(day, 1)]


def shopping_list(plan: Plan, language: Language) -> str:
    needed: Counter[Food] = Counter()
    for serving in (serving for day in plan.days for serving in servings(day)):
        for food, grams in groceries(serving.food, serving.grams):
            needed[food] += ceil(grams)
    aisles: dict[str, list[str]] = {aisle: [] for aisle in _AISLES}
    for food, grams in needed.most_common():
        aisle = next(aisle for aisle, groups in _AISLES.items() if food.group in groups)
        if aisle == "seasoning" or grams < _A_PINCH:
            aisles["seasoning"].append(food.name(language))
        else:
            aisles[aisle].append(_purchase(food, grams, language))
    title = "shop.title" if plan.length > 1 else "shop.title.day"
    lines = [
        f"{WORDING.text(language, f'shop.{aisle}')}: {', '.join(things)}"
        for aisle, things in aisles.items()
        if things
    ]
    heading = WORDING.text(language, title, days=plan.length)
    return "\n\n".join([heading, *lines, WORDING.text(language, "shop.cooked")])


def _purchase(food: Food, grams: int, language: Language) -> str:
    unit = servable(food).unit if food.bought and food.recipe else food.usual_unit
    by_weight = food.group == "meat" and not food.recipe
    if unit in ("piece", "pack", "can", "bowl", "gonggi", "roll") and not by_weight:
        count = ceil(grams / (grams_in(food, unit) or grams) - 0.1) or 1
        return _named(food, count, unit, language)
    step = 10 if grams < 100 else 50
    return _named(food, ceil(grams / step) * step, "gram", language)


def _day_text(plan: Plan, at: int, language: Language, numbers: bool) -> str:
    day, heading = plan.rotation[at], []
    if plan.length > 1:
        days = range(at + 1, plan.length + 1, len(plan.rotation))
        heading.append(WORDING.text(language, "plan.day", numbers="·".join(map(str, days))))
    if numbers:
        figures = {name: int(each) for name, each in day_figures(day, at + 1).items()}
        heading.append(WORDING.text(language, "plan.figures", **figures))
    meals = [
        f"{label}: {', '.join(_serving_text(serving, language) for serving in meal.servings)}"
        for label, meal in zip(meal_labels(day, language), day, strict=True)
    ]
    return "\n".join(filter(None, [" · ".join(heading), *meals]))


def _serving_text(serving: Serving, language: Language) -> str:
    allowed = servable(serving.food)
    if allowed.least == allowed.most and serving.unit != "piece":  # a side dish needs no measuring
        return serving.food.name(language)
    return _named(serving.food, serving.amount, serving.unit, language)


def _named(food: Food, count: float, unit: str, language: Language) -> str:
    key = "plan.pieces" if unit == "piece" else "plan.serving"
    portion = portion_text(count, unit, language)
    return WORDING.text(
        language, key, name=food.name(language), portion=portion, count=number_text(count)
    )
