"""Finds the year, month and day that a text names, however it writes them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from compiler.catalogue import Language
from compiler.numerals import spelled_out
from compiler.quantities import CUES
from compiler.reading import Unclear
from compiler.reasons import Ask
from compiler.spelling import respell
from compiler.stance import Place
from compiler.vocabulary import patterns

_GAP = r"(?: ?[./,-] ?| )"
_MONTH = r"@(?P<m>\d+)@"  # a month's name, once `date_text` has marked it
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?(?!\d)"
_YEAR = r"(?:[ ,./-]*(?:of |in )?'?(?P<y>\d{4}|\d\d)(?!\d| ?(?:year|yo|kg)))?"
# `a` and `b` are a day and a month in an order that has still to be settled.
_FORMS = [
    re.compile(rf"(?<![\d@]){form}")
    for form in (
        rf"(?P<y>\d{{4}})(?:{_GAP}|년 ?)(?P<m>\d\d?){_GAP}(?P<d>\d\d?)(?!\d)",
        r"(?<!@ )(?<!\d[ .])(?P<y>(?:19|20)\d\d|\d\d)(?:년생?)?[ .]?"
        r"(?P<m>\d\d)(?P<d>\d\d)(?:-[1-4]\d*)?(?![\d년])",
        rf"(?P<a>\d\d?){_GAP}(?P<b>\d\d?){_GAP}(?P<y>\d{{4}})(?!\d)",
        rf"(?P<short>\d\d?)(?:{_GAP}|년 ?)(?P<a>\d\d?){_GAP}(?P<b>\d\d?)(?!\d)",
        rf"{_DAY}[ ./-]*(?:of )?{_MONTH}(?![ .]*\d\d?(?:st|nd|rd|th|,? \d)){_YEAR}",
        rf"{_MONTH}[ ./-]*(?:the )?{_DAY}{_YEAR}",
        _MONTH,
        r"(?:(?P<y>\d{4}|\d\d)[년 .]\D{0,4}?)?"
        r"(?P<m>\d\d?) ?월(?:달에?)? ?(?:(?P<d>\d\d?)(?![\d년월]))?",
        r"(?P<a>\d\d?)[./-](?P<b>\d\d?)(?![\d.]| ?(?:kg|[키킬]로|개월|달|년|month|year))",
        r"(?P<y>(?:19|20)\d\d(?!\d)|[05-9]\d(?= ?년)|\d\d(?= ?년생))",
        r"(?P<d>\d\d?)(?: ?일(?! ?[뒤후안간])|st|nd|rd|th)",
    )
]
_PARTS = {"y": "year", "m": "month", "d": "day"}


@dataclass(frozen=True)
class DateParts:
    year: int | None = None  # may have two digits
    month: int | None = None
    day: int | None = None


def date_text(text: str) -> str:
    text = respell(spelled_out(text.replace("\n", " ")), "ordinals")
    if re.search("[a-z]", text):
        for month, name in patterns("dates", "months").items():
            text = name.sub(f"@{month}@", text)
    return text


def with_named_days(text: str) -> str:
    for day, name in patterns("dates", "named_days").items():
        text = name.sub(f" {day}", text)
    return text


def date_parts(text: str, language: Language) -> DateParts:
    """A part that is given twice must be the same, or be corrected in so many words."""
    parts: dict[str, int] = {}
    last_end, corrected = 0, False
    for match in sorted(_mentions(text), key=re.Match.start):
        gap, last_end = text[last_end : match.start()], match.end()
        if parts and (CUES.denied_before.search(gap) or Place.between(gap, "").is_theirs):
            continue
        corrected |= bool(parts and CUES.correction.search(gap))
        for part, value in _parts(match, language).items():
            if parts.get(part, value) % 100 != value % 100 and not corrected:
                raise Unclear(Ask.AMBIGUOUS)
            parts[part] = value
    return DateParts(**parts)


def _mentions(text: str) -> Iterator[re.Match[str]]:
    for form in _FORMS:
        if not re.search(r"\d", text):
            return
        yield from form.finditer(text)
        text = form.sub(lambda match: "#" * len(match[0]), text)


def _parts(match: re.Match[str], language: Language) -> dict[str, int]:
    found = {name: int(digits) for name, digits in match.groupdict().items() if digits}
    parts = {_PARTS[name]: value for name, value in found.items() if name in _PARTS}
    if "short" in found:
        if language == "ko" or found["short"] > 31:
            return {"year": found["short"], "month": found["a"], "day": found["b"]}
        return {"year": found["b"], **_day_and_month(found["short"], found["a"])}
    if "a" not in found:
        return parts
    if language == "ko" and "y" not in found:
        return {"month": found["a"], "day": found["b"]}
    return parts | _day_and_month(found["a"], found["b"])


def _day_and_month(first: int, second: int) -> dict[str, int]:
    if first != second and max(first, second) <= 12:
        raise Unclear(Ask.SWAPPABLE_DATE)
    return {"month": min(first, second), "day": max(first, second)}
