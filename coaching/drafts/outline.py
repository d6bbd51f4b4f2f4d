"""The shape of a reply: what went well, what matters most, and one next step."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice

from coaching.drafts.facts import Facts, main_day
from coaching.drafts.lines import Line, Speaker
from coaching.drafts.marks import marks
from coaching.drafts.notes import mentions
from coaching.drafts.policy import POLICY
from coaching.drafts.preflight import Preflight
from coaching.drafts.request import DraftRequest
from coaching.drafts.topic import Topic
from coaching.drafts.topics import find_topics

_TOPICS = POLICY["topics"]
_THURSDAY, _FRIDAY = 3, 4


@dataclass(frozen=True)
class Outline:
    paragraphs: tuple[list[Line], ...]

    @property
    def lines(self) -> list[Line]:
        return list(chain.from_iterable(self.paragraphs))

    @property
    def text(self) -> str:
        return "\n\n".join(
            ("\n" if lines[0].role == "figures" else " ").join(line.text for line in lines)
            for lines in self.paragraphs
            if lines
        )


def outline(request: DraftRequest, facts: Facts, preflight: Preflight) -> Outline:
    speaker = Speaker(request, facts)
    topics = _ranked(find_topics(request, facts), speaker)
    good_news = [topic for topic in topics if topic.is_win]
    worries = [topic for topic in topics if not topic.is_win]
    grave = bool(worries) and worries[0].name in _TOPICS["grave"]
    told = mentions(request.note)
    aside = [] if grave else _first(speaker.say("aside", f"mention.{name}") for name in told)
    upset = [name for name in told if name in _TOPICS["upset"]]
    if upset and not grave:
        # Someone who is upset is not also told what they got wrong.
        worries = [topic for topic in worries if topic.name in _TOPICS["attention"]]

    # The cap leaves a win and the step their places first.
    most = 1 if grave or aside else min(2, preflight.cap - 2)
    weighty = [topic for topic in worries[1:] if topic.weight >= _TOPICS["second_concern"]]
    concerns = _lines(speaker, "concern", worries[:1] + weighty, most)
    room = min(preflight.cap - 1 - len(concerns), 1 if len(concerns + aside) > 1 else 2)
    wins = [] if grave or "hard_news" in upset else _wins(speaker, good_news, room)
    step = _step(request, facts, speaker, [line.key for line in concerns[:1]] + told)

    opening = _opening(request, speaker, wins)
    closing = _closing(request, concerns, bool(upset))
    ending = _answer(preflight, speaker) or speaker.say("frame", closing)
    focus, second = [*concerns[:1], *step], concerns[1:]
    if second and second[0].key in _TOPICS["sympathy"]:
        focus, second = second + focus, []
    elif second:
        second = speaker.say("frame", "another") + second
    if request.kind == "weekly":
        return Outline((opening, _table(request, facts, speaker), wins, focus, second, ending))
    if upset:
        return Outline((aside or opening, wins, focus, ending))
    if aside and aside[0].key.removeprefix("mention.") in _TOPICS["glad"]:
        return Outline((opening + aside + wins if opening else wins + aside, focus, ending))
    return Outline((opening + wins, aside + focus, second, ending))


def _ranked(topics: list[Topic], speaker: Speaker) -> list[Topic]:
    def weight(topic: Topic) -> int:
        fatigue = topic.weight if topic.name in _TOPICS["rare"] else _TOPICS["fatigue"]
        return int(topic.weight - fatigue * speaker.times_said(topic.name))

    return sorted((topic for topic in topics if weight(topic) > 0), key=weight, reverse=True)


def _first(tries: Iterable[list[Line]]) -> list[Line]:
    return next(filter(None, tries), [])


def _lines(speaker: Speaker, role: str, topics: Iterable[Topic], most: int) -> list[Line]:
    said = (speaker.say(role, topic.name, topic) for topic in topics)
    return list(islice(chain.from_iterable(said), most))


def _wins(speaker: Speaker, good_news: list[Topic], room: int) -> list[Line]:
    """On the worst of days, the customer still checked in."""
    return _lines(speaker, "win", good_news, room) or speaker.say("win", "logged")


def _step(request: DraftRequest, facts: Facts, speaker: Speaker, raised: list[str]) -> list[Line]:
    has_meals = facts.keys() & {"calories", "protein"} or any(d.photos for d in request.covered)
    asks_for_meals = not has_meals and not speaker.times_said("step.log_meals")
    names = [*raised, *["log_meals"] * asks_for_meals, *_steady_steps(request, speaker)]
    return _first(map(speaker.advise, names))


def _steady_steps(request: DraftRequest, speaker: Speaker) -> list[str]:
    """Something to try when nothing needs fixing, the freshest first."""
    day = main_day(request)
    always = ["fibre", "prepare", "notice"]
    start = speaker.turn % len(always)
    timely = {
        "weekend": day.on.weekday() in (_THURSDAY, _FRIDAY),
        "recover": "exercised" in marks(day, request),
    }
    names = [name for name, fits in timely.items() if fits] + always[start:] + always[:start]
    return sorted(names, key=lambda name: speaker.times_said(f"step.{name}"))


def _opening(request: DraftRequest, speaker: Speaker, wins: list[Line]) -> list[Line]:
    if request.kind == "weekly":
        return speaker.say("frame", "opening")
    day = main_day(request)
    openings = {
        "opening_partial": day.partial and request.numbers,
        "opening_estimated": day.estimated and request.numbers,
        "opening_several": len(request.covered) > 1,
        "opening": not any(line.key in _TOPICS["greetings"] for line in wins),
    }
    return _first(speaker.say("frame", key) for key, fits in openings.items() if fits)


def _answer(preflight: Preflight, speaker: Speaker) -> list[Line]:
    """Rules cannot answer a question, but the reply must not pass over it."""
    key = preflight.reminder or ("question" if preflight.question.asks else None)
    return speaker.say("frame", key) if key else []


def _closing(request: DraftRequest, concerns: list[Line], upset: bool) -> str:
    if request.kind == "weekly":
        return "closing"
    if upset or any(line.key in _TOPICS["grave"] + _TOPICS["tender"] for line in concerns):
        return "closing_gentle"
    went_well = "energy_met" in marks(main_day(request), request) and not concerns
    # A note may hold news that rules cannot read, and a cheer would jar with it.
    return "closing_steady" if went_well and not request.note else "closing"


def _table(request: DraftRequest, facts: Facts, speaker: Speaker) -> list[Line]:
    rows = ["calories", "protein", "exercise", "sleep"]
    if "trend_change" in facts and not request.limited:
        change = facts["trend_change"].value
        rows.insert(2, "trend_fell" if change < 0 else "trend_rose" if change else "trend_same")
    return [line for row in rows for line in speaker.say("figures", f"row.{row}")]
