"""How many meals a day. Snacks are not meals."""

from decimal import Decimal
from itertools import pairwise

from compiler.numerals import with_digits
from compiler.quantities import Quantity, is_range, prefer, quantities, settle, stated
from compiler.readers.accounted import says_nothing
from compiler.reading import Answer, Reading, Setting, Unclear
from compiler.reasons import Ask
from compiler.spelling import respell
from compiler.stance import Place
from compiler.vocabulary import Cues, patterns

MEAL_COUNT = (1, 8)
MAIN_MEALS = 3

_CUES = Cues("choices", "meal_cues")


def read_meal_count(answer: Answer, setting: Setting) -> Reading:
    return Reading(meal_count(answer.statement))


def meal_count(text: str) -> int:
    words = respell(with_digits(text), "meals")
    if _CUES.with_snacks.search(words):
        raise Unclear(Ask.AMBIGUOUS)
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
    count = settle(prefer(likeliest, lambda q: _CUES.usual.search(q.lead)))
    # 새참 한 번 counts something else, so what is counted must be known.
    counted = count.lead.split()[-1:] if count.unit != "meal" and not count.lead.isascii() else []
    if _CUES.uncounted.search(words) or not all(map(_is_meal_talk, counted)):
        raise Unclear(Ask.UNREADABLE)
    return _within_limits(stated(count, "meals").number)


def _is_meal_talk(words: str) -> bool:
    for name in (*patterns("choices", "meals").values(), _CUES.talk):
        words = name.sub("거", words)
    return says_nothing(words)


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
    named = [
        found for name in patterns("choices", "meals").values() if (found := name.search(words))
    ]
    eaten = [
        Place.of(words, *match.span())
        for match in named
        if not _CUES.skipped_after.match(words, match.end())
        and not _CUES.skipped_before.search(words[: match.start()])
    ]
    # A remark about one meal says nothing of the others.
    is_whole_day = len(named) > 1 or _CUES.only.search(words)
    is_plain = all(p.is_fact and not _CUES.negation.search(p.before + p.after) for p in eaten)
    if not (eaten and is_whole_day and is_plain) or _CUES.varies.search(words):
        raise Unclear(Ask.UNREADABLE)
    if len(named) < MAIN_MEALS and not _is_meal_talk(words):  # an unknown word may be a meal
        raise Unclear(Ask.UNREADABLE)
    return len(eaten)
