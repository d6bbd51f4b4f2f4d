"""Answers that pick one of a few: sex basis, activity, goal and budget."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from compiler.numerals import spelled_out
from compiler.quantities import CUES
from compiler.reading import Answer, Reading, Setting, Unclear
from compiler.reasons import Ask
from compiler.text import plain
from compiler.vocabulary import Cues, patterns, table

_CUES = Cues("choices", "cues")
_REACH = 40


class _Mention(NamedTuple):
    start: int
    end: int
    choice: str
    denied: bool
    past: bool


def one_of(field: str) -> Callable[[Answer, Setting], Reading]:
    def read(answer: Answer, setting: Setting) -> Reading:
        words = _CUES.elsewhere.sub(" ", answer.statement)
        if _CUES.beside.search(words):
            raise Unclear(Ask.AMBIGUOUS)
        named = _mentions(words, field)
        if choice := _choose(named, words):
            return Reading(choice)
        words = spelled_out(words)
        described = _mentions(words, f"{field}_described")
        denied = {m.choice for m in (*named, *described) if m.denied}
        between = table("choices")["between"].get(field)
        if between and len(denied - {between}) == 2:
            return Reading(between)
        if choice := _choose(described, words):
            return Reading(choice)
        raise Unclear(Ask.UNREADABLE)

    return read


def described_activity(text: str) -> set[str]:
    """The activity levels that a description of someone's week points to."""
    mentions = _mentions(spelled_out(plain(text)), "activity_category_described")
    return {mention.choice for mention in mentions if not mention.denied and not mention.past}


def _choose(mentions: list[_Mention], words: str) -> str | None:
    meant = [mention for mention in mentions if not mention.denied]
    meant = [mention for mention in meant if not mention.past] or meant
    if not meant:
        return None
    if len({mention.choice for mention in meant}) == 1:
        return meant[0].choice
    before, last = meant[-2:]
    if CUES.correction.search(words, before.end, last.start) and not _CUES.torn.search(words):
        return last.choice
    raise Unclear(Ask.AMBIGUOUS)


def _mentions(words: str, section: str) -> list[_Mention]:
    found = sorted(_matches(words, section), key=lambda pair: pair[0].start())
    limits = [*(match.start() for match, _ in found[1:]), len(words)]
    mentions: list[_Mention] = []
    for (match, choice), limit in zip(found, limits, strict=False):
        before = words[max(match.start() - _REACH, 0) : match.start()]
        after = words[match.end() : min(limit, match.end() + _REACH)]
        denied = _CUES.denied_before.search(before) or _CUES.denied_after.match(after)
        if mentions and mentions[-1].denied and words[mentions[-1].end : match.start()] == " or ":
            denied = match  # "not to lose or gain"
        past = _CUES.past_before.search(before) or _CUES.past_after.match(after)
        mentions.append(_Mention(*match.span(), choice, bool(denied), bool(past)))
    return mentions


def _matches(words: str, section: str) -> Iterator[tuple[re.Match[str], str]]:
    if section not in table("choices"):
        return
    for choice, spelling in patterns("choices", section).items():
        for match in spelling.finditer(words):
            yield match, choice
            words = words[: match.start()] + "#" * len(match[0]) + words[match.end() :]
