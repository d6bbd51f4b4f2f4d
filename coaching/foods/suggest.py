"""Foods for a draft to suggest."""

from itertools import islice
from random import Random

from coaching.foods.fit import fits
from coaching.foods.food import data
from coaching.foods.table import built_in
from compiler.catalogue import Language
from compiler.restrictions import Profile


def suggest(
    profile: Profile, need: str, language: Language, *, seed: int, count: int = 2
) -> tuple[str, ...]:
    """`need` is protein, light, energy, fibre or gentle. There may be nothing that fits."""
    foods = [built_in()[id] for id in data("suggestions")[need].split()]
    Random(seed).shuffle(foods)
    return tuple(islice((food.name(language) for food in foods if fits(food, profile)), count))
