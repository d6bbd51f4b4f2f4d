"""The weekly change of calorie target that the logs call for, for the coach to approve."""

from collections.abc import Sequence
from dataclasses import dataclass

from coaching.days import Day
from coaching.pack import threshold
from coaching.targets import Targets, profile_sheet, set_balance
from coaching.trend import estimate
from coaching.warning_signs import warning_signs
from compiler.digests import Json

_DAYS_WEIGHED = 28


@dataclass(frozen=True)
class Adjustment:
    calories_kcal: int
    expenditure_kcal: int
    expenditure_sd: int
    traces: tuple[Json, ...]

    def to_json(self) -> Json:
        return vars(self) | {"traces": list(self.traces)}


def propose(
    profile: Json, targets: Targets, days: Sequence[Day], *, limited: bool = False
) -> Adjustment | None:
    """None when the data are too few, or the change too small or too uncertain to matter."""
    points = estimate(days, targets.expenditure_kcal)
    if not points or not points[-1].enough:
        return None
    now = points[-1]
    expenditure_kcal = int(round(now.expenditure_kcal, -1))
    sheet = profile_sheet(
        profile,
        now.on,
        round(now.trend_kg, 1),
        expenditure_kcal=expenditure_kcal,
        current_kcal=targets.calories_kcal,
    )
    sheet.apply("calorie_floor")
    set_balance(sheet, profile["goal_type"], limited=limited)
    calories = int(sheet.apply("weekly_adjustment"))
    change = calories - targets.calories_kcal
    if abs(change) < max(float(threshold("smallest_adjustment_kcal")), now.expenditure_sd / 2):
        return None
    if change < 0 and (warning_signs(days) or _rests_on_estimates(days)):
        return None
    return Adjustment(
        calories_kcal=calories,
        expenditure_kcal=expenditure_kcal,
        expenditure_sd=round(now.expenditure_sd),
        traces=(sheet.trace("calories_kcal"),),
    )


def _rests_on_estimates(days: Sequence[Day]) -> bool:
    """Meals logged by name leave out snacks and oil, which would pass for a low expenditure."""
    counted = [day for day in days if "calories_kcal" in day.values][-_DAYS_WEIGHED:]
    return 4 * sum(day.estimated for day in counted) > len(counted)
