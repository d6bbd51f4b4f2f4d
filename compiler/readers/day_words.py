"""The items of a check-in that are told in words: exercise, digestion and stress."""

import re
from collections.abc import Iterator

from compiler.readers.labels import Label
from compiler.stance import Place
from compiler.vocabulary import Cues, patterns

_CUES = Cues("checkin", "cues")
_REACH = 24


def activities(words: str) -> list[tuple[str, Label]]:
    """Each exercise that was done, with where it is named."""
    return [
        (kind, Label("exercise_minutes", *match.span()))
        for kind, match in _mentions(words, "exercise")
        if _is_own(match)
        and _is_a_workout(match)
        and (kind == "none" or not _is_denied(match, _CUES.skipped_before, _CUES.skipped_after))
    ]


def exercise_kind(kinds: set[str]) -> str | None:
    done = kinds - {"none"}
    if len(done) > 1:
        # Stretching after a run is still a run.
        done = done - {"other"}
    return "mixed" if len(done) > 1 else next(iter(done or kinds), None)


def digestion(words: str) -> str | None:
    """The gravest that is named."""
    for state, match in _mentions(words, "digestion"):
        if not _is_own(match):
            continue
        is_gone = _is_denied(match, _CUES.symptom_gone_before, _CUES.symptom_gone_after)
        if not is_gone or (state == "normal" and not re.match(r"\w? ?않", words[match.end() :])):
            return state
    return None


def stress(words: str) -> str | None:
    if "stress" not in words and "스트레스" not in words:
        return None
    for word in _CUES.stress_word.finditer(words):
        if level := stress_level(words[word.end() : word.end() + _REACH].lstrip(" :=-")):
            return level
    if _CUES.unstressed.search(words):
        return "low"
    if _CUES.stressed.search(words):
        return "high"
    return stress_level(first[0]) if (first := _CUES.stress_first.search(words)) else None


def topics(words: str) -> set[str]:
    """The items that are spoken of, whatever is said of them."""
    return {item for item, word in patterns("checkin", "topics").items() if word.search(words)}


def is_stress_scored(words: str) -> bool:
    """A number is on a scale that we do not know."""
    word = _CUES.stress_word.search(words)
    return bool(word and re.match(r"[\s:=-]*\d\d?(?:점|\W|$)", words[word.end() :]))


def stress_level(words: str) -> str | None:
    levels = patterns("checkin", "stress")
    return next((level for level, spelling in levels.items() if spelling.match(words)), None)


def _mentions(words: str, section: str) -> Iterator[tuple[str, re.Match[str]]]:
    for name, spelling in patterns("checkin", section).items():
        yield from ((name, match) for match in spelling.finditer(words))
        words = spelling.sub(lambda match: "#" * len(match[0]), words)


def _is_a_workout(match: re.Match[str]) -> bool:
    """One can run errands, or 배달 뛰다. Such a verb needs a time, a distance or a place."""
    text, (start, end) = match.string, match.span()
    if not _CUES.moving.fullmatch(match[0]):
        return True
    before = text[max(start - _REACH, 0) : start]
    is_measured = _CUES.workout_sign.search(before[-12:]) or _CUES.measure_after.match(text, end)
    return bool(is_measured or _CUES.before_workout.search(before))


def _is_own(match: re.Match[str]) -> bool:
    """The writer's, on this day. A figure before it ends whatever was being said."""
    text, (start, end) = match.string, match.span()
    before = re.split(r"\d", text[max(start - _REACH, 0) : start])[-1]
    place = Place.between(before, text[end : end + _REACH])
    is_over = _CUES.yesterday_only.search(place.before) and _CUES.today.search(place.later)
    return not (place.is_theirs or place.is_past or is_over)


def _is_denied(match: re.Match[str], before: re.Pattern[str], after: re.Pattern[str]) -> bool:
    text, (start, end) = match.string, match.span()
    return bool(
        before.search(text[max(start - _REACH, 0) : start]) or after.match(text[end : end + _REACH])
    )
