"""What a week's check-ins show that no single day does."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean

from coaching.drafts.facts import Facts
from coaching.drafts.marks import RECOVERS_FROM, has_only_photos, is_whole, marks
from coaching.drafts.policy import POLICY
from coaching.drafts.request import WEEK, DraftRequest
from coaching.drafts.topic import Topic

_TOPICS, _HISTORY = POLICY["topics"], POLICY["history"]
_SATURDAY = 5


def weekly_topics(request: DraftRequest, facts: Facts, week: Counter[str]) -> Iterator[Topic]:
    habits = {mark for mark, times in week.items() if times >= _HISTORY["habit_days"]}
    for mark in sorted(habits):
        # A week that went both ways is called by the way it went more often.
        rivals = RECOVERS_FROM.get(mark, ())
        if all(week[mark] > week[rival] for rival in rivals) and mark != "under_way":
            yield Topic(mark, week[mark])
    if "protein_before" in facts:
        rise = float(facts["protein"].value - facts["protein_before"].value)
        if rise >= POLICY["share_of_target"]["protein_rose"] * request.targets.protein_g:
            yield Topic("protein_rose")
    yield from _logging(request)
    yield from _single_days(request, habits, sparse="calories" not in facts)
    yield from _average(request, facts)
    yield from _rhythm(request)


def _logging(request: DraftRequest) -> Iterator[Topic]:
    days = request.covered
    if 2 * sum(map(has_only_photos, days)) >= len(days):
        yield Topic("photos_only")
    days_known = (request.last_on - request.days[0].on).days + 1
    if min(days_known, WEEK.days) - len(days) >= _HISTORY["patchy_days"]:
        yield Topic("patchy")
    for earlier, later in pairwise(request.days):
        if later in days and (later.on - earlier.on).days > _HISTORY["break_days"]:
            yield Topic("came_back")
            break


def _single_days(request: DraftRequest, habits: set[str], *, sparse: bool) -> Iterator[Topic]:
    """What is grave counts even once. With few figures, so does anything else."""
    last_seen = {
        "unwell" if mark in _TOPICS["unwell"] else mark: day.on
        for day in request.covered
        for mark in sorted(marks(day, request) - habits)
        if sparse or mark in _TOPICS["grave"]
    }
    yield from (Topic(f"{mark}_once", on=on) for mark, on in last_seen.items())


def _average(request: DraftRequest, facts: Facts) -> Iterator[Topic]:
    """A week can be far off target without any one kind of day being a habit."""
    if "calories" in facts:
        share = float(facts["calories"].value) / request.targets.calories_kcal
        if share <= POLICY["share_of_target"]["energy_low"]:
            yield Topic("average_low")
        elif share >= POLICY["share_of_target"]["energy_high"]:
            yield Topic("average_high")


def _rhythm(request: DraftRequest) -> Iterator[Topic]:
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
