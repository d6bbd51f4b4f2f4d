"""Rules across fields. Each runs only when all of its fields were understood."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

from compiler.readers.choices import described_activity
from compiler.readers.preferences import wanted_words
from compiler.reading import Context
from compiler.reasons import Ask, Hold, Review
from compiler.restrictions import conflicts

UNDERWEIGHT_BMI = 18.5
USUAL_BMI = (13, 60)
MAINTAINED_WITHIN = 0.05  # of body weight
# Half as much again as the top of the advised pace: 1% of weight a week down (Helms 2014), and
# 0.5% up (Iraki 2019).
FASTEST_WEEKLY_LOSS, FASTEST_WEEKLY_GAIN = 0.015, 0.0075
ACTIVITY_LEVELS = ("sedentary", "light", "moderate", "very_active", "extra_active")


@dataclass(frozen=True)
class Rule:
    reason: Ask | Hold | Review
    fields: tuple[str, ...]  # the first is the one that is asked about, held or reviewed
    is_broken: Callable[..., bool]  # takes the context, then the value of each field


def _bmi(weight_kg: str, height_cm: str) -> float:
    return float(weight_kg) / (float(height_cm) / 100) ** 2


def _unusual_build(_: Context, weight: str, height: str) -> bool:
    return not USUAL_BMI[0] <= _bmi(weight, height) <= USUAL_BMI[1]


def _underweight_loss(_: Context, goal: str, weight: str, height: str) -> bool:
    return goal == "lose" and _bmi(weight, height) < UNDERWEIGHT_BMI


def _underweight_target(_: Context, target: str, weight: str, height: str) -> bool:
    return float(target) < float(weight) and _bmi(target, height) < UNDERWEIGHT_BMI


def _against_goal(_: Context, target: str, weight: str, goal: str) -> bool:
    change = float(target) / float(weight) - 1
    if goal == "maintain":
        return abs(change) > MAINTAINED_WITHIN
    return change >= 0 if goal == "lose" else change <= 0


def _too_fast(context: Context, by: str, target: str, weight: str) -> bool:
    start = max(context.reference_date, context.planned_starts_on)
    weekly = (float(target) / float(weight) - 1) / ((date.fromisoformat(by) - start).days / 7)
    return not -FASTEST_WEEKLY_LOSS <= weekly <= FASTEST_WEEKLY_GAIN


def _activity_mismatch(_: Context, category: str, rationale: str) -> bool:
    level = ACTIVITY_LEVELS.index(category)
    described = [ACTIVITY_LEVELS.index(found) for found in described_activity(rationale)]
    # A desk job beside hard training is an active week, so the most active thing counts.
    return bool(described) and abs(level - max(described)) >= 2 + (level > max(described))


def _wants_forbidden(_: Context, preferences: dict[str, Any], ruled_out: dict[str, Any]) -> bool:
    if not preferences["items"] or not ruled_out["items"]:
        return False
    found = conflicts(wanted_words(preferences["items"]), {"allergies": ruled_out})
    return any(not conflict.hidden for conflict in found)


def _male_and_pregnant(_: Context, sex: str, pregnant: bool) -> bool:
    return sex == "male" and pregnant


RULES = (
    Rule(
        Ask.SEX_AGAINST_PREGNANCY,
        ("equation_sex_basis", "pregnancy_breastfeeding"),
        _male_and_pregnant,
    ),
    Rule(Ask.UNUSUAL_BUILD, ("weight_kg", "height_cm"), _unusual_build),
    Rule(Ask.ACTIVITY_MISMATCH, ("activity_category", "activity_rationale"), _activity_mismatch),
    Rule(Hold.UNDERWEIGHT_LOSS, ("goal_type", "weight_kg", "height_cm"), _underweight_loss),
    Rule(Ask.TARGET_AGAINST_GOAL, ("target_weight_kg", "weight_kg", "goal_type"), _against_goal),
    Rule(
        Review.UNDERWEIGHT_TARGET,
        ("target_weight_kg", "weight_kg", "height_cm"),
        _underweight_target,
    ),
    Rule(Ask.PACE_TOO_FAST, ("target_date", "target_weight_kg", "weight_kg"), _too_fast),
    Rule(Ask.PREFERENCE_CONFLICT, ("dietary_preferences", "allergies"), _wants_forbidden),
    Rule(
        Ask.PREFERENCE_CONFLICT,
        ("dietary_preferences", "religious_ethical_exclusions"),
        _wants_forbidden,
    ),
)
