"""A customer's daily targets. This file picks the rules; the pack holds their arithmetic."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Self

from coaching.pack import CannotCompute, Value, Worksheet, threshold
from compiler.catalogue import Catalogue, Language
from compiler.digests import Json

# The four targets, each with the name of its floor.
FLOORS = {
    "calories_kcal": "floor_kcal",
    "protein_g": "protein_floor_g",
    "carbs_g": "carbs_floor_g",
    "fat_g": "fat_floor_g",
}
_FIGURES = (*FLOORS, "resting_kcal", "expenditure_kcal", "floor_kcal")

_WORDING = Catalogue("coaching", "targets")


@dataclass(frozen=True)
class Targets:
    calories_kcal: int
    protein_g: int
    carbs_g: int
    fat_g: int
    resting_kcal: int
    expenditure_kcal: int
    floor_kcal: int
    meal_count: int
    # One meal's even share of each of the four targets, under the same names.
    per_meal: dict[str, int]
    # What the coach's own figures put under a floor, for them to confirm.
    below_floor: tuple[str, ...]
    traces: tuple[Json, ...]

    def to_json(self) -> Json:
        return vars(self) | {"below_floor": list(self.below_floor), "traces": list(self.traces)}

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        tuples: Json = {name: tuple(stored[name]) for name in ("below_floor", "traces")}
        return cls(**stored | tuples)


def compute_targets(
    profile: Json,
    on: date,
    *,
    limited: bool = False,
    overrides: Mapping[str, int] | None = None,
    weight_kg: str | None = None,
) -> Targets:
    """`limited` allows no deficit; `weight_kg` is a weight more recent than the profile's."""
    overrides = overrides or {}
    chosen = {f"chosen_{name}": value for name, value in overrides.items()}
    sheet = profile_sheet(profile, on, weight_kg, **chosen)
    for rule_id in ("resting_energy", "daily_expenditure", "reference_weight"):
        sheet.apply(rule_id)
    for rule_id in ("calorie_floor", "protein_floor", "carbs_floor", "fat_floor"):
        sheet.apply(rule_id)
    set_balance(sheet, profile["goal_type"], limited=limited)
    sheet.apply("calorie_target")
    for name, value in overrides.items():
        if name not in FLOORS or value < 0:
            raise CannotCompute("out_of_range", name)
        sheet.apply("set_by_coach", name, chosen=f"chosen_{name}")
    _share_energy(sheet, overrides)
    if overrides:
        _check_possible(sheet)
    per_meal = {name: int(sheet.apply("per_meal", f"meal_{name}", daily=name)) for name in FLOORS}
    return Targets(
        **{name: int(sheet[name]) for name in _FIGURES},
        meal_count=profile["meal_count"],
        per_meal=per_meal,
        below_floor=_below_floor(sheet, overrides),
        traces=tuple(map(sheet.trace, [*_FIGURES, *(f"meal_{name}" for name in FLOORS)])),
    )


def describe_targets(targets: Targets, language: Language) -> str:
    lines = [
        _WORDING.text(language, "daily", **vars(targets)),
        _WORDING.text(language, "per_meal", **targets.per_meal, meal_count=targets.meal_count),
        _WORDING.text(language, "expenditure", **vars(targets)),
    ]
    return "\n".join(lines)


def profile_sheet(profile: Json, on: date, weight_kg: Value | None, **more: Value) -> Worksheet:
    """A worksheet that holds what the rules need to know of a customer."""
    try:
        born = date.fromisoformat(profile["date_of_birth"])
        facts = {
            "age_years": on.year - born.year - ((on.month, on.day) < (born.month, born.day)),
            "sex_basis": profile["equation_sex_basis"],
            "height_cm": profile["height_cm"],
            "weight_kg": weight_kg or profile["weight_kg"],
            "activity": profile["activity_category"],
            "meal_count": profile["meal_count"],
        }
    except KeyError as missing:
        raise CannotCompute("bad_input", missing.args[0]) from None
    if profile.get("target_weight_kg"):
        facts["target_weight_kg"] = profile["target_weight_kg"]
        if profile.get("target_date") and (due := date.fromisoformat(profile["target_date"])) > on:
            facts["days_left"] = (due - on).days
    return Worksheet(**facts, **more)


def set_balance(sheet: Worksheet, goal: str, *, limited: bool) -> None:
    """Work out `balance_kcal`: how far over or under expenditure the goal asks to eat."""
    losing = goal == "lose"
    if goal == "maintain" or _arrived(sheet, losing):
        sheet.apply("maintenance")
    elif losing and (limited or sheet["weight_kg"] <= sheet.apply("lowest_healthy_weight")):
        sheet.apply("no_deficit")
    else:
        if "days_left" in sheet:
            sheet.apply("dated_loss_pace" if losing else "dated_gain_pace")
        else:
            sheet.apply("usual_loss_pace" if losing else "usual_gain_pace")
        sheet.apply("pace_energy")
        sheet.apply("deficit" if losing else "surplus")


def _arrived(sheet: Worksheet, losing: bool) -> bool:
    if "target_weight_kg" not in sheet:
        return False
    above_target = sheet["weight_kg"] - sheet["target_weight_kg"]
    return above_target <= 0 if losing else above_target >= 0


def _share_energy(sheet: Worksheet, overrides: Mapping[str, int]) -> None:
    """Fill in what the coach left open. The last open target takes up the remainder."""
    order = ("protein_g", "calories_kcal", "fat_g", "carbs_g")
    still_open = [name for name in order if name not in overrides]
    if "protein_g" in still_open[:-1]:
        sheet.apply("protein_need")
        sheet.apply("protein_target")
    if "fat_g" in still_open[:-1]:
        sheet.apply("fat_target")
    remainders = {
        "protein_g": "protein_remainder",
        "calories_kcal": "macro_energy",
        "fat_g": "fat_remainder",
        "carbs_g": "carbs_remainder",
    }
    if still_open:
        sheet.apply(remainders[still_open[-1]], still_open[-1])


def _check_possible(sheet: Worksheet) -> None:
    calories = sheet["calories_kcal"]
    if not 0 < calories <= threshold("highest_target_kcal"):
        raise CannotCompute("out_of_range", "calories_kcal")
    for name in FLOORS:
        if sheet[name] < 0:
            raise CannotCompute("no_room", name)
    gap_percent = 100 * abs(sheet.apply("macro_energy") - calories) / calories
    if gap_percent > threshold("calories_tolerance_percent"):
        raise CannotCompute("does_not_add_up", "calories_kcal")


def _below_floor(sheet: Worksheet, overrides: Mapping[str, int]) -> tuple[str, ...]:
    low = [name for name, floor in FLOORS.items() if overrides and sheet[name] < sheet[floor]]
    if "calories_kcal" in low:  # then it goes without saying that what follows from it is low
        return tuple(name for name in low if name == "calories_kcal" or name in overrides)
    return tuple(low)
