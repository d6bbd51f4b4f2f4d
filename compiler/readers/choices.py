"""Answers that pick one of a few: sex basis, activity, goal and budget."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from compiler.numerals import spelled_out
from compiler.quantities import CUES
from compiler.readers.accounted import says_nothing
from compiler.reading import Answer, Reading, Setting, Unclear
from compiler.reasons import Ask
from compiler.stance import Place
from compiler.text import plain
from compiler.vocabulary import Cues, patterns, table

_CUES = Cues("choices", "cues")
_REACH = 40
_MOST_MENTIONS = 20  # more than that is no answer


class _Mention(NamedTuple):
    start: int
    end: int
    choice: str
    denied: bool
    past: bool
    loose: bool  # it may be about something else, so it can be a rival but not the answer


def one_of(field: str) -> Callable[[Answer, Setting], Reading]:
    def read(answer: Answer, setting: Setting) -> Reading:
        words = _CUES.elsewhere.sub(" ", answer.statement)
        if _CUES.beside.search(words):
            raise Unclear(Ask.AMBIGUOUS)
        named = _mentions(words, field, field)
        if choice := _choose(named, words):
            return Reading(choice)
        words = spelled_out(words)
        described = _mentions(words, f"{field}_described", field)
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
    field = "activity_category"
    mentions = _mentions(spelled_out(plain(text)), f"{field}_described", field)
    return {m.choice for m in mentions if not (m.denied or m.past or m.loose)}


def _choose(mentions: list[_Mention], words: str) -> str | None:
    meant = [mention for mention in mentions if not mention.denied and not mention.past]
    if all(mention.loose for mention in meant):
        return None
    if len({mention.choice for mention in meant}) == 1:
        return meant[0].choice
    before, last = meant[-2:]
    if CUES.correction.search(words, before.end, last.start) and not _CUES.torn.search(words):
        return last.choice
    raise Unclear(Ask.AMBIGUOUS)


def _mentions(words: str, section: str, field: str) -> list[_Mention]:
    found = sorted(_matches(words, section), key=lambda pair: pair[0].start())
    if len(found) > _MOST_MENTIONS:
        return []
    limits = [*(match.start() for match, _ in found[1:]), len(words)]
    mentions: list[_Mention] = []
    for (match, choice), limit in zip(found, limits, strict=False):
        place = Place.of(words, *match.span())
        clause = f"{place.before}@{place.after}{place.later[:4]}"
        if place.is_theirs or patterns("choices", "off_topic")[field].search(clause):
            continue
        before = words[max(match.start() - _REACH, 0) : match.start()]
        after = words[match.end() : min(limit, match.end() + _REACH)]
        denied = _CUES.denied_before.search(before) or _CUES.denied_after.match(after)
        if mentions and mentions[-1].denied and words[mentions[-1].end : match.start()] == " or ":
            denied = match  # "not to lose or gain"
        past = _CUES.past_before.search(before) or _CUES.past_after.match(after)
        loose = not _is_about_it(match[0], place, field)
        mentions.append(
            _Mention(*match.span(), choice, bool(denied), bool(past) or place.is_past, loose)
        )
    return mentions


def _is_about_it(cue: str, place: Place, field: str) -> bool:
    """A loose cue such as "high" counts only if its clause names the topic, or nothing else."""
    if not patterns("choices", "loose")[field].search(cue):
        return True
    if _CUES.chosen_after.match(place.after):
        return True
    if patterns("choices", "topics")[field].search(place.before + cue + place.after):
        return True
    return says_nothing(place.before) and says_nothing(_CUES.own_ending.sub("", place.after))


def _matches(words: str, section: str) -> Iterator[tuple[re.Match[str], str]]:
    if section not in table("choices"):
        return
    for choice, spelling in patterns("choices", section).items():
        for match in spelling.finditer(words):
            yield match, choice
            words = words[: match.start()] + "#" * len(match[0]) + words[match.end() :]
