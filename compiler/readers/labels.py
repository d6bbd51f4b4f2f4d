"""The words in a check-in that say what the figure beside them is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from compiler.quantities import CUES, Quantity
from compiler.readers.body import WEIGHT_KG, is_weight_change
from compiler.readers.items import ITEMS, fits
from compiler.vocabulary import Cues, patterns

FOREIGN = "foreign"  # a measure that is no item: body fat, calories burned
PASTIME = "pastime"  # a shift, a snack or a coffee, which may have a duration or a size
LARGEST_MEAL_KCAL = 1200
REST = "rest"  # "no exercise", which may have a 0 beside it
LONGEST_WORKOUT, SHORTEST_NIGHT = 240, 120  # minutes, where a duration could be either

_CUES = Cues("checkin", "cues")
# How many letters may stand between a label and its figure. English takes twice as many.
_REACH, _SHORT_REACH = 14, 6


@dataclass(frozen=True)
class Label:
    item: str
    start: int
    end: int


def labels_in(words: str, found: Sequence[Quantity], activities: Sequence[Label]) -> list[Label]:
    """In order. A word that is a unit, as 칼로리 is in 1800칼로리, is no label."""
    labels = list(activities)
    spans: list[Quantity | Label] = [*found, *activities]
    taken = {at for span in spans for at in range(span.start, span.end)}
    for item, spelling in patterns("checkin", "labels").items():
        for match in spelling.finditer(words):
            if taken.isdisjoint(range(*match.span())):
                taken.update(range(*match.span()))
                labels.append(Label(item, *match.span()))
    return sorted(labels, key=lambda label: label.start)


def leads(label: Label, quantity: Quantity, last: Quantity | None, words: str) -> bool:
    # Only a distance may come between: 러닝 5km 30분.
    is_passable = label.item == "exercise_minutes" and last and last.unit in ("other", "times")
    if last and last.start > label.start and not is_passable:
        return False
    gap = words[label.end : quantity.start]
    return _is_within_reach(label, quantity, gap) and not _CUES.label_ends.search(gap)


def follows(label: Label, quantity: Quantity, words: str) -> bool:
    gap = words[quantity.end : label.start]
    is_apart = re.search(r"\d", gap) or CUES.boundary.search(gap)
    return not is_apart and _is_within_reach(label, quantity, gap)


def best_label(beside: Sequence[Label], quantity: Quantity) -> Label | None:
    """The one before the figure, unless it cannot be meant."""
    fitting = [label for label in beside if _suits(label.item, quantity)]
    likely = [label for label in fitting if is_likely(label.item, quantity)]
    # In 근무 끝 4시간 잠 the nearer word has the figure.
    likely.sort(key=lambda label: label.item == PASTIME and quantity.start - label.end > 2)
    # 잠 30분 is a nap, but 수면 27시간 is a slip to be asked about.
    unlikely = [
        label for label in fitting if quantity.unit != "minute" or label.item != "sleep_hours"
    ]
    return next(iter(likely or unlikely), None)


def stands_alone(quantity: Quantity) -> bool:
    return bool(
        _CUES.alone_before.search(quantity.lead) and _CUES.alone_after.match(quantity.after)
    )


def is_likely(item: str, quantity: Quantity) -> bool:
    if item == "exercise_minutes":
        return quantity.unit == "m" or (bool(quantity.unit) and quantity.exact <= LONGEST_WORKOUT)
    if item == "sleep_hours":
        return quantity.unit is None or quantity.exact >= SHORTEST_NIGHT
    return True


def _is_within_reach(label: Label, quantity: Quantity, gap: str) -> bool:
    # 단백질 위주로 닭가슴살 200g gives no protein.
    reach = _SHORT_REACH if quantity.unit == "g" else _REACH
    reach = _SHORT_REACH // 2 if label.item in (FOREIGN, PASTIME) else reach
    return len(gap.strip()) <= reach * (2 if gap.isascii() else 1)


def _suits(item: str, quantity: Quantity) -> bool:
    if item == "weight_kg" and quantity.number % 1 and is_weight_change(quantity):
        return False
    if item in ITEMS:
        return fits(item, quantity)
    if item == PASTIME:
        is_small = quantity.value <= (LARGEST_MEAL_KCAL if quantity.unit else WEIGHT_KG[0])
        return is_small and quantity.kind not in ("kg", "meal")
    if item == REST:
        return quantity.unit is None and quantity.number < WEIGHT_KG[0]
    return quantity.unit != "meal" if item == FOREIGN else quantity.unit is None
