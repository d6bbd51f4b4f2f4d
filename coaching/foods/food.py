"""A food, and the nutrients in an amount of it."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from compiler.catalogue import Catalogue, Language
from compiler.digests import Json

DATA = files("coaching.foods") / "data"
WORDING = Catalogue("coaching", "foods")
BUDGETS = ("low", "middle", "high")


class Nutrients(NamedTuple):
    """None is unknown, which is not zero."""

    calories_kcal: float | None = None
    carbs_g: float | None = None
    protein_g: float | None = None
    fat_g: float | None = None

    def times(self, factor: float) -> "Nutrients":
        return Nutrients(*(None if value is None else round(value * factor, 2) for value in self))


def add_up(amounts: Iterable[Nutrients]) -> dict[str, float]:
    """The sum of what is known."""
    listed = list(amounts)
    return {name: sum(getattr(each, name) or 0 for each in listed) for name in Nutrients._fields}


@dataclass(frozen=True, slots=True, eq=False)
class Food:
    id: str
    ko: tuple[str, ...]  # its name first, then what else people call it
    en: tuple[str, ...]
    per_100g: Nutrients
    portions: dict[str, float]  # grams by unit; the first is the usual portion
    group: str = ""
    tags: frozenset[str] | None = None  # None: nobody knows what is in it
    budget: int = 0  # an index into BUDGETS
    kitchen: frozenset[str] = frozenset()  # any one of these appliances will do
    bought: bool = True  # sold as it is, so a shopping list does not take it apart
    recipe: tuple[tuple["Food", float], ...] = field(default=(), repr=False)  # one usual portion

    def name(self, language: Language) -> str:
        return (self.ko if language == "ko" else self.en)[0]

    @property
    def usual_unit(self) -> str:
        return next(iter(self.portions))

    @property
    def usual_grams(self) -> float:
        return self.portions[self.usual_unit]

    def nutrients(self, grams: float) -> Nutrients:
        return self.per_100g.times(grams / 100)


@cache
def data(name: str) -> Json:
    return tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))
