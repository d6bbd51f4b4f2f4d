"""Tells the calories of one meal or dish from those of the day."""

import re
from collections.abc import Sequence

from compiler.quantities import CUES, Quantity
from compiler.readers.items import is_total
from compiler.restrictions import named_foods
from compiler.vocabulary import Cues

SMALLEST_DAY_KCAL = 800

_CUES = Cues("checkin", "cues")
_PORTIONS = ("other", "g", "cup", "ml")  # may stand between a meal's name and its calories
_LAST_WORD = re.compile(r"[^\W\d]+(?=[ :(=-]*$)")


def is_of_one_meal(found: Sequence[Quantity], index: int) -> bool:
    """아침 500kcal, 점심 김밥 1줄 450kcal, 치킨 1500칼로리."""
    energy = found[index]
    if is_total(energy):
        return False
    if _CUES.meal_after.match(energy.after):
        return True
    before = energy.before
    for earlier in reversed(found[max(index - 4, 0) : index]):
        if earlier.unit not in _PORTIONS and (earlier.unit or earlier.number > 10):
            break
        before = f"{earlier.before}0{before}"
    if energy.value >= SMALLEST_DAY_KCAL:
        before = CUES.boundary.split(before.replace("(", " "))[-1]
    if _CUES.meal_name.search(before):
        return not _CUES.not_that_meal.search(before.removeprefix("오늘").removeprefix("today"))
    word = _LAST_WORD.search(energy.before)
    return bool(word and any(word[0].endswith(food.text) for food in named_foods(word[0])))
