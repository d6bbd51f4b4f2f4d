"""Invented people and logs for the tests of coaching's numbers."""

from datetime import date, timedelta

from coaching.days import Day

TODAY = date(2026, 8, 18)
GOLDEN = {
    "date_of_birth": "1990-01-15",
    "equation_sex_basis": "male",
    "height_cm": "180",
    "weight_kg": "80",
    "activity_category": "moderate",
    "goal_type": "maintain",
    "target_weight_kg": None,
    "target_date": None,
    "meal_count": 3,
}


def log(weights=(), intakes=(), **marks):
    """A day for each weight or intake, from TODAY on. None is a gap."""
    days = [
        Day(TODAY + timedelta(at), {}, **marks) for at in range(max(len(weights), len(intakes)))
    ]
    for day, kg in zip(days, weights, strict=False):
        day.values.update({} if kg is None else {"weight_kg": f"{kg:.1f}"})
    for day, kcal in zip(days, intakes, strict=False):
        day.values.update({} if kcal is None else {"calories_kcal": kcal})
    return days


def weights_of(intakes, spends, start_kg=80.0):
    """The morning weights of someone who eats `intakes` and spends the same each day."""
    weights = [start_kg]
    for kcal in intakes[:-1]:
        weights.append(weights[-1] + (kcal - spends) / 7700)
    return weights
