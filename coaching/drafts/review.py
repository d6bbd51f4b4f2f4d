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

_HISTORY = POLICY["history"]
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
    if "calories" not in facts:
        yield from _single_days(request, habits)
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


def _single_days(request: DraftRequest, habits: set[str]) -> Iterator[Topic]:
    """With few figures there are no habits to find, but there is still something to say."""
    days = request.covered
    last_seen = {mark: day.on for day in days for mark in sorted(marks(day, request) - habits)}
    yield from (Topic(f"{mark}_once", on=on) for mark, on in last_seen.items())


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
