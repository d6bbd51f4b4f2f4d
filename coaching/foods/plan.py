"""A meal plan as it is stored. It holds ids and amounts; figures come from the built-in table."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

from coaching.foods.amounts import grams_in
from coaching.foods.food import Food, Nutrients, data
from coaching.foods.table import built_in
from compiler.digests import Json

_WEIGHED_BY = 25  # grams


class Range(NamedTuple):
    """The amounts of a food that a person can serve."""

    unit: str
    step: float
    least: float
    usual: float
    most: float


@cache
def servable(food: Food) -> Range:
    for listed, ids in data("menus")["portions"].items():
        if food.id in ids.split():
            unit, *amounts = listed.split()
            return Range(unit, *map(float, amounts))
    steps = (round(food.usual_grams * share / _WEIGHED_BY) for share in (0.6, 1, 1.6))
    return Range("gram", _WEIGHED_BY, *(count * _WEIGHED_BY for count in steps))


class Serving(NamedTuple):
    food_id: str
    pool: str
    amount: float
    unit: str

    @property
    def food(self) -> Food:
        return built_in()[self.food_id]

    @property
    def grams(self) -> float:
        return self.amount * (grams_in(self.food, self.unit) or 0)

    @property
    def nutrients(self) -> Nutrients:
        return self.food.nutrients(self.grams)


class PlannedMeal(NamedTuple):
    slot: str  # breakfast, lunch, dinner, light or snack; a snack is none of the day's meals
    servings: tuple[Serving, ...]


PlannedDay = tuple[PlannedMeal, ...]


@dataclass(frozen=True)
class Plan:
    # If a week of different days would not fit into one message, these come round again.
    rotation: tuple[PlannedDay, ...]
    length: int
    seed: int
    passed_over: tuple[str, ...] = ()  # dishes that were swapped out

    @property
    def days(self) -> tuple[PlannedDay, ...]:
        return tuple(self.rotation[day % len(self.rotation)] for day in range(self.length))

    def to_json(self) -> Json:
        rotation = [
            [{"slot": meal.slot, "servings": list(map(list, meal.servings))} for meal in day]
            for day in self.rotation
        ]
        return vars(self) | {"rotation": rotation, "passed_over": list(self.passed_over)}

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        rotation = tuple(
            tuple(PlannedMeal(m["slot"], tuple(Serving(*s) for s in m["servings"])) for m in day)
            for day in stored["rotation"]
        )
        return cls(rotation, stored["length"], stored["seed"], tuple(stored["passed_over"]))


def servings(day: PlannedDay) -> list[Serving]:
    return [serving for meal in day for serving in meal.servings]
