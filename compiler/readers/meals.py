"""How many meals a day. Snacks are not meals."""

from decimal import Decimal
from itertools import pairwise

from compiler.numerals import with_digits
from compiler.quantities import Quantity, is_range, prefer, quantities, settle
from compiler.reading import Answer, Reading, Setting, Unclear
from compiler.reasons import Ask
from compiler.text import respell
from compiler.vocabulary import Cues, patterns

MEAL_COUNT = (1, 8)

_CUES = Cues("choices", "meal_cues")


def read_meal_count(answer: Answer, setting: Setting) -> Reading:
    return Reading(meal_count(answer.statement))


def meal_count(text: str) -> int:
    words = respell(with_digits(text), "meals")
    counts = [
        q for q in quantities(words) if q.unit in ("meal", "times", None) and not _is_snack(q)
    ]
    if (
        len(counts) > 1
        and all(_is_part(count) for count in counts)
        and not _CUES.varies.search(words)
    ):
        return _within_limits(sum((count.number for count in counts), Decimal(0)))
    if any(is_range(first, second) for first, second in pairwise(counts) if "," not in first.after):
        raise Unclear(Ask.AMBIGUOUS)
    if not counts:
        return _named_meals(words)
    likeliest = prefer(prefer(counts, lambda q: q.unit), lambda q: q.unit == "meal")
    return _within_limits(settle(prefer(likeliest, lambda q: _CUES.usual.search(q.lead))).number)


def _is_part(count: Quantity) -> bool:
    """점심 한 끼 저녁 한 끼, or two big meals and a small one."""
    return bool(_CUES.part_before.search(count.before) or _CUES.sized.search(count.text))


def _within_limits(count: Decimal) -> int:
    if count % 1:
        raise Unclear(Ask.AMBIGUOUS)
    if not MEAL_COUNT[0] <= count <= MEAL_COUNT[1]:
        raise Unclear(Ask.OUT_OF_RANGE)
    return int(count)


def _is_snack(count: Quantity) -> bool:
    if count.unit == "meal":
        return False
    return bool(_CUES.snack_before.search(count.before) or _CUES.snack_after.match(count.after))


def _named_meals(words: str) -> int:
    """아침은 거르고 점심 저녁만 is two."""
    eaten = {
        meal
        for meal, name in patterns("choices", "meals").items()
        if (match := name.search(words))
        and not _CUES.skipped_after.match(words, match.end())
        and not _CUES.skipped_before.search(words[: match.start()])
    }
    if not eaten or _CUES.varies.search(words):
        raise Unclear(Ask.UNREADABLE)
    return len(eaten)
