"""Works out which figure of a check-in is which item."""

import re
from bisect import bisect
from collections.abc import Sequence

from compiler.quantities import CUES, Quantity, is_range, quantities
from compiler.readers.body import WEIGHT_KG, is_weight_change
from compiler.readers.items import ITEMS, fits, is_aim, is_total
from compiler.readers.labels import (
    LONGEST_WORKOUT,
    Label,
    best_label,
    follows,
    is_likely,
    labels_in,
    leads,
)
from compiler.vocabulary import Cues

# What a number with no unit and no label can only be.
BARE_WEIGHT, BARE_CALORIES = (35, 200), (800, 6000)
LARGEST_MEAL_KCAL = 1200

_CUES = Cues("checkin", "cues")
_TIMED = ("sleep_hours", "exercise_minutes")
_MACROS = {
    letter: item
    for letters, item in (("탄c", "carbs_g"), ("단p", "protein_g"), ("지f", "fat_g"))
    for letter in letters
}


def assign(words: str, activities: Sequence[Label]) -> dict[str, list[Quantity]]:
    """The candidates for each item. An item with none is one that must be asked about."""
    found = quantities(words)
    items = _items_of(found, labels_in(words, found, activities), words)
    candidates: dict[str, list[Quantity]] = {}
    for index, quantity in enumerate(found):
        if items.get(index) in ITEMS:
            candidates.setdefault(items[index], []).append(quantity)
        elif items and index not in items and _is_lone_duration(quantity):
            is_short = quantity.exact < LONGEST_WORKOUT
            candidates.setdefault("exercise_minutes" if is_short else "sleep_hours", [])
    return candidates


def _items_of(found: list[Quantity], labels: list[Label], words: str) -> dict[int, str]:
    """The item of each figure that has one, by its index. A label serves one figure."""
    items = _macro_row(words, found)
    unused = set(labels)
    for index, quantity in enumerate(found):
        if index in items:
            continue
        at = bisect(labels, quantity.start, key=lambda label: label.start)
        before = [label for label in labels[:at][-1:] if label in unused]
        last = found[index - 1] if index else None
        beside = [label for label in before if leads(label, quantity, last, words)]
        after = [label for label in labels[at : at + 1] if follows(label, quantity, words)]
        beside += [label for label in after if not _has_better(label, found[index : index + 2])]
        if label := best_label(beside, quantity) or _distant_label(before, quantity):
            items[index] = label.item
            unused.discard(label)
        elif item := _like_the_last(quantity, last, items.get(index - 1)) or _by_form(quantity):
            items[index] = item
    for index in reversed(range(1, len(found))):  # the first half of 1800~2200kcal
        first, second = found[index - 1 : index + 1]
        if index in items and first.unit is None and _are_rivals(first, second):
            items[index - 1] = items[index]
    return items


def _has_better(label: Label, pair: list[Quantity]) -> bool:
    """In 52.3 물 1.7L the label goes with the figure that has its unit."""
    if len(pair) < 2 or pair[0].unit or not pair[1].unit or label.item not in ITEMS:
        return False
    return pair[1].start - label.end <= 2 and fits(label.item, pair[1])


def _macro_row(words: str, found: Sequence[Quantity]) -> dict[int, str]:
    """탄단지 180/120/55."""
    if not (heading := _CUES.macros.search(words)):
        return {}
    initials = re.sub(r"arbs?|rotein|at", "", heading[0])
    names = [_MACROS[letter] for letter in initials if letter in _MACROS]
    row = [at for at, quantity in enumerate(found) if quantity.start >= heading.end()][:3]
    if len(row) != len(names) or any(found[at].unit not in ("g", None) for at in row):
        return {}
    return dict(zip(row, names, strict=True))


def _distant_label(before: list[Label], quantity: Quantity) -> Label | None:
    """A duration that stands alone belongs to the last thing named: "slept badly, 5 hrs"."""
    timed = [label for label in before if label.item in _TIMED and is_likely(label.item, quantity)]
    return timed[0] if timed and _is_lone_duration(quantity) else None


def _like_the_last(quantity: Quantity, last: Quantity | None, item: str | None) -> str | None:
    if item == "sleep_hours" and quantity.unit == "score":
        return "sleep_quality"
    if last is None or item not in ITEMS or not fits(item, quantity):
        return None
    replaces_it = quantity.unit and (is_total(quantity) or is_aim(last))
    return item if replaces_it or _are_rivals(last, quantity) else None


def _by_form(quantity: Quantity) -> str | None:
    if quantity.kind == "kg":
        is_small = quantity.value < WEIGHT_KG[0]
        is_something_else = is_small and (is_weight_change(quantity) or quantity.lead.strip())
        return None if is_something_else or _CUES.lift.search(quantity.before) else "weight_kg"
    if quantity.kind == "kcal":
        is_one_meal = _CUES.one_meal.search(quantity.lead) and not is_total(quantity)
        return None if is_one_meal and quantity.value <= LARGEST_MEAL_KCAL else "calories_kcal"
    if quantity.kind == "meal":
        return "meal_count"
    if quantity.kind == "litre" and _CUES.alone_before.search(quantity.lead):
        return "water_l"
    return _bare(quantity) if quantity.unit is None else None


def _bare(quantity: Quantity) -> str | None:
    if BARE_WEIGHT[0] <= quantity.number <= BARE_WEIGHT[1]:
        # Nothing else in a day is written like 62.1.
        return "weight_kg" if quantity.number % 1 or _stands_alone(quantity) else None
    is_calories = BARE_CALORIES[0] <= quantity.number <= BARE_CALORIES[1]
    return "calories_kcal" if is_calories and _stands_alone(quantity) else None


def _stands_alone(quantity: Quantity) -> bool:
    return bool(
        _CUES.alone_before.search(quantity.lead) and _CUES.alone_after.match(quantity.after)
    )


def _is_lone_duration(quantity: Quantity) -> bool:
    return quantity.kind == "minute" and _stands_alone(quantity)


def _are_rivals(first: Quantity, second: Quantity) -> bool:
    """Two figures for one item, as a range or a correction. 70 / 1900 is a list of two items."""
    gap = first.after.strip()
    if len(gap) < 14 and CUES.correction.search(gap):
        return True
    is_alike = second.number * 6 < first.number * 10 < second.number * 16
    return gap != "/" and (is_alike or gap not in ("-", "and")) and is_range(first, second)
