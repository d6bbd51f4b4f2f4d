"""Portions for a day's dishes, as a small mixed-integer programme for HiGHS."""

from collections.abc import Sequence
from math import floor
from typing import NamedTuple

import highspy

from coaching.foods.food import Nutrients
from coaching.foods.menus import Draw, Pick
from coaching.foods.plan import PlannedDay, PlannedMeal, Serving, servable
from coaching.targets import Targets

# Each is a little inside what is promised, which leaves room for rounding.
_TOLERANCE = {"calories_kcal": 0.04, "protein_g": 0.085}
# Costs. One is what it costs to move a portion by as much as its usual size.
_OFF_TARGET = {"calories_kcal": 12, "protein_g": 8, "carbs_g": 3, "fat_g": 4}
_OUT_OF_TOLERANCE = 400
_UNEVEN_MEAL = 14
_EXTRA = {"shake": 1.6, "fruit": 0.1, "nuts": 1}
_USUAL_EXTRA = 0.55
_KEPT = 3
_OUTSIZE = 3
_SHARES = {"breakfast": 0.8, "lunch": 1.05, "dinner": 1.05, "light": 0.4, "snack": 0.3}
_LARGE_MEAL_KCAL = 950  # above this, the largest portions grow
_OPTIONS: dict[str, bool | int | float | str] = {
    "output_flag": False,
    "threads": 1,
    "presolve": "off",
    "mip_rel_gap": 0.15,
    "mip_max_nodes": 60,  # and no time limit, so that a seed always gives the same plan
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_detect_symmetry": False,
}


class Outlook(NamedTuple):
    cost: float
    protein_gap: float  # as a share of the target; below 0 is too little


class Programme:
    """A variable for each dish counts steps of its portion."""

    def __init__(self, day: Sequence[Draw], targets: Targets) -> None:
        self._day = day
        self._targets = targets
        self._highs = highspy.Highs()  # type: ignore[no-untyped-call]
        for name, value in _OPTIONS.items():
            self._highs.setOptionValue(name, value)
        self._picks = [pick for draw in day for pick in draw.picks]
        self._steps = [_serving(pick, 1).nutrients for pick in self._picks]
        self._switches: list[int] = []
        # A single meal keeps to ordinary portions, and snacks hold the rest of the day.
        meal_kcal = targets.per_meal["calories_kcal"] if targets.meal_count > 1 else 0
        stretch = min(max(meal_kcal / _LARGE_MEAL_KCAL, 1), 2)
        for pick in self._picks:
            _, step, least, _, most = servable(pick.food)
            most = floor(most * (stretch if most > least else 1) / step)
            self._column(0, 0 if pick.optional else least / step, most)
        for column, pick in enumerate(self._picks):
            self._prefer_usual(column, pick)
        self._meet_targets()
        self._share_out()

    def outlook(self) -> Outlook:
        """How well the dishes would do if portions could be cut to any size. This is quick."""
        self._highs.run()
        protein = self._total("protein_g", self._highs.getSolution().col_value)
        return Outlook(self._highs.getObjectiveValue(), protein / self._targets.protein_g - 1)

    def solve(self) -> PlannedDay | None:
        for column in (*range(len(self._picks)), *self._switches):
            self._highs.changeColIntegrality(column, highspy.HighsVarType.kInteger)
        self._highs.clearSolver()
        self._highs.run()
        solution = self._highs.getSolution()
        steps = [round(value) for value in solution.col_value]
        if not solution.value_valid or any(
            abs(self._total(name, steps) / getattr(self._targets, name) - 1) > tolerance + 0.005
            for name, tolerance in _TOLERANCE.items()
        ):
            return None
        counts = iter(steps)
        meals = (
            PlannedMeal(slot, tuple(_serving(pick, n) for pick in picks if (n := next(counts))))
            for slot, picks in self._day
        )
        return tuple(meal for meal in meals if meal.servings)

    def _prefer_usual(self, column: int, pick: Pick) -> None:
        _, step, least, usual, most = servable(pick.food)
        # Several portions that are a little large are better than one that is huge.
        self._aim({column: 1}, 0, _OUTSIZE * step / usual, slack=1.4 * usual / step)
        if not pick.optional:
            weight = (_KEPT if pick.kept else 1) * step / usual
            self._aim({column: 1}, (pick.kept or usual) / step, weight)
            return
        self._highs.changeColCost(column, _EXTRA.get(pick.pool, _USUAL_EXTRA) * step / usual)
        switch = self._column(0.2, 0, 1)  # none at all, or a real portion
        self._switches.append(switch)
        self._row({column: 1, switch: -least / step}, 0, highspy.kHighsInf)
        self._row({column: 1, switch: -2 * most / step}, -highspy.kHighsInf, 0)

    def _meet_targets(self) -> None:
        for name in Nutrients._fields:
            target = max(getattr(self._targets, name), 1)
            shares = {at: getattr(step, name) / target for at, step in enumerate(self._steps)}
            self._aim(shares, 1, _OFF_TARGET[name], slack=0.01)
            if name in _TOLERANCE:
                self._aim(shares, 1, _OUT_OF_TOLERANCE, slack=_TOLERANCE[name])

    def _share_out(self) -> None:
        whole, first = sum(_SHARES[draw.slot] for draw in self._day), 0
        for draw in self._day:
            columns = range(first, first := first + len(draw.picks))
            calories = self._targets.calories_kcal
            shares = {at: (self._steps[at].calories_kcal or 0) / calories for at in columns}
            share = _SHARES[draw.slot] / whole
            self._aim(
                shares, share, _UNEVEN_MEAL, slack=share * (1 if draw.slot == "snack" else 0.2)
            )

    def _aim(self, terms: dict[int, float], goal: float, cost: float, slack: float = 0) -> None:
        """Each unit by which the sum misses `goal`, beyond `slack`, has this cost."""
        under, over = (self._column(cost, 0, highspy.kHighsInf) for _ in range(2))
        self._row(terms | {under: 1, over: -1}, goal - slack, goal + slack)

    def _column(self, cost: float, least: float, most: float) -> int:
        self._highs.addCol(cost, least, most, 0, [], [])
        return self._highs.getNumCol() - 1

    def _row(self, terms: dict[int, float], least: float, most: float) -> None:
        self._highs.addRow(least, most, len(terms), list(terms), list(terms.values()))

    def _total(self, name: str, steps: Sequence[float]) -> float:
        return float(sum(getattr(s, name) * n for s, n in zip(self._steps, steps, strict=False)))


def _serving(pick: Pick, steps: int) -> Serving:
    unit, step, *_ = servable(pick.food)
    return Serving(pick.food.id, pick.pool, steps * step, unit)
