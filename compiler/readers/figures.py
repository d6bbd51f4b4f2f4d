"""The figures of a check-in: which number is which item, and whether it can be right."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise

from compiler.numerals import decimal_text
from compiler.quantities import (
    CUES,
    Quantity,
    is_past,
    is_range,
    prefer,
    quantities,
    settle,
    tenths,
)
from compiler.readers.body import WEIGHT_KG, is_weight_change
from compiler.reading import Unclear
from compiler.reasons import Ask
from compiler.vocabulary import Cues, patterns

FOREIGN = "foreign"  # a figure that is no item: body fat, a coffee, calories burned
_CUES = Cues("checkin", "cues")
_REACH = 16  # letters between a label and its figure


@dataclass(frozen=True)
class Item:
    units: tuple[str | None, ...]
    low: float
    high: float
    is_whole: bool = True


ITEMS = {
    "weight_kg": Item(("kg", None), *WEIGHT_KG, is_whole=False),
    "calories_kcal": Item(("kcal", None), 0, 10_000),
    "carbs_g": Item(("g", None), 0, 1500),
    "protein_g": Item(("g", None), 0, 600),
    "fat_g": Item(("g", None), 0, 600),
    "meal_count": Item(("meal", "times", None), 0, 8),
    "water_l": Item(("litre", "cup", None), 0, 10, is_whole=False),
    "sleep_hours": Item(("minute", None), 0, 18, is_whole=False),
    "sleep_quality": Item(("score", None), 1, 5),
    "condition": Item(("score", None), 1, 5),
    "exercise_minutes": Item(("minute", None), 0, 720),
}
_BY_UNIT = {"kg": "weight_kg", "kcal": "calories_kcal", "meal": "meal_count"}
_TIMED = ("sleep_hours", "exercise_minutes")
_MACROS = {
    "탄": "carbs_g",
    "단": "protein_g",
    "지": "fat_g",
    "c": "carbs_g",
    "p": "protein_g",
    "f": "fat_g",
}


@dataclass(frozen=True)
class Label:
    item: str
    start: int
    end: int


def assign(words: str, activities: Sequence[Label]) -> dict[str, list[Quantity]]:
    """The candidates for each item. `activities` are the kinds of exercise that the text names."""
    found = quantities(words)
    labels = sorted(
        [*_labels(words, found, activities), *activities], key=lambda label: label.start
    )
    items = _macro_row(words, found)
    used: set[Label] = set()
    at = 0
    for index, quantity in enumerate(found):
        while at < len(labels) and labels[at].start < quantity.start:
            at += 1
        if index in items:
            continue
        beside = [label for label in labels[max(at - 1, 0) : at + 1] if label not in used]
        beside = [label for label in beside if _is_beside(label, quantity, found, index, words)]
        if (label := _best_label(beside, quantity)) or (
            label := _earlier_label(labels[max(at - 1, 0) : at], used, quantity)
        ):
            items[index] = label.item
            used.add(label)
        elif item := _unlabelled(quantity, found[index - 1], items.get(index - 1)):
            items[index] = item
    for index in reversed(range(1, len(found))):  # the first half of 1800~2200kcal
        if (
            index in items
            and found[index - 1].unit is None
            and _is_alternative(*found[index - 1 : index + 1])
        ):
            items[index - 1] = items[index]
    candidates = defaultdict(list)
    for index, quantity in enumerate(found):
        # A duration of nothing in particular, in a line that is a check-in, is asked about.
        if items and index not in items and quantity.kind == "minute" and _stands_alone(quantity):
            candidates[_TIMED[quantity.exact < 240]] = []
    for index, item in sorted(items.items()):
        if item in ITEMS:
            candidates[item].append(found[index])
    return candidates


def value_of(item: str, candidates: Sequence[Quantity]) -> str | int:
    spec = ITEMS[item]
    candidates = prefer(candidates, lambda q: not _CUES.aim_after.match(q.after))
    if any(q.unit == "cup" for q in candidates):
        candidates = [q for q in candidates if q.unit != "cup"]
        if not candidates:
            raise Unclear(Ask.NEEDS_UNIT)
    if item == "exercise_minutes" and _are_parts(candidates):
        amount = sum((_amount(item, settle([q])) for q in candidates), Decimal(0))
    else:
        totals = [q for q in candidates if _is_total(q)]
        amount = _amount(item, settle(totals or candidates))
    if not spec.low <= amount <= spec.high:
        raise Unclear(Ask.OUT_OF_RANGE)
    if spec.high <= 8 and amount % 1:
        raise Unclear(Ask.AMBIGUOUS)
    return (
        int(amount.quantize(Decimal(1), ROUND_HALF_UP)) if spec.is_whole else decimal_text(amount)
    )


def _amount(item: str, quantity: Quantity) -> Decimal:
    if item == "sleep_hours" and quantity.unit:
        return quantity.number if quantity.unit == "hour" else tenths(quantity.exact / 60)
    if item == "water_l" and quantity.unit is None and quantity.number >= 100:
        return replace(quantity, unit="ml").value
    return quantity.number if quantity.unit == "m" else quantity.value


def _is_total(quantity: Quantity) -> bool:
    return bool(
        _CUES.total.search(quantity.lead[-8:])
        or (_CUES.total.match(quantity.after.lstrip()[:12]) and quantity.after.isascii())
    )


def _are_parts(candidates: Sequence[Quantity]) -> bool:
    """근력 50분 유산소 20분 add up; 30분 아니 40분 do not."""
    return not any(map(_is_total, candidates)) and not any(
        (_is_alternative(first, second) and first.unit is None)
        or "~" in first.after[:2]
        or CUES.correction.search(second.before)
        or re.fullmatch(r" ?(?:or|이?나|인가) ?", first.after)
        for first, second in pairwise(candidates)
    )


def _is_alternative(first: Quantity, second: Quantity) -> bool:
    is_list = (
        first.after.strip() in ("/", "-", "and")
        and not 0.6 < first.number / (second.number or 1) < 1.6
    )
    is_corrected = len(first.after) < 14 and CUES.correction.search(first.after)
    return bool(is_corrected) or (
        is_range(first, second) and not is_list and first.after.strip() != "/"
    )


def _labels(words: str, found: Sequence[Quantity], activities: Sequence[Label]) -> Iterator[Label]:
    """A word that is a unit, as 칼로리 is in 1800칼로리, is no label."""
    taken = bytearray(len(words))
    spans: list[Quantity | Label] = [*found, *activities]
    for span in spans:
        taken[span.start : span.end] = b"\1" * (span.end - span.start)
    for item, spelling in patterns("checkin", "labels").items():
        for match in spelling.finditer(words):
            if not any(taken[match.start() : match.end()]):
                taken[match.start() : match.end()] = b"\1" * len(match[0])
                yield Label(item, *match.span())


def _macro_row(words: str, found: Sequence[Quantity]) -> dict[int, str]:
    """탄단지 180/120/55."""
    if not (heading := _CUES.macros.search(words)):
        return {}
    names = [
        _MACROS[letter]
        for letter in re.findall(
            r"[탄단지]|\b[cpf]|(?<=\b[cpf])[cpf]|(?<=\b[cpf]{2})[cpf]", heading[0]
        )
    ]
    row = [at for at, quantity in enumerate(found) if quantity.start >= heading.end()][:3]
    if len(row) != len(names) or any(found[at].unit not in ("g", None) for at in row):
        return {}
    return dict(zip(row, names, strict=True))


def _is_beside(
    label: Label, quantity: Quantity, found: Sequence[Quantity], index: int, words: str
) -> bool:
    is_before = label.start < quantity.start
    start, end = (label.end, quantity.start) if is_before else (quantity.end, label.start)
    gap = words[start:end]
    if is_before:
        between = found[index - 1] if index and found[index - 1].start >= start else None
        # A distance may come between: 러닝 5km 30분.
        if between and (between.unit not in ("other", "times") or label.item != "exercise_minutes"):
            return False
        return len(gap) <= _REACH + 8 * gap.isascii() and not _CUES.label_ends.search(gap)
    return len(gap) <= _REACH and not re.search(r"\d", gap) and not CUES.boundary.search(gap)


def _earlier_label(earlier: list[Label], used: set[Label], quantity: Quantity) -> Label | None:
    """A duration that stands alone belongs to the last thing named: "slept badly, 5 hrs"."""
    if quantity.kind != "minute" or not _stands_alone(quantity):
        return None
    timed = [label for label in earlier if label.item in _TIMED and label not in used]
    return next((label for label in timed if _is_likely(label.item, quantity)), None)


def _stands_alone(quantity: Quantity) -> bool:
    return bool(
        _CUES.alone_before.search(quantity.lead) and _CUES.alone_after.match(quantity.after)
    )


def _best_label(beside: list[Label], quantity: Quantity) -> Label | None:
    if quantity.kind in ("kg", None) and quantity.number % 1 and is_weight_change(quantity):
        beside = [label for label in beside if label.item != "weight_kg"]
    fitting = [label for label in beside if _fits(label.item, quantity)]
    # A label that follows is taken only when the one before cannot be meant.
    likely = [label for label in fitting if _is_likely(label.item, quantity)]
    if (
        not likely
        and quantity.kind == "minute"
        and fitting
        and fitting[0].item == "sleep_hours"
        and quantity.unit != "hour"
    ):
        return None
    return next(iter(likely or fitting), None)


def _fits(item: str, quantity: Quantity) -> bool:
    if item not in ITEMS:
        return (item == FOREIGN and quantity.unit != "meal") or quantity.unit in ("score", None)
    if item == "exercise_minutes" and quantity.unit is None:
        return bool(_CUES.alone_after.match(quantity.after))  # not the 10 of "10 squats"
    is_minutes = item == "exercise_minutes" and quantity.unit == "m" and quantity.number < 200
    return quantity.kind in ITEMS[item].units or is_minutes


def _is_likely(item: str, quantity: Quantity) -> bool:
    if item == "exercise_minutes":
        return quantity.unit is not None and (quantity.unit == "m" or quantity.exact <= 240)
    if item == "sleep_hours":
        return quantity.unit is None or quantity.exact >= 120
    return True


def _unlabelled(quantity: Quantity, last: Quantity, last_item: str | None) -> str | None:
    if last_item in ITEMS and _fits(last_item, quantity) and _is_alternative(last, quantity):
        return last_item
    is_for_last = _is_total(quantity) or _CUES.aim_after.match(last.after)
    if last_item in ITEMS and is_for_last and quantity.unit and _fits(last_item, quantity):
        return last_item
    if last_item == "sleep_hours" and quantity.unit == "score":
        return "sleep_quality"
    if quantity.kind == "kg" and _CUES.lift.search(quantity.before):
        return None
    if quantity.kind == "kg":
        is_other = is_weight_change(quantity) or quantity.lead.strip()
        return None if quantity.value < WEIGHT_KG[0] and is_other else "weight_kg"
    if quantity.kind == "kcal" and _CUES.one_meal.search(quantity.lead) and not _is_total(quantity):
        return "calories_kcal" if quantity.number > 1200 else None
    if quantity.kind in _BY_UNIT:
        return _BY_UNIT[quantity.kind]
    if quantity.unit is None and quantity.number % 1 and 35 <= quantity.number <= 200:
        return "weight_kg"  # nothing else in a day is written like 62.1
    if not _CUES.alone_before.search(quantity.lead) and not is_past(quantity) and last_item is None:
        return None
    if quantity.kind == "litre":
        return "water_l" if _CUES.alone_before.search(quantity.lead) else None
    if (
        quantity.unit is None
        and _CUES.alone_after.match(quantity.after)
        and _CUES.alone_before.search(quantity.lead)
    ):
        return (
            "weight_kg"
            if 35 <= quantity.number <= 200
            else "calories_kcal"
            if 800 <= quantity.number <= 6000
            else None
        )
    return None
