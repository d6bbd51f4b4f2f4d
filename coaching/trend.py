"""Weight trend and energy expenditure, from the scale and the food log.

A Kalman filter follows five quantities:

    tissue       kg; moves by (intake - expenditure) / 7,700 a day
    water        kg; comes and goes over days, and follows what was eaten
    expenditure  kcal a day, in the calories that this person logs; drifts
    balance      the usual intake - expenditure, which stands in on days with no log
    unwritten    on oddly low days, the share of the shortfall that was eaten but not logged:
                 near 1 for someone who stops logging at lunch, near 0 for someone who fasts

The morning's scale reads tissue + water. A day's food shows from the next morning on.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from operator import itemgetter
from statistics import median
from typing import NamedTuple

from coaching.days import Day
from coaching.kalman import Belief, Vector

KCAL_PER_KG = 7700  # Hall 2008
UPKEEP_KCAL_PER_KG = 22  # a lighter body spends less
ADAPTATION = 0.15  # the share of a lasting change of intake that expenditure follows

WATER_MEMORY = 0.75  # the share of a water swing that is still there the next day
WATER_KG_PER_KCAL = 0.00015  # glycogen and food in the gut
WATER_SD = 0.004  # of body weight, new each day
SCALE_SD = 0.003  # of body weight: clothes, the hour, the scale itself
TISSUE_SD_KG = 0.05  # a day's error in the log, and water too slow to tell from tissue
UNLOGGED_SD_KCAL = 700  # how unlike the usual a day with no log may be
AWAY_SD_KCAL = 1400  # and a day of a holiday or a lapse, which errs the same way for weeks
AWAY_AFTER_DAYS = 3
DRIFT_SD_KCAL = 17
BALANCE_SD_KCAL = 70
BALANCE_MEMORY = 0.9
UNLOGGED_MEMORY = 0.95  # with weights but no log, the balance fades slowly toward zero

DOUBT_SD = 2.0  # a weight further than this from the forecast counts for less
TYPO_SD = 5.0  # and further than this, for nothing, unless the next ones agree with it
HUMAN_KG = (25, 350)

_ADAPTED = ADAPTATION * (1 - BALANCE_MEMORY)
_EFFECT_OF_A_KCAL = (
    1 / KCAL_PER_KG,
    WATER_KG_PER_KCAL,
    UPKEEP_KCAL_PER_KG / KCAL_PER_KG + _ADAPTED,
    1 - BALANCE_MEMORY,
    0,
)
_EXPENDITURE, _UNWRITTEN = itemgetter(2), itemgetter(4)


def _on_the_scale(quantities: Vector) -> float:
    return quantities[0] + quantities[1]


@dataclass(frozen=True)
class TrendPoint:
    on: date
    trend_kg: float
    expenditure_kcal: float
    expenditure_sd: float
    weekly_change_kg: float
    # Whether the last four weeks hold enough weights and full logs to act on the expenditure.
    enough: bool


def estimate(
    days: Sequence[Day], prior_kcal: float | None = None, since: date = date.min
) -> list[TrendPoint]:
    """A point for each calendar day from the first weight on, from the data up to that day.

    `prior_kcal` is a formula's guess at expenditure, if the person's profile is known.
    Days before `since` count as ever, but get no point.
    """
    by_date = {day.on: day for day in days}
    weights = {day.on: kg for day in days if (kg := weight_of(day))}
    if not weights:
        return []
    first = min(weights)
    body = _Body(weights[first], prior_kcal)
    log = _FoodLog()
    weighed: deque[bool] = deque(maxlen=28)
    logged: deque[bool] = deque(maxlen=28)
    points = []
    silent_days = 0
    for ordinal in range(first.toordinal(), max(by_date).toordinal() + 1):
        on = date.fromordinal(ordinal)
        weighed.append(on in weights and body.weigh(weights[on]))
        if on >= since:
            points.append(body.point(on, well_recorded=sum(weighed) >= 8 and sum(logged) >= 14))
        intake = log.read(by_date[on]) if on in by_date else None
        logged.append(intake is not None and not intake.shortfall)
        silent_days = 0 if intake or on in weights else silent_days + 1
        if intake is None:
            body.pass_unlogged_day(away=silent_days >= AWAY_AFTER_DAYS)
        else:
            body.eat(intake)
    return points


def latest(days: Sequence[Day], points: Sequence[TrendPoint]) -> tuple[float, float] | None:
    """The trend weight and its weekly change, once there are weights enough to speak of one."""
    if not points or sum("weight_kg" in day.values for day in days) < 3:
        return None
    return points[-1].trend_kg, points[-1].weekly_change_kg


def weight_of(day: Day) -> float | None:
    """The day's weight, unless it has none that a person could have."""
    kg = float(day.values.get("weight_kg") or 0)
    return kg if HUMAN_KG[0] <= kg <= HUMAN_KG[1] else None


class _Intake(NamedTuple):
    kcal: float
    shortfall: float = 0  # against the usual day, if this one is oddly low


