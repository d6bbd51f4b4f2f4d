"""What is worth saying: every win and concern that the record supports, with its weight."""

from collections import Counter
from collections.abc import Iterator

from coaching.drafts.facts import Facts, main_day
from coaching.drafts.marks import RECOVERS_FROM, has_only_photos, marks, tally
from coaching.drafts.notes import mentions
from coaching.drafts.policy import POLICY
from coaching.drafts.request import DraftRequest
from coaching.drafts.review import weekly_topics
from coaching.drafts.topic import WEIGHTS, Topic

_TOPICS, _HISTORY, _WEIGHT = POLICY["topics"], POLICY["history"], POLICY["weight"]

# A topic makes these beside the point, or would be contradicted by them.
_OVERRIDES = {
    "energy_very_low": {"protein_low", "meals_skipped", "trend_down", "exercised", "resisted"},
    "energy_low": {"protein_low", "meals_skipped", "trend_stalled", "resisted", "trend_down"},
    "average_low": {
        "energy_low",
        "energy_very_low_once",
        "protein_low",
        "trend_down",
        "trend_stalled",
    },
    "average_high": {"energy_high", "fat_high"},
    "made_up": {"energy_low"},
    "came_back": {"patchy"},
    "protein_met": {"protein_low"},
    "protein_rose": {"protein_met"},
    "sleep_short_once": {"stress_high_once"},
    "energy_high": {"fat_high", "energy_uneven"},
    "weekend_higher": {"energy_uneven", "energy_high", "average_high"},
    "bloated": {"energy_low", "protein_low", "meals_skipped"},
    "condition_low": {"inactive"},
    "weight_doubtful": {"weighed", "trend_down", "trend_up", "trend_level", "goal_reached"},
    "weight_jump": {"weighed"},
    "trend_fast": {"energy_high", "average_high"},
}


def find_topics(request: DraftRequest, facts: Facts) -> list[Topic]:
    week = tally(request)
    found = (_daily if request.kind == "daily" else weekly_topics)(request, facts, week)
    topics = [*found, *map(Topic, _weight_topics(request, facts))]
    if week["rested"] >= _HISTORY["inactive_days"] and not week["exercised"]:
        topics.append(Topic("inactive"))
    if request.delicate:
        topics = [topic for topic in topics if topic.name not in _TOPICS["delicate"]]
    muted = {name for topic in topics for name in _OVERRIDES.get(topic.name, ())}
    return [topic for topic in topics if topic.name in WEIGHTS and topic.name not in muted]


def needs_attention(request: DraftRequest, facts: Facts) -> list[str]:
    """What the coach should see for themself, whether or not the draft speaks of it."""
    found = {mark for day in request.covered for mark in marks(day, request)}
    found.update(_weight_topics(request, facts))
    if request.kind == "daily" and any(map(has_only_photos, request.covered)):
        found.add("photos_only")
    return [name for name in _TOPICS["attention"] if name in found]


def _daily(request: DraftRequest, facts: Facts, week: Counter[str]) -> Iterator[Topic]:
    day = main_day(request)
    earlier = [each for each in request.days if each.on < day.on]
    before = marks(earlier[-1], request) if earlier and (day.on - earlier[-1].on).days == 1 else ()
    unwell = {m for each in request.covered for m in marks(each, request) if m in _TOPICS["unwell"]}
    for mark in sorted(marks(day, request) | unwell):
        if not RECOVERS_FROM.get(mark, set()).isdisjoint(before):
            yield Topic(mark, week[mark], "recovered")
        else:
            yield Topic(mark, week[mark], "often" if week[mark] >= _HISTORY["habit_days"] else None)
    if "energy_high" in before and "energy_low" in marks(day, request):
        yield Topic("made_up")
    told = set(mentions(request.note)) - marks(day, request)
    yield from map(Topic, sorted(told & {"resisted", "meals_skipped"}))
    if has_only_photos(day):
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
    elif change >= _WEIGHT["fast_share"] * trend:
        yield "trend_fast_gain"
    elif direction and target and direction * (trend - float(target.value)) >= 0:
        yield "goal_reached"
    elif direction * change >= _WEIGHT["moving_kg"]:
        yield "trend_down" if goal == "lose" else "trend_up"
    elif not direction and abs(change) <= _WEIGHT["moving_kg"]:
        yield "trend_level"
    elif direction and request.kind == "weekly":
        yield "trend_stalled"
