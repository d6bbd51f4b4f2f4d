"""A day as someone types it for a pause or a start: a date, a weekday or a length."""

import re
from datetime import date, timedelta

from compiler.catalogue import Language
from compiler.reconcile import Context, check_answer

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
DATE = (
    r"(?:\d{4}[-./]\d\d?[-./]\d\d?\.?|\d\d?/\d\d?|(?:\d{4}년 ?)?\d\d?월 ?\d\d?일"
    rf"|\d\d?(?:st|nd|rd|th)? (?:{_MONTHS})[a-z]*|(?:{_MONTHS})[a-z]* \d\d?(?:st|nd|rd|th)?)"
)
_AROUND = re.compile(r"^(?:until|till|for) |(?:까지|간| ?동안)?만?요?\.?$")
_COUNTS = {"일": 1, "한": 1, "이": 2, "두": 2, "삼": 3, "세": 3, "a": 1, "one": 1, "two": 2}
_UNITS = {"일": 1, "day": 1, "주일": 7, "주": 7, "week": 7, "달": 30, "개월": 30, "month": 30}
_LENGTH = re.compile(rf"(\d{{1,3}}|{'|'.join(_COUNTS)}) ?({'|'.join(_UNITS)})?s?")
_WEEKDAYS = ("월화수목금토일", ("mon", "tue", "wed", "thu", "fri", "sat", "sun"))
_WEEKDAY = re.compile(rf"([{_WEEKDAYS[0]}])요일|({'|'.join(_WEEKDAYS[1])})(?:[a-z]*day)?")


def read_date(text: str, today: date, language: Language) -> date | None:
    """Its next occurrence, if it has no year. None if it is no date, or reads two ways."""
    if iso := re.fullmatch(r"(\d{4})[-./](\d\d?)[-./](\d\d?)\.?", text):
        try:
            return date(*map(int, iso.groups()))
        except ValueError:
            return None
    eve = today - timedelta(days=1)  # so that today itself is still ahead
    checked = check_answer("target_date", {"target_date": text}, Context(language, eve, eve))
    return date.fromisoformat(checked.value) if checked.understood and checked.value else None


def read_last_day(text: str, today: date, language: Language) -> date | None:
    """The whole text must say it: "3일 동안 변비예요" is no pause. A length counts today."""
    words = _AROUND.sub("", text.lower()).strip()
    if (length := _LENGTH.fullmatch(words)) and (length[2] or length[1].isdecimal()):
        days = (_COUNTS.get(length[1]) or int(length[1])) * _UNITS.get(length[2], 1)
        return today + timedelta(days=days - 1)
    if named := _WEEKDAY.fullmatch(words):
        weekday = _WEEKDAYS[0].index(named[1]) if named[1] else _WEEKDAYS[1].index(named[2])
        return today + timedelta(days=(weekday - today.weekday()) % 7)
    return read_date(words, today, language) if re.fullmatch(DATE, words) else None
