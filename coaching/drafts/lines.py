"""Turns a topic into a sentence for one customer, keeping count of the figures that it states."""

from dataclasses import dataclass
from datetime import date

from coaching.drafts.facts import Facts, count, main_day
from coaching.drafts.foods import name_foods
from coaching.drafts.notes import mentions
from coaching.drafts.phrases import PHRASES, Phrasebook, fill, wordings
from coaching.drafts.policy import POLICY, meanings
from coaching.drafts.request import WEEK, DraftRequest
from coaching.drafts.topic import Topic
from coaching.drafts.verification import check_foods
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
        # "0 kcal off" and "1 minutes" are true, but nobody says them.
        self._facts = {
            name: fact
            for name, fact in facts.items()
            if fact.value and (fact.value != 1 or fact.unit not in ("minutes", "hours", "days"))
        }
        self._tags = _tags(request)
        # Customers start at different places, so that one batch does not read as one text.
        self.turn = request.last_on.toordinal() + int(digest(request.profile)[:6], 16)
        self._book = Phrasebook(request.language, request.recent_replies, self.turn)
        self._words = self._day_words()
        self._roles_said: set[str] = set()

    def say(self, role: str, key: str, topic: Topic | None = None, **words: str) -> list[Line]:
        """One line, or none if the catalogue has no wording that can be filled."""
        named = {slot: (slot, fact) for slot, fact in self._facts.items()}
        tags = self._tags | ({"also"} if role in self._roles_said else set())
        words |= self._words
        if topic and topic.times:
            named["times"] = (f"{topic.name}_days", count(topic.times))
        if topic and topic.history:
            tags.add(topic.history)
        if topic and topic.on:
            words["when"] = self._weekday(topic.on)
        if not self._request.numbers:
            named = {}
        values = words | {slot: fact for slot, (_, fact) in named.items()}
        for wording in self._book.options(self._prefix + key, words, named, tags):
            text = fill(wording, values)
            # A restriction in the customer's own words can match any sentence.
            if any(check_foods(text, self._request.profile)):
                continue
            self._book.use(wording)
            if not (topic and topic.greets):
                self._roles_said.add(role)
            stated = dict(named[slot] for slot in sorted(wording.slots & named.keys()))
            return [Line(role, key, wording.id, text, stated)]
        return []

    def advise(self, name: str) -> list[Line]:
        """The next step for a topic, with foods that suit this customer."""
        name = name.removesuffix("_once")
        if not wordings(self._request.language, f"{self._prefix}step.{name}"):
            return []
        return self.say("step", f"step.{name}", foods=name_foods(self._request, name, self.turn))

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


def _tags(request: DraftRequest) -> set[str]:
    situation = "\n".join(request.profile.get(field) or "" for field in _SITUATION_FIELDS)
    holds = {
        "limited": request.limited,
        "delicate": request.delicate,
        "every_day": len(request.week_until(request.last_on)) == WEEK.days,
    }
    tags = {tag for tag in holds if holds[tag]}
    tags.update(meanings("circumstances", situation), mentions(request.note))
    # A goal is a matter of weight, so it colours no wording where weight is not spoken of.
    return tags if request.delicate else tags | {request.profile["goal_type"]}
