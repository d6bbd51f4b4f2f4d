"""The bot's catalogue, and dates and lines as people read them."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, TypeVar

from compiler.catalogue import Catalogue, Language
from lifecycle import calendar

T = TypeVar("T")

CATALOGUE = Catalogue("bot", "general", "intake", "daily", "replies", "customers", "restores")


class Words:
    def __init__(self, language: Language) -> None:
        self.language = language

    def say(self, key: str, /, **values: Any) -> str:
        return CATALOGUE.text(self.language, key, **values)

    def day(self, on: date | str) -> str:
        on = date.fromisoformat(on) if isinstance(on, str) else on
        weekday = self.say("weekdays").split()[on.weekday()]
        month = self.say("months").split()[on.month - 1]
        return self.say("day", month=month, day=on.day, weekday=weekday)

    def days(self, days: Sequence[date]) -> str:
        return " – ".join(self.day(on) for on in sorted({min(days), max(days)}))

    def moment(self, at: float, timezone: str) -> str:
        local = calendar.local(at, timezone)
        return f"{self.day(local.date())} {local:%H:%M}"

    def zone(self, timezone: str) -> str:
        """By its city."""
        named = dict(pair.split("=") for pair in self.say("zones").split(","))
        return named.get(timezone) or timezone.rpartition("/")[2].replace("_", " ")


def lines(*parts: object) -> str:
    """Whatever is empty is left out, so a part can be written `thing and text`."""
    return "\n".join(str(part) for part in parts if part)


def paragraphs(*parts: object) -> str:
    return "\n\n".join(str(part) for part in parts if part)


def dotted(parts: Iterable[str | None]) -> str:
    return " · ".join(filter(None, parts))


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: max(length - 1, 0)].rstrip() + "…"


def gist(text: str, length: int) -> str:
    """On one line, so that someone's words cannot pass for a line of ours."""
    return clip(" ".join(text.split()), length)


def rows(items: Iterable[T], width: int) -> list[list[T]]:
    listed = list(items)
    return [listed[first : first + width] for first in range(0, len(listed), width)]
