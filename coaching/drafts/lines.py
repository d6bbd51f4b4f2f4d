"""Turns a topic into a sentence for one customer, keeping count of the figures that it states."""

from dataclasses import dataclass
from datetime import date

from coaching.drafts.facts import Facts, count, main_day
from coaching.drafts.phrases import PHRASES, Phrasebook, fill
from coaching.drafts.policy import POLICY, meanings
from coaching.drafts.request import DraftRequest
from coaching.drafts.topics import Topic
from coaching.foods.suggest import suggest
from compiler.digests import digest

_SITUATION_FIELDS = ("cooking_access", "schedule_constraints")


@dataclass(frozen=True)
class Line:
    role: str  # win, concern and step are claims; frame, figures and aside are not
    key: str
    wording: str
    text: str
    facts: Facts


class Speaker:
    def __init__(self, request: DraftRequest, facts: Facts) -> None:
        self._request = request
        self._prefix = "week." if request.kind == "weekly" else ""
        # "0 minutes" and "0 kcal off" are true, but nobody says them.
        self._facts = {name: fact for name, fact in facts.items() if fact.value}
        situation = "\n".join(request.profile.get(field) or "" for field in _SITUATION_FIELDS)
        tags = (request.profile["goal_type"], *meanings("circumstances", situation))
        # Customers start at different places, so that one batch does not read as one text.
        self.turn = request.last_on.toordinal() + int(digest(request.profile)[:6], 16)
        self._book = Phrasebook(request.language, request.recent_replies, tags, self.turn)
        self._words = self._day_words()

    def say(self, role: str, key: str, topic: Topic | None = None, **words: str) -> list[Line]:
        """One line, or none if the catalogue has no wording that can be filled."""
        named = {slot: (slot, fact) for slot, fact in self._facts.items()}
        if topic and topic.times:
            named["times"] = (f"{topic.name}_days", count(topic.times))
        if not self._request.numbers:
            named = {}
        words |= self._words
        wording = self._book.choose(self._prefix + key, words, named, topic and topic.history)
        if wording is None:
            return []
        text = fill(wording, words | {slot: fact for slot, (_, fact) in named.items()})
        stated = dict(named[slot] for slot in sorted(wording.slots & named.keys()))
        return [Line(role, key, wording.id, text, stated)]

    def advise(self, name: str) -> list[Line]:
        """The next step for a topic, with foods that suit this customer."""
        request = self._request
        need = POLICY["topics"]["needs"].get(name, "protein")
        match suggest(request.profile, need, request.language, seed=self.turn):
            case (one, other, *_):
                foods = PHRASES.text(request.language, "either", one=one, other=other)
            case (only,):
                foods = only
            case _:
                foods = PHRASES.text(request.language, "any_food")
        return self.say("step", f"step.{name}", foods=foods)

    def times_said(self, key: str) -> int:
        return self._book.times_said(self._prefix + key, POLICY["topics"]["replies_remembered"])

    def _day_words(self) -> dict[str, str]:
        # Days go by name: a draft written tonight may be approved tomorrow, when "today" is wrong.
        request, day = self._request, main_day(self._request)
        kind = day.values.get("exercise_kind")
        sport = kind if kind in ("strength", "cardio") else "other"
        return {
            "day": self._weekday(day.on),
            "first": self._weekday(request.covered[0].on),
            "last": self._weekday(request.covered[-1].on),
            "sport": PHRASES.text(request.language, f"sport.{sport}"),
        }

    def _weekday(self, on: date) -> str:
        return PHRASES.text(self._request.language, "weekdays").splitlines()[on.weekday()]
