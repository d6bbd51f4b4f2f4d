"""Height, weight and target weight."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from compiler.numerals import decimal_text, with_digits
from compiler.quantities import CUES, Quantity, is_range, prefer, quantities, settle, stated, tenths
from compiler.reading import Answer, Reading, Setting, Unclear
from compiler.reasons import Ask
from compiler.spelling import respell
from compiler.vocabulary import Cues

HEIGHT_CM = (100, 250)
WEIGHT_KG = (25, 300)
LARGEST_CHANGE_KG = 40
LIKELY_POUNDS = 130  # from here up, a bare number in English is more often pounds than kilograms

_HEIGHT = Cues("quantities", "height")
_WEIGHT = Cues("quantities", "weight")
_TARGET = Cues("quantities", "target")
_PLAIN_DECIMAL = re.compile(r"\s*\d+(\.\d+)?\s*")


def read_height(answer: Answer, setting: Setting) -> Reading:
    found = quantities(respell(with_digits(answer.statement), "height"))
    heights = [_in_metres_if_small(q) for q in _of_kind(found, "cm", _HEIGHT)]
    height = stated(_the_one(heights, found, HEIGHT_CM), "height")
    if _HEIGHT.propped.search(height.before[-10:] + height.place.after):
        raise Unclear(Ask.UNREADABLE)
    return Reading(_within(_unadjusted(height, found).value, HEIGHT_CM))


def read_weight(answer: Answer, setting: Setting) -> Reading:
    weight = _stated_weight(answer)
    may_be_pounds = setting.context.language == "en" and weight.unit is None
    ask = Ask.UNIT_UNCLEAR if may_be_pounds and weight.value >= LIKELY_POUNDS else None
    return Reading(_within(weight.value, WEIGHT_KG), ask=ask)


def read_target_weight(answer: Answer, setting: Setting) -> Reading:
    words = with_digits(answer.statement)
    found = quantities(words)
    # The "one" of "I haven't got one" is no weight.
    weights = [q for q in found if q.kind in ("kg", None) and (q.unit or q.number != 1)]
    if not weights:
        return _target_in_words(words, setting)
    if not _PLAIN_DECIMAL.fullmatch(answer.text) and _weighs_in_pounds(setting):
        weights = [replace(q, unit=q.unit or "lb") for q in weights]
    if any(_is_between(first, second, setting) for first, second in pairwise(weights)):
        raise Unclear(Ask.AMBIGUOUS)
    aims = prefer(weights, lambda q: not _is_present_weight(q))
    if not any(CUES.correction.search(q.before) for q in aims[1:]):
        aims = prefer(aims, lambda q: _TARGET.goal_before.search(q.lead))
    target = _the_one(aims, found, WEIGHT_KG)
    if target.value < WEIGHT_KG[0] and _TARGET.rate.search(words):
        raise Unclear(Ask.UNREADABLE)
    if target.place.is_rejected or target.place.is_compared:
        raise Unclear(Ask.AMBIGUOUS)
    if sign := _direction(target):
        return Reading(_within(tenths(_weight(setting).exact + sign * target.exact), WEIGHT_KG))
    if (
        "weight_kg" in setting.canonical
        and WEIGHT_KG[0] <= target.value < _weight(setting).value / 2
    ):
        raise Unclear(Ask.AMBIGUOUS)  # more likely an amount to lose, in words that are not known
    return Reading(_within(target.value, WEIGHT_KG))


def is_weight_change(quantity: Quantity) -> bool:
    return quantity.value < WEIGHT_KG[0] and bool(
        _WEIGHT.change_before.search(quantity.before) or _WEIGHT.change_after.match(quantity.after)
    )


def _stated_weight(answer: Answer) -> Quantity:
    found = quantities(with_digits(answer.statement))
    weights = [q for q in _of_kind(found, "kg", _WEIGHT) if not is_weight_change(q)]
    return _unadjusted(stated(_the_one(weights, found, WEIGHT_KG), "weight"), found)


def _unadjusted(chosen: Quantity, found: list[Quantity]) -> Quantity:
    """In 70에서 2키로 빠졌어요 the 70 is only where a sum starts."""
    following = next((q for q in found if q.start > chosen.start), None)
    is_small = following and following.kind in ("cm", "kg", None) and following.value < WEIGHT_KG[0]
    if is_small and CUES.adjusted_gap.fullmatch(chosen.after):
        raise Unclear(Ask.AMBIGUOUS)
    return chosen


def _of_kind(found: list[Quantity], kind: str, cues: Cues) -> Sequence[Quantity]:
    fitting = [
        q
        for q in found
        if q.kind in (kind, None)
        and not (cues.foreign_before.search(q.lead) or cues.foreign_after.match(q.after))
    ]
    # A bare number that is said of some other thing gives way: 암리치는 212, 유니폼 55 입고.
    return prefer(fitting, lambda q: q.unit or not _is_of_another_thing(q))


def _is_of_another_thing(quantity: Quantity) -> bool:
    return bool(CUES.thing_before.search(quantity.lead) or CUES.thing_after.match(quantity.after))


def _the_one(
    candidates: Sequence[Quantity], found: list[Quantity], limits: tuple[int, int]
) -> Quantity:
    """A stray number that could not be the answer is passed over, unless it makes a range."""
    chosen = settle(prefer(candidates, lambda q: limits[0] <= q.value <= limits[1]))
    at = [q.start for q in found].index(chosen.start)
    for other in found[max(at - 1, 0) : at + 2]:
        first, second = sorted((chosen, other), key=lambda q: q.start)
        is_stray = other.kind in ("cm", "kg", None) and other.value < limits[0]
        is_stray = is_stray and "/" not in first.after
        if is_stray and first.start < second.start and is_range(first, second):
            raise Unclear(Ask.AMBIGUOUS)
    return chosen


def _within(value: Decimal, limits: tuple[int, int]) -> str:
    if not limits[0] <= value <= limits[1]:
        raise Unclear(Ask.OUT_OF_RANGE)
    return decimal_text(value)


def _in_metres_if_small(height: Quantity) -> Quantity:
    return replace(height, unit="m") if height.unit is None and 1 < height.number < 2.5 else height


def _target_in_words(words: str, setting: Setting) -> Reading:
    if _TARGET.undecided.search(words):
        raise Unclear(Ask.UNREADABLE)
    if _TARGET.none.search(words):
        return Reading(None)
    if _TARGET.same.search(words):
        return Reading(decimal_text(_weight(setting).value))
    if _TARGET.maintaining.search(words):
        return Reading(None)
    raise Unclear(Ask.UNREADABLE)


def _is_between(first: Quantity, second: Quantity, setting: Setting) -> bool:
    """70 to 72 is a range, unless the writer weighs 70."""
    if not is_range(first, second):
        return False
    if _TARGET.between_after.match(second.after):
        return True
    is_known = "weight_kg" in setting.canonical and first.number == _weight(setting).number
    return not (is_known or _is_present_weight(first))


def _is_present_weight(quantity: Quantity) -> bool:
    said_so = _TARGET.present_before.search(quantity.lead) or _TARGET.present_after.match(
        quantity.after
    )
    return bool(said_so) and quantity.value >= WEIGHT_KG[0]


def _direction(quantity: Quantity) -> int:
    """-1 or 1 for so many kilograms less or more, and 0 for a weight to arrive at."""
    less = _TARGET.less_before.search(quantity.lead) or _TARGET.less_after.match(quantity.after)
    more = _TARGET.more_before.search(quantity.lead) or _TARGET.more_after.match(quantity.after)
    if less and more:
        raise Unclear(Ask.AMBIGUOUS)
    # Nobody means to lose 60 kg by "60으로 빼고 싶어요", however it is spaced.
    is_amount = _TARGET.amount_before.search(quantity.lead) and quantity.unit in ("lb", "stone")
    if quantity.value > LARGEST_CHANGE_KG and not is_amount:
        return 0
    return -1 if less else 1 if more else 0


def _weight(setting: Setting) -> Quantity:
    """As it was given, so that a change is rounded only once."""
    if "weight_kg" not in setting.canonical:
        raise Unclear(Ask.NEEDS_WEIGHT)
    return _stated_weight(Answer(setting.answers["weight_kg"]))


def _weighs_in_pounds(setting: Setting) -> bool:
    return "weight_kg" in setting.canonical and _weight(setting).unit == "lb"
