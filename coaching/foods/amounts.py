"""How much was eaten: read from words, and turned into grams of one food."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from coaching.foods.food import Food, data

MOST_GRAMS = 3000  # of one food at one meal; more is a slip

_NUMBER = r"\d{1,2} \d/\d(?!\d)|\d/[1-9](?!\d)|\d+(?:\.\d+)?(?: ?[~-] ?\d+(?:\.\d+)?)?|\.\d+"
_AND_A_HALF = r" ?반(?![찬숙가-깋개공그마컵잔])| and (?:a )?half"
_MOST_COUNTED = 40  # a larger number with no unit is grams
_MOST_PORTIONS = 4  # with no unit, a larger count is believed only of small things
_LARGE_PIECE = 120
_A_LITTLE = 0.5
_MEAL_SIZED = 300  # grams
_MORSEL = 0.2  # of the usual portion
_ONE_ITEM = ("serving", "bowl", "plate", "piece", "pack", "cup", "us_cup", "glass", "roll")


@dataclass(frozen=True)
class Amount:
    """Nothing said is one usual portion. A size of 0 is too vague to weigh."""

    count: float | None = None
    unit: str | None = None
    grams: float | None = None
    size: float = 1

    def then(self, more: "Amount") -> "Amount":
        """Two things said of one food. "100g 2개" is 200 g, but "2개 100g" is 100 g."""
        if more.grams is not None:
            if self.unit:
                return Amount(self.count, self.unit, more.grams)
            return Amount(grams=more.grams * (self.count or 1))
        if self.grams is not None:
            return Amount(grams=self.grams * (more.count or 1))
        count = self.count if more.count is None else more.count
        if self.count and more.count and more.count < 1 and not more.unit:  # 한 그릇의 반
            count = self.count * more.count
        return Amount(count, more.unit or self.unit, size=self.size * more.size)

    def times(self, factor: float) -> "Amount":
        if self.grams is not None:
            return Amount(grams=self.grams * factor)
        return replace(self, count=(self.count or 1) * factor)


def amounts_at(text: str, start: int) -> Iterator[tuple[int, Amount]]:
    """Each way to read an amount that starts here, with where it ends."""
    for end, size in _matches("sizes", text, start):
        yield end, Amount(size=size)
    if text[start].isascii():  # "bowl of rice"
        yield from ((end, Amount(unit=unit)) for end, unit in _matches("units", text, start))
    counts = list(_matches("counts", text, start))
    if digits := _pattern(f"(?:x ?)?({_NUMBER})(?: ?x(?![a-z]))?").match(text, start):
        counts.append((digits.end(), _number(digits[1])))
    for end, count in counts:
        end, count = _with_half(text, end, count)
        if text[start:end] not in ("한", "두", "세", "네", "석", "넉", "열"):  # these need a unit
            yield end, Amount(grams=count) if count > _MOST_COUNTED else Amount(count)
        after = end + text.startswith(" ", end)
        for end, grams in _matches("grams", text, after):
            yield end, Amount(grams=count * grams)
        for end, unit in _matches("units", text, after):
            if text[start:end].replace(" ", "") == "반쪽":  # half of it, and not half a slice
                continue
            yield end, Amount(count, unit)
            end, more = _with_half(text, end, count)
            yield end, Amount(more, unit)


def weigh(food: Food, amount: Amount) -> tuple[float, str | None] | None:
    """The grams, and the unit that they were counted in. None if the amount does not fit."""
    if amount.grams is not None:
        grams, unit = amount.grams, None
        if amount.unit and (amount.count or 1) > 1 and grams <= (grams_in(food, amount.unit) or 0):
            return None  # 맥주 두 잔 200cc: in all, or each?
    elif measure := _measure(food, amount):
        unit, each = measure
        grams = each * (1 if amount.count is None else amount.count) * amount.size
    else:
        return None
    return (grams, unit) if 0 < grams <= MOST_GRAMS else None


def _measure(food: Food, amount: Amount) -> tuple[str, float] | None:
    unit = amount.unit
    if food.tags is None:  # an imported food has one weight at most, which may be a whole pizza
        counted = unit is None or unit in _ONE_ITEM
        single = food.portions.get("serving", MOST_GRAMS) <= 700
        return ("serving", food.usual_grams) if counted and single else None
    if unit is None and amount.count and food.usual_unit == "serving" and "whole" in food.portions:
        large = food.portions["whole"] > food.usual_grams
        if large and amount.count <= 1:  # "half a pizza"; but "a pizza" may have been a slice
            return ("whole", food.portions["whole"]) if amount.count < 1 else None
    if unit is None and food.usual_unit == "roll" and (amount.count or 1) <= 2:
        return "roll", food.usual_grams
    if unit is None and (amount.count or 0) >= 1:  # "3 eggs"
        unit = next((u for u in ("piece", "slice") if u in food.portions), None)
        unit = None if food.group == "drink" else unit
        many = (amount.count or 0) > _MOST_PORTIONS and food.group != "drink"
        if many and (unit is None or food.portions[unit] > _LARGE_PIECE):
            return None
    if unit is None or unit == "serving":
        unit = food.usual_unit
    grams = grams_in(food, unit)
    return (unit, grams) if grams and not _is_doubtful(food, amount, grams) else None


def _is_doubtful(food: Food, amount: Amount, each: float) -> bool:
    if amount.unit in ("can", "bottle", "pack"):
        return amount.size != 1  # a large bottle may be of any size
    if amount.size <= _A_LITTLE and amount.count is None and each >= _MEAL_SIZED:
        return True  # a little of a whole bowl may be a spoonful, or most of it
    # 김밥 1개 may be a roll or a slice of one, and nobody eats half a grape.
    if amount.count is None or amount.unit not in (None, "piece"):
        return False
    if each <= _MORSEL * food.usual_grams:
        return amount.count <= (2 if food.usual_unit == "roll" else 0.5 if amount.unit else 1)
    return amount.count < 1 and food.portions.get("whole", 0) > 3 * each  # 수박 반 개


def grams_in(food: Food, unit: str) -> float | None:
    table = data("amounts")
    unit = unit if unit in food.portions else table["same_as"].get(unit, unit)
    spoons = {"tsp": food.portions["tbsp"] / 3} if "tbsp" in food.portions else {}
    measures = table["measures"]["any"] | table["measures"].get(food.group, {})
    known: dict[str, float] = {"gram": 1} | measures | spoons | food.portions
    stand_in = table["stand_ins"].get(unit)
    if unit in known or not stand_in or food.group in stand_in.get("not_for", ()):
        return known.get(unit)
    least, most = stand_in["grams"]
    weights = (known.get(other, 0) for other in stand_in["units"].split())
    return next((grams for grams in weights if least <= grams <= most), None)


def _with_half(text: str, end: int, count: float) -> tuple[int, float]:
    half = _pattern(_AND_A_HALF).match(text, end)
    return (half.end(), count + 0.5) if half and count >= 1 else (end, count)


def _number(digits: str) -> float:
    if "/" in digits:
        whole, _, part = digits.rpartition(" ")
        return int(whole or 0) + int(part[0]) / int(part[2])
    ends = [float(end) for end in re.split("[~-]", digits)]
    return sum(ends) / len(ends)


def _matches(section: str, text: str, start: int) -> Iterator[tuple[int, Any]]:
    for one, other in data("amounts")[section].items():
        said, meant = (other, one) if section == "units" else (one, other)
        if found := _pattern(f"(?:{said.replace(' ', ' ?')})(?!(?<=[a-z])[a-z])").match(
            text, start
        ):
            yield found.end(), meant


_pattern = cache(re.compile)
