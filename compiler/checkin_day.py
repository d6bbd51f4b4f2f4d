"""Which day a check-in is for."""

import re
from datetime import date, timedelta

from compiler.calendar_words import date_parts, date_text
from compiler.catalogue import Language
from compiler.reading import Unclear
from compiler.reasons import Ask
from compiler.vocabulary import Cues

OLDEST_DAYS = 31

_CUES = Cues("checkin", "cues")


def without_date(words: str) -> str:
    return _CUES.date.sub("", words)


def day_of(words: str, language: Language, today: date) -> date:
    if dated := _CUES.date.match(words):
        return _on_date(dated[0], language, today)
    if _CUES.today.search(words) or _CUES.last_night.search(words):
        return today
    days_ago = 2 if _CUES.day_before.search(words) else 1 if _CUES.yesterday.search(words) else 0
    return today - timedelta(days=days_ago)


def _on_date(words: str, language: Language, today: date) -> date:
    """Of the two readings of 3/4, at most one lies in the last month, or it is asked about."""
    recent = [today - timedelta(days=ago) for ago in range(OLDEST_DAYS + 1)]
    if pair := re.fullmatch(r"\W*(\d+)/(\d+)", words):
        first, second = map(int, pair.groups())
        readings = {(first, second)} if language == "ko" else {(first, second), (second, first)}
        days = [day for day in recent if (day.month, day.day) in readings]
    else:
        parts = date_parts(date_text(words), language)
        days = [day for day in recent if (day.month, day.day) == (parts.month, parts.day)]
        days = [day for day in days if parts.year in (None, day.year)]
    if len(days) != 1:
        raise Unclear(Ask.SWAPPABLE_DATE if days else Ask.OUT_OF_RANGE)
    return days[0]
