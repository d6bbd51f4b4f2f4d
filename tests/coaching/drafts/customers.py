"""Invented customers, their check-ins, and requests for drafts."""

from dataclasses import replace
from datetime import date, timedelta

from coaching.days import Day
from coaching.drafts.request import DraftRequest
from coaching.targets import compute_targets

MONDAY = date(2026, 8, 24)


def listed(*items):
    return {"status": "provided" if items else "none", "items": list(items)}


GOLDEN = {
    "date_of_birth": "1990-01-15",
    "equation_sex_basis": "male",
    "height_cm": "180",
    "weight_kg": "80",
    "activity_category": "moderate",
    "activity_rationale": "주 3회 근력 운동을 합니다.",
    "goal_type": "maintain",
    "target_weight_kg": None,
    "target_date": None,
    "allergies": listed(),
    "intolerances": listed(),
    "religious_ethical_exclusions": listed(),
    "disliked_foods": listed(),
    "dietary_preferences": listed(),
    "conditions": listed(),
    "medications": listed(),
    "pregnancy_breastfeeding": False,
    "eating_disorder_risk": False,
    "cooking_access": "가스레인지, 전자레인지, 냉장고가 있어요.",
    "budget_band": "보통",
    "meal_count": 3,
    "schedule_constraints": "없어요.",
}
OFFICE_WORKER = GOLDEN | {
    "date_of_birth": "1993-05-02",
    "equation_sex_basis": "female",
    "height_cm": "163",
    "weight_kg": "68",
    "activity_category": "light",
    "goal_type": "lose",
    "target_weight_kg": "61",
    "allergies": listed("shrimp"),
    "disliked_foods": listed("cucumber"),
    "cooking_access": "전자레인지만 있어요",
    "budget_band": "낮음",
    "schedule_constraints": "점심은 구내식당, 야근이 잦아서 저녁이 늦어요",
}
LIFTER = GOLDEN | {
    "weight_kg": "72",
    "activity_rationale": "I lift four days a week.",
    "goal_type": "gain",
    "target_weight_kg": "77",
    "religious_ethical_exclusions": listed("vegan"),
    "cooking_access": "Full kitchen with a stove and an oven",
    "meal_count": 4,
    "schedule_constraints": "Mornings are rushed, I train at 6pm",
}
NURSE = GOLDEN | {
    "equation_sex_basis": "female",
    "height_cm": "160",
    "weight_kg": "55",
    "intolerances": listed("lactose"),
    "schedule_constraints": "3교대 근무예요",
}

FULL_DAY = {
    "weight_kg": "80",
    "calories_kcal": 2200,
    "carbs_g": 220,
    "protein_g": 150,
    "fat_g": 80,
    "meal_count": 3,
    "water_l": "2.5",
    "sleep_hours": "7.5",
    "sleep_quality": 4,
    "condition": 4,
    "digestion": "normal",
    "stress": "low",
    "exercise_kind": "strength",
    "exercise_minutes": 60,
}


def days_of(*check_ins):
    """One a day from MONDAY on: values, a Day, or None for a gap."""
    dated = (
        (MONDAY + timedelta(at), each) for at, each in enumerate(check_ins) if each is not None
    )
    return tuple(
        replace(each, on=on) if isinstance(each, Day) else Day(on, each) for on, each in dated
    )


def request_for(*check_ins, profile=GOLDEN, **changes):
    """The request for a reply to the last check-in, on the morning after."""
    days = days_of(*check_ins or [FULL_DAY])
    request = DraftRequest(
        kind="daily",
        language="ko",
        profile=profile,
        targets=compute_targets(profile, MONDAY),
        days=days,
        answering=(days[-1].on,),
        recent_replies=(),
        numbers=True,
        held=False,
        limited=False,
        salt="invented",
        today=days[-1].on + timedelta(1),
    )
    return replace(request, **changes)


def noting(note, **changes):
    return request_for(FULL_DAY | {"note": note}, **changes)
