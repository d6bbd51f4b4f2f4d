"""The shape of a reply: what went well, what matters most, and one next step."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice

from coaching.drafts.facts import Facts, main_day
from coaching.drafts.lines import Line, Speaker
from coaching.drafts.marks import marks
from coaching.drafts.policy import POLICY, meanings
from coaching.drafts.preflight import Preflight
from coaching.drafts.request import DraftRequest
from coaching.drafts.topics import Topic, find_topics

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
    worries = [topic for topic in topics if not topic.is_win]
    grave = bool(worries) and worries[0].name in _TOPICS["grave"]
    # The cap leaves a win and the step their places first.
    room = preflight.cap - 2
    others = [topic for topic in worries[1:] if topic.weight >= _TOPICS["second_concern"]]
    concerns = _lines(speaker, "concern", worries[:1] + others, 1 if grave else min(2, room))
    asides = [] if grave else _asides(request, speaker)
    room_for_wins = 1 + room - len(concerns)
    wanted = 3 - len(concerns) - len(asides)
    good_news = [] if grave else [topic for topic in topics if topic.is_win]
    wins = _lines(speaker, "win", good_news, max(1, min(wanted, room_for_wins)))
    if not grave and len(wins) < min(room_for_wins, 2 - len(concerns) or 1):
        wins += speaker.say("win", "logged")
    step = _step(request, facts, speaker, concerns)
    opening = speaker.say("frame", _opening(request))
    ending = _answer(preflight, speaker) or speaker.say("frame", _closing(request, concerns))
    # The step follows the concern that it answers; a second concern comes before both.
    focus = [*asides, *reversed(concerns), *step]
    if request.kind == "weekly":
        return Outline((opening, _table(request, facts, speaker), wins, focus, ending))
    return Outline((opening + wins, focus, ending))


def _ranked(topics: list[Topic], speaker: Speaker) -> list[Topic]:
    weights = {t: t.weight - _TOPICS["fatigue"] * speaker.times_said(t.name) for t in topics}
    return sorted((t for t in topics if weights[t] > 0), key=weights.__getitem__, reverse=True)


def _lines(speaker: Speaker, role: str, topics: Iterable[Topic], most: int) -> list[Line]:
    said = (speaker.say(role, topic.name, topic) for topic in topics)
    return list(islice(chain.from_iterable(said), most))


def _asides(request: DraftRequest, speaker: Speaker) -> list[Line]:
    """A word on what the note mentions, unless it may be saying that it did not happen."""
    mentions = meanings("mentions", request.note)
    if not mentions or {"denied", "resisted"} & set(mentions):
        return []
    return speaker.say("aside", f"mention.{mentions[0]}")


def _step(request: DraftRequest, facts: Facts, speaker: Speaker, raised: list[Line]) -> list[Line]:
    names = [line.key for line in raised]
    if "calories" not in facts and not any(day.photos for day in request.covered):
        names.append("log_meals")
    names += _steady_steps(request, speaker)
    return next(filter(None, map(speaker.advise, names)))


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


def _opening(request: DraftRequest) -> str:
    day = main_day(request)
    if request.kind == "weekly":
        return "opening"
    if day.partial:
        return "opening_partial"
    if day.estimated:
        return "opening_estimated"
    return "opening_several" if len(request.covered) > 1 else "opening"


def _answer(preflight: Preflight, speaker: Speaker) -> list[Line]:
    """Rules cannot answer a question, but the reply must not pass over it."""
    key = preflight.reminder or ("question" if preflight.question.asks else None)
    return speaker.say("frame", key) if key else []


def _closing(request: DraftRequest, concerns: list[Line]) -> str:
    if request.kind == "weekly":
        return "closing"
    if any(line.key in _TOPICS["grave"] + _TOPICS["tender"] for line in concerns):
        return "closing_gentle"
    went_well = "energy_met" in marks(main_day(request), request) and not concerns
    return "closing_steady" if went_well else "closing"


def _table(request: DraftRequest, facts: Facts, speaker: Speaker) -> list[Line]:
    rows = ["calories", "protein", "exercise", "sleep"]
    if "trend_change" in facts and not request.limited:
        change = facts["trend_change"].value
        rows.insert(2, "trend_fell" if change < 0 else "trend_rose" if change else "trend_same")
    return [line for row in rows for line in speaker.say("figures", f"row.{row}")]
