"""Works out which figure of a check-in is which item."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace

from compiler.quantities import CUES, Quantity, is_range, quantities
from compiler.readers.body import WEIGHT_KG, is_weight_change
from compiler.readers.doubts import is_added, is_partial, is_remark, unplaced
from compiler.readers.items import ITEMS, fits, is_aim, is_total, is_within_limits
from compiler.readers.labels import (
    LARGEST_MEAL_KCAL,
    PASTIME,
    Label,
    best_label,
    follows,
    is_likely,
    labels_in,
    leads,
    stands_alone,
)
from compiler.readers.meal_energy import is_of_one_meal
from compiler.vocabulary import Cues

# What a number with no unit and no label can only be.
BARE_WEIGHT, BARE_CALORIES = (35, 200), (800, 6000)
HIGHEST_FEVER = 42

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
    unused = labels_in(words, found, activities)
    items = _items_of(found, unused, words)
    for index, quantity in enumerate(found):
        is_bare = quantity.unit is None and quantity.number > BARE_WEIGHT[1]
        is_energy = items.get(index) == "calories_kcal" or (
            index not in items and (quantity.kind == "kcal" or is_bare)
        )
        if is_energy and is_of_one_meal(found, index):
            items[index] = PASTIME
    named: dict[str, list[Quantity]] = {}
    for index, item in sorted(items.items()):
        if item in ITEMS:
            named.setdefault(item, []).append(found[index])
    if all(is_remark(quantity) for figures in named.values() for quantity in figures):
        named, items = {}, {at: item for at, item in items.items() if item not in ITEMS}
    candidates = {item: standing(item, figures) for item, figures in named.items()}
    for item in unplaced(found, items, unused):
        # Workouts add up, so one that is left over puts the sum in doubt.
        candidates[item] = [] if item == "exercise_minutes" else candidates.get(item, [])
    return candidates


def standing(item: str, figures: Sequence[Quantity]) -> list[Quantity]:
    """Those that give the day's own figure. One part of it puts the others in doubt too."""
    own = [quantity for quantity in figures if not is_remark(quantity)]
    adds_up = item == "exercise_minutes" and len(own) > 1
    if not adds_up and any(is_added(item, quantity) for quantity in own):
        return [quantity for quantity in own if is_total(quantity)]
    whole = [quantity for quantity in own if not is_partial(item, quantity)]
    return whole if len(whole) == len(own) or item != "exercise_minutes" else []


def _items_of(found: list[Quantity], labels: list[Label], words: str) -> dict[int, str]:
    """The item of each figure that has one, by its index. Takes the labels it uses off the list."""
    items = _macro_row(words, found)
    unused = set(labels)
    taken = _taken_by_the_next(found, labels, words)
    for index, quantity in enumerate(found):
        if index in items:
            continue
        at = bisect(labels, quantity.start, key=lambda label: label.start)
        before = [label for label in labels[:at][-1:] if label in unused]
        last = found[index - 1] if index else None
        beside = [label for label in before if leads(label, quantity, last, words)]
        after = [label for label in labels[at : at + 1] if follows(label, quantity, words)]
        if after and _has_better(after[0], found[index : index + 2], taken):
            quantity = replace(quantity, after=quantity.after[: after[0].start - quantity.end])
        else:
            beside += after
        if label := best_label(beside, quantity) or _distant_label(before, quantity):
            items[index] = label.item
            unused.discard(label)
        elif _may_be_burned(quantity, labels[:at][-1:]):
            continue
        elif item := _like_the_last(quantity, last, items.get(index - 1)) or _by_form(quantity):
            items[index] = item
    for index in reversed(range(1, len(found))):  # the first half of 1800~2200kcal
        first, second = found[index - 1 : index + 1]
        if index in items and first.unit is None and _are_rivals(first, second):
            items[index - 1] = items[index]
    labels[:] = [label for label in labels if label in unused]
    return items


