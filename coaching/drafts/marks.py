"""What one day's check-in shows, measured against the customer's targets."""

from collections import Counter
from collections.abc import Iterator

from coaching.days import Day
from coaching.drafts.policy import POLICY
from coaching.drafts.request import DraftRequest
from coaching.pack import threshold

_SHARE = POLICY["share_of_target"]
_DAY = POLICY["day"]

RECOVERS_FROM = {
    "energy_met": {"energy_high", "energy_low", "energy_very_low"},
    "protein_met": {"protein_low"},
    "sleep_good": {"sleep_short"},
    "water_good": {"water_low"},
    "condition_good": {"condition_low"},
}


def amount(day: Day, field: str) -> float | None:
    value = day.values.get(field)
    return None if value is None else float(value)


def is_under_way(day: Day, request: DraftRequest) -> bool:
    """Today's meals so far must not be scolded as a whole day's."""
    calories, protein = amount(day, "calories_kcal"), amount(day, "protein_g")
    if day.on < request.today or day.values.get("meal_count", 0) >= request.profile["meal_count"]:
        return False
    if calories is not None:
        return bool(calories < _SHARE["under_way"] * request.targets.calories_kcal)
    return protein is not None and protein < _SHARE["under_way"] * request.targets.protein_g


def is_whole(day: Day, request: DraftRequest) -> bool:
    """The day's calories are known, and are all that was eaten."""
    return "calories_kcal" in day.values and not day.partial and not is_under_way(day, request)


def has_only_photos(day: Day) -> bool:
    return day.photos > 0 and "calories_kcal" not in day.values


def marks(day: Day, request: DraftRequest) -> frozenset[str]:
    return frozenset((*_intake_marks(day, request), *_body_marks(day)))


def tally(request: DraftRequest) -> Counter[str]:
    """On how many days of the past week each mark showed."""
    return Counter(m for day in request.week_until(request.last_on) for m in marks(day, request))


def _intake_marks(day: Day, request: DraftRequest) -> Iterator[str]:
    targets = request.targets
    under_way = is_under_way(day, request)
    # A lower bound can show that there was enough or too much, never that there was too little.
    all_counted = not under_way and not day.partial
    if under_way:
        yield "under_way"
    if (calories := amount(day, "calories_kcal")) is not None:
        share = calories / targets.calories_kcal
        if share >= _SHARE["energy_very_high"]:
            yield "energy_very_high"
        if share >= _SHARE["energy_high"]:
            yield "energy_high"
        elif all_counted:
            yield _energy_mark(calories, share)
        if all_counted and share < 1 and _ate_fewer_meals(day, request):
            yield "meals_skipped"
    if (protein := amount(day, "protein_g")) is not None:
        if 100 * protein >= threshold("protein_enough_percent") * targets.protein_g:
            yield "protein_met"
        elif all_counted and protein <= _SHARE["protein_low"] * targets.protein_g:
            yield "protein_low"
    if (fat := amount(day, "fat_g")) and fat >= _SHARE["fat_high"] * targets.fat_g:
        yield "fat_high"
    water = amount(day, "water_l")
    if water is not None and water >= threshold("water_enough_l"):
        yield "water_good"
    elif water is not None and water < _DAY["water_low_l"] and is_whole(day, request):
        yield "water_low"


def _energy_mark(calories: float, share: float) -> str:
    if share <= _SHARE["energy_very_low"] or calories < threshold("very_low_intake_kcal"):
        return "energy_very_low"
    if share <= _SHARE["energy_low"]:
        return "energy_low"
    on_target = round(100 * abs(share - 1), 6) <= threshold("calories_tolerance_percent")
    return "energy_met" if on_target else "energy_near"


def _ate_fewer_meals(day: Day, request: DraftRequest) -> bool:
    usual = request.profile["meal_count"]
    return bool(day.values.get("meal_count", usual) < usual)


def _body_marks(day: Day) -> Iterator[str]:
    values = day.values
    if (sleep := amount(day, "sleep_hours")) is not None:
        slept_badly = values.get("sleep_quality", _DAY["score_good"]) <= _DAY["score_low"]
        if sleep < threshold("sleep_short_hours"):
            yield "sleep_short"
        elif sleep >= threshold("sleep_enough_hours") and not slept_badly:
            yield "sleep_good"
    if (condition := values.get("condition")) is not None:
        if condition >= _DAY["score_good"]:
            yield "condition_good"
        elif condition <= _DAY["score_low"]:
            yield "condition_low"
    if values.get("digestion", "normal") != "normal":
        yield values["digestion"]
    if values.get("stress") == "high":
        yield "stress_high"
    if values.get("exercise_minutes") or values.get("exercise_kind", "none") != "none":
        yield "exercised"
    elif "exercise_minutes" in values or "exercise_kind" in values:
        yield "rested"
