"""The items of a check-in that are figures: their units, their limits and their value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise

from compiler.numerals import decimal_text
from compiler.quantities import CUES, Quantity, prefer, settle, tenths
from compiler.readers.body import WEIGHT_KG
from compiler.reading import Unclear
from compiler.reasons import Ask
from compiler.vocabulary import Cues

_CUES = Cues("checkin", "cues")


@dataclass(frozen=True)
class Item:
    units: tuple[str | None, ...]
    low: int
    high: int
    is_whole: bool = True
    is_count: bool = False  # so 3.5 is asked about, and not rounded
    may_be_zero: bool = False


ITEMS = {
    "weight_kg": Item(("kg", None), *WEIGHT_KG, is_whole=False),
    "calories_kcal": Item(("kcal", None), 100, 10_000, may_be_zero=True),
    "carbs_g": Item(("g", None), 0, 1500),
    "protein_g": Item(("g", None), 0, 600),
    "fat_g": Item(("g", None), 0, 600),
    "meal_count": Item(("meal", "times", None), 0, 8, is_count=True),
    "water_l": Item(("litre", "cup", None), 0, 10, is_whole=False),
    "sleep_hours": Item(("minute", None), 0, 18, is_whole=False),
    "sleep_quality": Item(("score", None), 1, 5, is_count=True),
    "condition": Item(("score", None), 1, 5, is_count=True),
    "exercise_minutes": Item(("minute", None), 0, 720),
}


def fits(item: str, quantity: Quantity) -> bool:
    if item != "exercise_minutes":
        return quantity.kind in ITEMS[item].units
    if quantity.unit is None:
        # Not the 10 of "10 squats", nor the 225 of "benched 225".
        is_alone = _CUES.alone_after.match(quantity.after)
        return bool(is_alone and not _CUES.lift.search(quantity.before))
    return quantity.kind == "minute" or (quantity.unit == "m" and quantity.number < 200)


def is_within_limits(item: str, quantity: Quantity) -> bool:
    return ITEMS[item].low <= _amount(item, quantity) <= ITEMS[item].high


def value_of(item: str, candidates: Sequence[Quantity]) -> str | int:
    spec = ITEMS[item]
    candidates = prefer(candidates, lambda q: q.unit != "cup" and not is_aim(q))
    if any(q.unit == "cup" for q in candidates):
        raise Unclear(Ask.NEEDS_UNIT)  # a glass has no fixed size
    if item == "exercise_minutes" and _add_up(candidates):
        amount = sum((_amount(item, settle([q])) for q in candidates), Decimal(0))
    else:
        amount = _amount(item, settle(prefer(candidates, is_total)))
    if not (spec.low <= amount <= spec.high or (spec.may_be_zero and amount == 0)):
        raise Unclear(Ask.OUT_OF_RANGE)
    if spec.is_count and amount % 1:
        raise Unclear(Ask.AMBIGUOUS)
    if spec.is_whole:
        return int(amount.quantize(Decimal(1), ROUND_HALF_UP))
    return decimal_text(amount)


def is_total(quantity: Quantity) -> bool:
    follows = quantity.after.isascii() and _CUES.total.match(quantity.after.lstrip())
    return bool(follows or _CUES.total.search(quantity.lead[-8:]))


def is_aim(quantity: Quantity) -> bool:
    return bool(_CUES.aim_after.match(quantity.after) or _CUES.aim_before.search(quantity.lead))


def _amount(item: str, quantity: Quantity) -> Decimal:
    if item == "sleep_hours" and quantity.unit:
        return quantity.number if quantity.unit == "hour" else tenths(quantity.exact / 60)
    if item == "water_l" and quantity.unit is None and quantity.number >= 100:
        return replace(quantity, unit="ml").value
    return quantity.number if quantity.unit == "m" else quantity.value


def _add_up(durations: Sequence[Quantity]) -> bool:
    """근력 50분 유산소 20분 add up; 30~40분 and 30분 아니 40분 do not."""
    has_rival = any(
        _CUES.either_gap.fullmatch(first.after) or CUES.correction.search(second.before)
        for first, second in pairwise(durations)
    )
    return bool(durations) and not has_rival and not any(map(is_total, durations))