def _taken_by_the_next(found: list[Quantity], labels: list[Label], words: str) -> set[Label]:
    """In 70 단백질 120 the last figure has no label after it, so each label leads its figure."""
    taken: set[Label] = set()
    starts = [label.start for label in labels]
    for quantity in reversed(found):
        at = bisect(starts, quantity.start)
        after = [label for label in labels[at : at + 1] if follows(label, quantity, words)]
        if at and taken.issuperset(after):
            label = labels[at - 1]
            is_next = label.item in ITEMS and 0 <= quantity.start - label.end <= 2
            if is_next and fits(label.item, quantity) and is_within_limits(label.item, quantity):
                taken.add(label)
    return taken


def _has_better(label: Label, pair: list[Quantity], taken: set[Label]) -> bool:
    """In 52.3 물 1.7L the label goes with the figure that has its unit."""
    if len(pair) < 2 or pair[0].unit or label.item not in ITEMS:
        return False
    has_unit = bool(pair[1].unit) and pair[1].start - label.end <= 2 and fits(label.item, pair[1])
    return has_unit or label in taken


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
    replaces_it = (quantity.unit and is_total(quantity)) or is_aim(last)
    adds_to_it = item == "water_l" and _CUES.time_of_day.search(quantity.lead)
    return item if replaces_it or adds_to_it or _are_rivals(last, quantity) else None


def _by_form(quantity: Quantity) -> str | None:
    if quantity.kind == "kg":
        is_small = quantity.value < WEIGHT_KG[0]
        is_something_else = is_small and (is_weight_change(quantity) or quantity.lead.strip())
        return None if is_something_else or _CUES.lift.search(quantity.before) else "weight_kg"
    if quantity.kind == "kcal":
        return "calories_kcal" if _is_whole_day(quantity) else None
    if quantity.kind == "meal":
        return "meal_count"
    if quantity.kind == "litre" and _CUES.alone_before.search(quantity.lead):
        return "water_l"
    return _bare(quantity) if quantity.unit is None else None


def _may_be_burned(quantity: Quantity, before: list[Label]) -> bool:
    is_small = quantity.kind == "kcal" and quantity.value < BARE_CALORIES[0]
    return is_small and any(label.item == "exercise_minutes" for label in before)


def _is_whole_day(energy: Quantity) -> bool:
    """A small figure beside other words may be one dish, or what a run burned."""
    if energy.value > LARGEST_MEAL_KCAL or is_total(energy):
        return True
    if _CUES.one_meal.search(energy.lead):
        return False
    is_said_so = _CUES.all_eaten.match(energy.after) or _CUES.ate.search(energy.lead)
    is_alone = _CUES.alone_before.search(energy.lead) and not _CUES.one_meal.match(energy.after)
    return bool(energy.value >= BARE_CALORIES[0] or is_said_so or is_alone)


def _bare(quantity: Quantity) -> str | None:
    if BARE_WEIGHT[0] <= quantity.number <= BARE_WEIGHT[1]:
        # Nothing else in a day is written like 62.1.
        is_telling = quantity.number % 1 and quantity.number > HIGHEST_FEVER
        return "weight_kg" if is_telling or stands_alone(quantity) else None
    is_calories = BARE_CALORIES[0] <= quantity.number <= BARE_CALORIES[1]
    return "calories_kcal" if is_calories and stands_alone(quantity) else None


def _is_lone_duration(quantity: Quantity) -> bool:
    return quantity.kind == "minute" and stands_alone(quantity)


def _are_rivals(first: Quantity, second: Quantity) -> bool:
    """Two figures for one item, as a range or a correction. 70 / 1900 is a list of two items."""
    gap = first.after.strip()
    if len(gap) < 14 and CUES.correction.search(gap):
        return True
    is_alike = second.number * 6 < first.number * 10 < second.number * 16
    return gap != "/" and (is_alike or gap not in ("-", "and")) and is_range(first, second)
