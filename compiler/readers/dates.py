"""Date of birth and target date."""

import re
from calendar import monthrange
from datetime import date, timedelta
from decimal import Decimal

from compiler.calendar_words import DateParts, date_parts, date_text, with_named_days
from compiler.quantities import CUES
from compiler.reading import Answer, Context, Reading, Setting, Unclear
from compiler.reasons import Ask, Hold
from compiler.spelling import respell
from compiler.stance import Place
from compiler.vocabulary import Cues, patterns

ADULT_AGE = 19
OLDEST_AGE = 110
YOUNGEST_AGE = 5
FURTHEST_TARGET_YEARS = 10

_CUES = Cues("dates", "cues")
_TARGET = Cues("quantities", "target")
_SPANS = "|".join(f"(?P<{unit}>{p.pattern})" for unit, p in patterns("dates", "spans").items())
_SPAN = re.compile(rf"(?<![\d.])(?P<count>\d{{1,3}}(?:\.5)?) ?(?:{_SPANS})")


def read_birth_date(answer: Answer, setting: Setting) -> Reading:
    today = setting.context.reference_date
    words = _solar(date_text(answer.statement))
    first = re.search(r"[\d@]", words)
    if _CUES.disowned.search(words) or (first and Place.of(words, *first.span()).is_theirs):
        raise Unclear(Ask.UNREADABLE)
    parts = _one_date(words, setting.context)
    if not parts.month:
        parts = _one_date(with_named_days(words), setting.context)
    if parts.year is None or parts.month is None or parts.day is None:
        raise Unclear(Ask.UNREADABLE if parts == DateParts() else Ask.INCOMPLETE_DATE)
    year = parts.year if parts.year >= 100 else today.year - (today.year - parts.year) % 100
    born = _date(year, parts.month, parts.day)
    years = age(born, today)
    if not YOUNGEST_AGE <= years <= OLDEST_AGE:
        raise Unclear(Ask.OUT_OF_RANGE)
    return Reading(born.isoformat(), hold=Hold.MINOR if years < ADULT_AGE else None)


def read_target_date(answer: Answer, setting: Setting) -> Reading:
    context = setting.context
    words = _solar(date_text(answer.statement))
    target = _target(words, context) or _target(with_named_days(words), context)
    if target is None:
        no_date = (_TARGET.none, _TARGET.maintaining, _CUES.unhurried)
        if any(cue.search(words) for cue in no_date) and not _TARGET.undecided.search(words):
            return Reading(None)
        raise Unclear(Ask.UNREADABLE)
    if _CUES.not_that_day.search(with_named_days(words)):
        raise Unclear(Ask.AMBIGUOUS)
    if target.year > context.reference_date.year + FURTHEST_TARGET_YEARS:
        raise Unclear(Ask.OUT_OF_RANGE)
    if target <= max(context.reference_date, context.planned_starts_on):
        raise Unclear(Ask.TARGET_BEFORE_START)
    return Reading(target.isoformat())


def age(born: date, today: date) -> int:
    return today.year - born.year - ((today.month, today.day) < (born.month, born.day))


def _solar(words: str) -> str:
    """The words that give the solar date, when a lunar one stands beside it."""
    words = _CUES.not_lunar.sub(" ", words)
    if not (lunar := _CUES.lunar.search(words)):
        return words
    solar = _CUES.solar.search(words)
    if not solar or not re.search(r"\d", words[solar.end() :]):
        raise Unclear(Ask.LUNAR_DATE)
    return words[: lunar.start()] + (words[solar.end() :] if lunar.start() < solar.start() else "")


def _one_date(words: str, context: Context) -> DateParts:
    if _CUES.range.search(words):
        raise Unclear(Ask.AMBIGUOUS)
    return date_parts(words, context.language)


def _target(words: str, context: Context) -> date | None:
    today = context.reference_date
    parts = _one_date(words, context)
    month, year = parts.month, _named_year(parts, words, today)
    if month is None:
        if not (_CUES.next_month.search(words) or _CUES.this_month.search(words)):
            return _after_span(words, context) if year is None else None
        ahead = sum(bool(cue.search(words)) for cue in (_CUES.next_month, _CUES.month_after_next))
        named = _months_later(today, ahead)
        month, year = named.month, named.year
    if _CUES.shifted.search(words):
        raise Unclear(Ask.AMBIGUOUS)
    if not 1 <= month <= 12:
        raise Unclear(Ask.IMPOSSIBLE_DATE)
    if year is None:
        year = today.year + ((month, parts.day or 31) < (today.month, today.day))
    if parts.day is None and not _CUES.month_end.search(words):
        raise Unclear(Ask.INCOMPLETE_DATE)
    return _date(year, month, monthrange(year, month)[1] if parts.day is None else parts.day)


def _named_year(parts: DateParts, words: str, today: date) -> int | None:
    if parts.year is not None:
        return parts.year if parts.year >= 100 else 2000 + parts.year
    offsets = (
        (_CUES.year_after_next, 2),
        (_CUES.next_year, 1),
        (_CUES.this_year, 0),
        (_CUES.last_year, -1),
    )
    return next((today.year + offset for cue, offset in offsets if cue.search(words)), None)


def _after_span(words: str, context: Context) -> date | None:
    """3개월 뒤, "in ten weeks", 1년 반, 1년 6개월."""
    words = respell(words, "digits")
    from_start = _CUES.from_start.search(words)
    start = context.planned_starts_on if from_start else context.reference_date
    target, last_end = None, 0
    for span in _SPAN.finditer(words):
        gap, last_end = words[last_end : span.start()], span.end()
        if target and CUES.correction.search(gap):
            target = None
        elif target and not CUES.compound_gap.fullmatch(gap):
            raise Unclear(Ask.AMBIGUOUS)
        half = Decimal("0.5") if CUES.half_after.match(words, span.end()) else 0
        target = _later(target or start, Decimal(span["count"]) + half, str(span.lastgroup))
    if target and _CUES.anchored.search(words):
        raise Unclear(Ask.INCOMPLETE_DATE)
    if target and _CUES.ago.search(words):
        raise Unclear(Ask.TARGET_BEFORE_START)
    return target


def _later(start: date, count: Decimal, unit: str) -> date:
    amount = count * {"week": 7, "year": 12}.get(unit, 1)
    if amount % 1:
        raise Unclear(Ask.INCOMPLETE_DATE)  # half a month ends on no particular day
    if unit in ("day", "week"):
        return start + timedelta(days=int(amount))
    return _months_later(start, int(amount))


def _months_later(start: date, months: int) -> date:
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    if year > start.year + FURTHEST_TARGET_YEARS or year > 9000:
        raise Unclear(Ask.OUT_OF_RANGE)
    return date(year, month + 1, min(start.day, monthrange(year, month + 1)[1]))


def _date(year: int, month: int, day: int) -> date:
    try:
        return date(year, month, day)
    except ValueError:
        raise Unclear(Ask.IMPOSSIBLE_DATE) from None