class _FoodLog:
    """Tells a full day's intake from half a day's, or a typo, by the days before it."""

    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=11)

    def read(self, day: Day) -> _Intake | None:
        kcal = float(day.values.get("calories_kcal") or 0)
        if day.partial or not 0 < kcal <= 12_000:
            return None
        # A doubted day is remembered too, so that a lasting change soon becomes the usual.
        self._recent.append(kcal)
        if len(self._recent) < 4:
            return _Intake(kcal) if 700 <= kcal <= 6000 else None
        usual = median(self._recent)
        if kcal > max(3.5 * usual, 5000):
            return None
        if kcal >= 0.65 * usual:
            return _Intake(kcal)
        # The steadier the eater, the sooner a low day is odd.
        spread = 1.5 * median(abs(other - usual) for other in self._recent)
        lowest = max(usual - 3 * spread, 0.5 * usual)
        return _Intake(kcal, usual - kcal if kcal < lowest else 0)


class _Body:
    def __init__(self, first_kg: float, prior_kcal: float | None) -> None:
        self._belief = Belief(
            mean=(first_kg, 0, prior_kcal or 1000 + 18 * first_kg, 0, 0.9),
            sd=(5, 2 * WATER_SD * first_kg, 400 if prior_kcal else 550, 500, 0.35),
        )
        self._hints_wanted = 0 if prior_kcal else 7
        self._doubted: list[float] = []
        self._noisiness = 1.0  # this person's variance on the scale, against the usual
        self._weighings = 0

    def weigh(self, kg: float) -> bool:
        """Learn from a weight, and say whether it was believed."""
        noise = self._noisiness * (SCALE_SD * self._belief.mean[0]) ** 2
        expected, variance = self._belief.expect(_on_the_scale)
        distance = abs(kg - expected) / math.sqrt(variance + noise)
        if distance > TYPO_SD:
            return self._doubt(kg, expected)
        self._doubted.clear()
        self._belief.observe(
            _on_the_scale, kg, (variance + noise) * max(1, distance / DOUBT_SD) - variance
        )
        if self._belief.mean[4] < 0:  # nobody eats less than they wrote on a low day
            self._belief.observe(_UNWRITTEN, 0, 0.05**2)
        self._learn_noisiness(distance)
        return True

    def _learn_noisiness(self, distance: float) -> None:
        self._weighings += 1
        learning_rate = max(1 / (self._weighings + 15), 0.02)
        self._noisiness *= 1 + learning_rate * (min(distance**2, 6) - 1)
        self._noisiness = min(max(self._noisiness, 0.2), 5)

    def _doubt(self, kg: float, expected: float) -> bool:
        """Three odd weights that agree are a new scale or a wrong start, and no energy."""
        self._doubted = [other for other in self._doubted if abs(other - kg) < 0.02 * kg] + [kg]
        if len(self._doubted) < min(3, self._weighings + 1):
            return False
        self._belief.mean[0] += kg - expected
        self._belief.widen((5, 0, 0, 0, 0))
        return self.weigh(kg)

    def eat(self, intake: _Intake) -> None:
        if self._hints_wanted:
            # With no profile, the first week's intake is the best hint of a person's size.
            self._hints_wanted -= 1
            self._belief.observe(_EXPENDITURE, intake.kcal + intake.shortfall + 250, 1500**2)
        tissue_sd_kg = math.hypot(TISSUE_SD_KG, 0.3 * intake.shortfall / KCAL_PER_KG)
        self._pass_day(intake.kcal, (-1, 0, intake.shortfall), tissue_sd_kg)

    def pass_unlogged_day(self, *, away: bool) -> None:
        """Someone who is `away` neither weighs nor logs, and is unlikely to be keeping the plan."""
        self._pass_day(0, (0, 0 if away else UNLOGGED_MEMORY, 0), TISSUE_SD_KG)
        sd_kcal = AWAY_SD_KCAL if away else UNLOGGED_SD_KCAL
        self._belief.widen_together([effect * sd_kcal for effect in _EFFECT_OF_A_KCAL])

    def _pass_day(self, kcal: float, weights: Vector, tissue_sd_kg: float) -> None:
        """The day's surplus is `kcal` plus the last three quantities, each times its weight."""
        of_expenditure, of_balance, of_unwritten = weights
        to_tissue, to_water, to_expenditure, to_balance, _ = _EFFECT_OF_A_KCAL

        def step(quantities: Vector) -> list[float]:
            tissue, water, expenditure, balance, unwritten = quantities
            surplus = of_expenditure * expenditure + of_balance * balance + of_unwritten * unwritten
            return [
                tissue + to_tissue * surplus,
                WATER_MEMORY * water + to_water * surplus,
                expenditure - _ADAPTED * balance + to_expenditure * surplus,
                BALANCE_MEMORY * balance + to_balance * surplus,
                unwritten,
            ]

        self._belief.advance(step, kcal, _EFFECT_OF_A_KCAL)
        water_sd_kg = math.sqrt(self._noisiness) * WATER_SD * self._belief.mean[0]
        self._belief.widen((tissue_sd_kg, water_sd_kg, DRIFT_SD_KCAL, BALANCE_SD_KCAL, 0.01))

    def point(self, on: date, *, well_recorded: bool) -> TrendPoint:
        tissue, _, expenditure, balance, _ = self._belief.mean
        expenditure_sd = math.sqrt(self._belief.covariance[2][2])
        # Water that the usual intake keeps in the body is part of what the scale will show.
        settled_water = balance * WATER_KG_PER_KCAL / (1 - WATER_MEMORY)
        return TrendPoint(
            on=on,
            trend_kg=round(tissue + settled_water, 2),
            expenditure_kcal=round(expenditure, 0),
            expenditure_sd=round(expenditure_sd, 0),
            weekly_change_kg=round(7 * balance / KCAL_PER_KG, 2),
            enough=well_recorded and expenditure_sd <= 250,
        )
