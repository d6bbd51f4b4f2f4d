"""Reason codes. They are stored and digested, so a value never changes its meaning."""

from enum import StrEnum


class Ask(StrEnum):
    """Why the customer is asked again."""

    UNREADABLE = "unreadable"
    TOO_LONG = "too_long"
    AMBIGUOUS = "ambiguous"
    OUT_OF_RANGE = "out_of_range"
    UNIT_UNCLEAR = "unit_unclear"
    INCOMPLETE_DATE = "incomplete_date"
    IMPOSSIBLE_DATE = "impossible_date"
    LUNAR_DATE = "lunar_date"
    SWAPPABLE_DATE = "swappable_date"
    NEEDS_ITEMS = "needs_items"
    UNSURE_ITEMS = "unsure_items"
    NEEDS_UNIT = "needs_unit"
    NEEDS_WEIGHT = "needs_weight"
    TARGET_AGAINST_GOAL = "target_against_goal"
    TARGET_BEFORE_START = "target_before_start"
    PACE_TOO_FAST = "pace_too_fast"
    UNUSUAL_BUILD = "unusual_build"
    PREFERENCE_CONFLICT = "preference_conflict"
    SEX_AGAINST_PREGNANCY = "sex_against_pregnancy"
    ACTIVITY_MISMATCH = "activity_mismatch"
    WEIGHT_JUMP = "weight_jump"


# Unlikely rather than wrong: the customer may say that the answer stands.
CONFIRMABLE = frozenset(
    {
        Ask.UNIT_UNCLEAR,
        Ask.PACE_TOO_FAST,
        Ask.UNUSUAL_BUILD,
        Ask.PREFERENCE_CONFLICT,
        Ask.SEX_AGAINST_PREGNANCY,
        Ask.ACTIVITY_MISMATCH,
        Ask.WEIGHT_JUMP,
    }
)


class Hold(StrEnum):
    """Why nothing goes ahead until the coach has decided."""

    CONDITION = "condition"
    MEDICATION = "medication"
    PREGNANCY = "pregnancy_breastfeeding"
    EATING_DISORDER = "eating_disorder_risk"
    MINOR = "minor"
    UNDERWEIGHT_LOSS = "underweight_loss"
    UNSURE = "unsure"
    DECLINED = "declined"
    UNCLEAR = "unclear_answer"


class Review(StrEnum):
    """What the coach must look at before approving."""

    UNKNOWN_FOOD = "unknown_food"
    UNREAD_WORDS = "unread_words"
    UNDERWEIGHT_TARGET = "underweight_target"
