"""Which appliances a customer can use, read from their own description."""

import re
from functools import cache, lru_cache

from coaching.foods.food import data
from compiler.text import plain
from compiler.vocabulary import pattern

_ORDINARY = frozenset({"microwave", "stove"})


@lru_cache(maxsize=256)
def appliances(description: str) -> frozenset[str]:
    text = plain(description)
    mentions = [
        (thing, _is_lacking(text, found))
        for thing, words in _patterns("things").items()
        for found in words.finditer(text)
    ]
    lacking = {thing for thing, is_lacking in mentions if is_lacking}
    owned = {thing for thing, _ in mentions} - lacking
    named = frozenset(owned - {"kitchen"})
    cues = _patterns("cues")
    if named and ("kitchen" not in owned or cues["only"].search(text)):
        return named
    if "kitchen" in lacking or (not owned and cues["eats_out"].search(text)):
        return frozenset()
    return (named | _ORDINARY) - lacking


def _is_lacking(text: str, mention: re.Match[str]) -> bool:
    """The nearest cue decides: the next one in Korean, the last one in English."""
    cues = _patterns("cues")
    if not mention[0].isascii():
        after = text[mention.end() :]
        lacking, having = cues["lacking"].search(after), cues["having"].search(after)
        return lacking is not None and (having is None or lacking.start() < having.start())
    if cues["broken"].match(text[mention.end() :].lstrip()):
        return True
    before = re.split(r"[.;\n]|, (?:an?|i) ", text[: mention.start()])[-1]
    before = re.sub(r"(n'?t|not) have", r"\1", before)
    last = {
        cue: max((found.end() for found in cues[cue].finditer(before)), default=0)
        for cue in ("lacking", "having")
    }
    return last["lacking"] > last["having"]


@cache
def _patterns(section: str) -> dict[str, re.Pattern[str]]:
    return {name: pattern(lines) for name, lines in data("kitchen")[section].items()}
