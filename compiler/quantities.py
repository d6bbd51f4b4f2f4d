"""Finds the numbers in a text with their units, and settles which one is meant."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from itertools import pairwise

from compiler.reading import Unclear
from compiler.reasons import Ask
from compiler.stance import Place
from compiler.vocabulary import Cues, patterns, table

CUES = Cues("quantities", "cues")

_UNITS = "|".join(
    f"(?P<{unit}>{spelling.pattern})" for unit, spelling in patterns("quantities", "units").items()
)
_QUANTITY = re.compile(rf"(?P<number>\d{{1,12}}(?:\.\d{{1,6}})?)(?: ?(?:{_UNITS}))?")
_CONVERSIONS = table("quantities")["conversions"]
_COMPOUNDS = table("quantities")["compounds"]
_REACH = 40  # how far from a number its cues may stand


@dataclass(frozen=True)
class Quantity:
    number: Decimal
    unit: str | None  # as it was written
    start: int
    end: int
    before: str = ""  # back to the previous number
    after: str = ""  # on to the next one
    text: str = ""

    @property
    def kind(self) -> str | None:
        """The unit that it is kept in: kg for pounds."""
        return str(_CONVERSIONS[self.unit][0]) if self.unit in _CONVERSIONS else self.unit

    @property
    def exact(self) -> Decimal:
        return self.number * Decimal(_CONVERSIONS.get(self.unit, (None, 1))[1])

    @property
    def value(self) -> Decimal:
        return tenths(self.exact) if self.unit in _CONVERSIONS else self.number

    @cached_property
    def lead(self) -> str:
        """The words before it, in its own clause."""
        return CUES.boundary.split(self.before)[-1]

    @cached_property
    def place(self) -> Place:
        return Place.between(self.before, self.after)


def tenths(value: Decimal) -> Decimal:
    return value.quantize(Decimal("0.1"), ROUND_HALF_UP)


def quantities(text: str) -> list[Quantity]:
    """`text` has had its numbers rewritten as digits."""
    found = list(_compounded(text))
    ends = [0, *(quantity.end for quantity in found)]
    starts = [*(quantity.start for quantity in found), len(text)]
    gaps = [text[end:start] for end, start in zip(ends, starts, strict=True)]
    return [
        Quantity(
            q.number,
            q.unit,
            q.start,
            q.end,
            before[-_REACH:],
            after[:_REACH],
            text[q.start : q.end],
        )
        for q, (before, after) in zip(found, pairwise(gaps), strict=True)
    ]


def _compounded(text: str) -> Iterator[Quantity]:
    last: Quantity | None = None
    for match in _QUANTITY.finditer(text):
        unit = None if match.lastgroup == "number" else match.lastgroup
        found = Quantity(Decimal(match["number"]), unit, *match.span())
        if unit and (half := CUES.half_after.match(text, found.end)):
            found = replace(found, number=found.number + Decimal("0.5"), end=half.end())
        if last and (whole := _compound(last, found, text)):
            found = whole
        elif last:
            yield last
        last = found
    if last:
        yield last


def _compound(large: Quantity, small: Quantity, text: str) -> Quantity | None:
    """5 ft 4, 12 stone 3, 1m75 and 7시간 30분 are one quantity each."""
    if large.unit not in _COMPOUNDS or not CUES.compound_gap.fullmatch(
        text, large.end, small.start
    ):
        return None
    unit, per_large = _COMPOUNDS[large.unit]
    # "7h30" is a duration, but in "7h 30 min run" the minutes belong to the run.
    is_apart = large.unit == "hour" and small.unit is None and large.end < small.start
    if small.unit not in (unit, None) or small.number >= per_large or is_apart:
        return None
    return Quantity(large.number * per_large + small.number, unit, large.start, small.end)


def is_vague(quantity: Quantity) -> bool:
    """60대 후반 and "just under 170" name no one number."""
    return bool(CUES.vague_after.match(quantity.after) or CUES.vague_before.search(quantity.before))


def is_range(first: Quantity, second: Quantity) -> bool:
    gap = first.after
    if second.start - first.end != len(gap) or not CUES.range_gap.fullmatch(gap):
        return False
    return not is_change(first, second)


def is_change(first: Quantity, second: Quantity) -> bool:
    """80에서 75까지 goes from one to the other; 75에서 80 사이 lies between them."""
    if not CUES.arrow_gap.fullmatch(first.after):
        return False
    arrives = CUES.arrow_after.match(second.after) or CUES.arrow_before.search(first.before)
    return bool(arrives) or ">" in first.after


def settle(candidates: Sequence[Quantity]) -> Quantity:
    """The one that the writer stands by, after corrections and talk of the past."""
    if not candidates:
        raise Unclear(Ask.UNREADABLE)
    if len(candidates) > 1:
        candidates = _narrowed(_corrected(candidates))
    chosen = min(candidates, key=lambda q: q.unit in _CONVERSIONS)
    if (
        is_vague(chosen)
        or _is_denied(chosen)
        or not all(_agree(chosen, other) for other in candidates)
    ):
        raise Unclear(Ask.AMBIGUOUS)
    return chosen


def stated(quantity: Quantity, field: str) -> Quantity:
    """The figure, if it is given as a fact about the writer today."""
    place = quantity.place
    # A grown height that was measured last year still holds.
    is_fact = place.is_fact or (field == "height" and place.is_past and not place.says_was)
    if not is_fact or place.has_changed or place.is_shifted:
        raise Unclear(Ask.UNREADABLE)
    return quantity


def _is_denied(quantity: Quantity) -> bool:
    return bool(
        CUES.denied_before.search(quantity.before) or CUES.denied_after.match(quantity.after)
    )


def _corrected(candidates: Sequence[Quantity]) -> Sequence[Quantity]:
    candidates = prefer(candidates, lambda q: not CUES.denied_before.search(q.before))
    if CUES.denied_after.match(candidates[-1].after):
        candidates = candidates[:-1] or candidates
    for at in reversed(range(1, len(candidates))):
        first, second = candidates[at - 1 : at + 1]
        is_either = is_range(first, second) or CUES.either.search(second.before)
        if is_either and not _agree(first, second):
            raise Unclear(Ask.AMBIGUOUS)
        is_corrected = CUES.correction.search(second.before) or CUES.corrected_after.match(
            second.after
        )
        if is_corrected or is_change(first, second):
            return candidates[at:]
    return candidates


def _narrowed(candidates: Sequence[Quantity]) -> Sequence[Quantity]:
    candidates = prefer(candidates, lambda q: not (q.place.is_theirs or q.place.is_rejected))
    candidates = prefer(candidates, is_now)
    candidates = prefer(candidates, lambda q: not is_vague(q))
    return prefer(candidates, lambda q: not is_past(q))


def is_now(quantity: Quantity) -> bool:
    return bool(CUES.now.search(quantity.lead) or CUES.now_after.match(quantity.after))


def is_past(quantity: Quantity) -> bool:
    return bool(CUES.past.search(quantity.lead) or CUES.past_after.match(quantity.after))


def prefer(
    candidates: Sequence[Quantity], wanted: Callable[[Quantity], object]
) -> Sequence[Quantity]:
    return [candidate for candidate in candidates if wanted(candidate)] or candidates


def _agree(first: Quantity, second: Quantity) -> bool:
    """The same figure, or the same to within rounding when it is given in two units."""
    in_two_units = first.unit and second.unit and first.unit != second.unit
    return abs(first.value - second.value) <= (first.value / 100 if in_two_units else 0)
