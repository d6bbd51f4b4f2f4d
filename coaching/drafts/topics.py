"""What is worth saying: every win and concern that the record supports, with its weight."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from coaching.days import Day
from coaching.drafts.facts import Facts, main_day
from coaching.drafts.marks import is_whole, marks
from coaching.drafts.policy import POLICY, meanings
from coaching.drafts.request import DraftRequest

_TOPICS, _HISTORY, _WEIGHT = POLICY["topics"], POLICY["history"], POLICY["weight"]
_WEIGHTS: dict[str, int] = _TOPICS["wins"] | _TOPICS["concerns"]
_SATURDAY = 5

_RECOVERS_FROM = {
    "energy_met": {"energy_high", "energy_low", "energy_very_low"},
    "protein_met": {"protein_low"},
    "sleep_good": {"sleep_short"},
    "water_good": {"water_low"},
    "condition_good": {"condition_low"},
}
# A topic makes these beside the point, or would be contradicted by them.
_OVERRIDES = {
    "energy_very_low": {"protein_low", "meals_skipped", "trend_down", "exercised", "resisted"},
    "energy_low": {"meals_skipped", "trend_stalled", "resisted"},
    "energy_high": {"fat_high", "energy_uneven"},
    "weekend_higher": {"energy_uneven", "energy_high"},
    "bloated": {"energy_low", "protein_low", "meals_skipped"},
    "condition_low": {"inactive"},
    "weight_doubtful": {"weighed", "trend_down", "trend_up", "trend_level", "goal_reached"},
    "weight_jump": {"weighed"},
    "trend_fast": {"energy_high"},
}


@dataclass(frozen=True)
class Topic:
    name: str
    times: int = 0  # days of the past week that showed it
    history: str | None = None  # "recovered" or "often"

    @property
    def is_win(self) -> bool:
        return self.name in _TOPICS["wins"]

    @property
    def weight(self) -> int:
        return _WEIGHTS[self.name] + (int(_TOPICS["boost"]) if self.history else 0)


def find_topics(request: DraftRequest, facts: Facts) -> list[Topic]:
    week = Counter(m for day in request.week_until(request.last_on) for m in marks(day, request))
    found = _daily(request, facts, week) if request.kind == "daily" else _weekly(request, week)
    topics = [*found, *map(Topic, _weight_topics(request, facts))]
    muted = {name for topic in topics for name in _OVERRIDES.get(topic.name, ())}
    if request.limited or not request.numbers:
        muted = muted.union(_TOPICS["delicate"])
    return [topic for topic in topics if topic.name in _WEIGHTS and topic.name not in muted]


def needs_attention(request: DraftRequest, facts: Facts) -> list[str]:
    """What the coach should see for themself, whether or not the draft speaks of it."""
    found = {mark for day in request.covered for mark in marks(day, request)}
    found.update(_weight_topics(request, facts))
    if request.kind == "daily" and any(map(_has_only_photos, request.covered)):
        found.add("photos_only")
    return [name for name in _TOPICS["attention"] if name in found]


def _has_only_photos(day: Day) -> bool:
    return day.photos > 0 and "calories_kcal" not in day.values


def _daily(request: DraftRequest, facts: Facts, week: Counter[str]) -> Iterator[Topic]:
    day = main_day(request)
    earlier = [each for each in request.days if each.on < day.on]
    before = marks(earlier[-1], request) if earlier and (day.on - earlier[-1].on).days == 1 else ()
    unwell = {m for each in request.covered for m in marks(each, request) if m in _TOPICS["unwell"]}
    for mark in sorted(marks(day, request) | unwell):
        if not _RECOVERS_FROM.get(mark, set()).isdisjoint(before):
            yield Topic(mark, week[mark], "recovered")
        else:
            yield Topic(mark, week[mark], "often" if week[mark] >= _HISTORY["habit_days"] else None)
    if week["rested"] >= _HISTORY["inactive_days"] and not week["exercised"]:
        yield Topic("inactive")
    if "resisted" in meanings("mentions", request.note):
        yield Topic("resisted")
    if _has_only_photos(day):
        yield Topic("photos_only")
    if "weight" in facts and "calories" not in facts:
        yield Topic("weighed")
    yield from map(Topic, _logging_topics(request, facts))


def _logging_topics(request: DraftRequest, facts: Facts) -> Iterator[str]:
    first = request.covered[0].on
    earlier = [day.on for day in request.days if day.on < first]
    if not earlier and not request.recent_replies:
        yield "first_day"
    elif earlier and (first - earlier[-1]).days > _HISTORY["break_days"]:
        yield "came_back"
    elif "streak" in facts and facts["streak"].value in _HISTORY["milestones"]:
        yield "milestone"


def _weekly(request: DraftRequest, week: Counter[str]) -> Iterator[Topic]:
    habits = {mark for mark, times in week.items() if times >= _HISTORY["habit_days"]}
    for mark in sorted(habits):
        # A week that went both ways is called by the way it went more often.
        rivals = _RECOVERS_FROM.get(mark, ())
        if all(week[mark] > week[rival] for rival in rivals) and mark != "under_way":
            yield Topic(mark, week[mark])
    if week["rested"] >= _HISTORY["inactive_days"] and not week["exercised"]:
        yield Topic("inactive")
    shares = {
        day.on: day.values["calories_kcal"] / request.targets.calories_kcal
        for day in request.covered
        if is_whole(day, request)
    }
    weekend = [share for on, share in shares.items() if on.weekday() >= _SATURDAY]
    weekdays = [share for on, share in shares.items() if on.weekday() < _SATURDAY]
    if len(weekdays) < _HISTORY["habit_days"]:
        return
    limits = POLICY["share_of_target"]
    if weekend and fmean(weekend) - max(1, fmean(weekdays)) >= limits["weekend_higher"]:
        yield Topic("weekend_higher")
    if max(shares.values()) - min(shares.values()) >= limits["energy_uneven"]:
        yield Topic("energy_uneven")


def _weight_topics(request: DraftRequest, facts: Facts) -> Iterator[str]:
    goal = request.profile["goal_type"]
    if request.kind == "daily" and (step := facts.get("weight_change")):
        if abs(step.value) >= _WEIGHT["doubtful_kg"]:
            yield "weight_doubtful"
            return
        if float(step.value) >= _WEIGHT["jump_kg"] and goal != "gain":
            yield "weight_jump"
    if "trend" not in facts:
        return
    trend, change = float(facts["trend"].value), float(facts["trend_change"].value)
    direction = {"lose": -1, "maintain": 0, "gain": 1}[goal]
    target = facts.get("weight_target")
    if -change >= _WEIGHT["fast_share"] * trend:
        yield "trend_fast"
    elif direction and target and direction * (trend - float(target.value)) >= 0:
        yield "goal_reached"
    elif direction * change >= _WEIGHT["moving_kg"]:
        yield "trend_down" if goal == "lose" else "trend_up"
    elif not direction and abs(change) <= _WEIGHT["moving_kg"]:
        yield "trend_level"
    elif direction and request.kind == "weekly":
        yield "trend_stalled"
