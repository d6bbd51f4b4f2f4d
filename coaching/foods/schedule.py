"""Which meals a customer eats out or in a hurry, where their schedule plainly says so."""

import re
from collections.abc import Iterator
from functools import cache

from coaching.foods.food import data
from compiler.text import plain
from compiler.vocabulary import pattern

_MEALS = ("breakfast", "lunch", "dinner")


def settings(schedule: str) -> dict[str, str]:
    """`out` or `quick`, by meal. A part that is denied or holds only some days says nothing."""
    return dict(_settings(plain(schedule)))


def _settings(text: str) -> Iterator[tuple[str, str]]:
    for part in _cues()["part_end"].split(text):
        meals = [meal for meal in _MEALS if _cues()[meal].search(part)]
        kinds = [kind for kind in ("out", "quick") if _cues()[kind].search(part)]
        rest = _cues()["quick"].sub("", part)  # "no time" denies nothing
        clear = len(meals) == 1 or _cues()["both"].search(part)
        if kinds and clear and not _cues()["not_always"].search(rest):
            yield from ((meal, kinds[0]) for meal in meals)


@cache
def _cues() -> dict[str, re.Pattern[str]]:
    return {name: pattern(lines) for name, lines in data("schedule").items()}
