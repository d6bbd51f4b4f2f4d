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
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from hashlib import sha256
from operator import itemgetter
from statistics import median

import orjson
from pydantic import TypeAdapter

from coaching.body import ADAPTATION as ADAPTATION
from coaching.body import BALANCE_MEMORY as BALANCE_MEMORY
from coaching.body import EFFECT_OF_A_KCAL, BodyBelief
from coaching.body import KCAL_PER_KG as KCAL_PER_KG
from coaching.body import UPKEEP_KCAL_PER_KG as UPKEEP_KCAL_PER_KG
from coaching.body import WATER_KG_PER_KCAL as WATER_KG_PER_KCAL
from coaching.body import WATER_MEMORY as WATER_MEMORY
from coaching.days import Day
from coaching.kalman import Belief, Vector

WATER_SD = 0.004  # of body weight, new each day
SCALE_SD = 0.003  # of body weight: clothes, the hour, the scale itself
TISSUE_SD_KG = 0.05  # a day's error in the log, and water too slow to tell from tissue
UNLOGGED_SD_KCAL = 700  # how unlike the usual a day with no log may be
AWAY_SD_KCAL = 1400  # and a day of a holiday or a lapse, which errs the same way for weeks
AWAY_AFTER_DAYS = 3
DRIFT_SD_KCAL = 17
BALANCE_SD_KCAL = 70
UNLOGGED_MEMORY = 0.95  # with weights but no log, the balance fades slowly toward zero

DOUBT_SD = 2.0  # a weight further than this from the forecast counts for less
TYPO_SD = 5.0  # and further than this, for nothing, unless the next ones agree with it
HUMAN_KG = (25, 350)

_FORMAT = "1:"  # of a checkpoint; raise it with any change to the filter
_FOUR_WEEKS = 2**28 - 1
_EXPENDITURE, _UNWRITTEN = itemgetter(2), itemgetter(4)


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
    return resume(days, prior_kcal, since, None)[0]


def resume(
    days: Sequence[Day], prior_kcal: float | None, since: date, checkpoint: str | None
) -> tuple[list[TrendPoint], str | None]:
    """`estimate`, and a checkpoint that spares a later call the days before `since`.

    A checkpoint changes no result: one that was made from other days is passed over.
    """
    by_date = {day.on: day for day in days}
    run = _restore(checkpoint, days, prior_kcal, since) or _begin(by_date, prior_kcal)
    if run is None:
        return [], None
    points, checkpoint = [], None
    for ordinal in range(run.next_day, max(by_date).toordinal() + 1):
        on = date.fromordinal(ordinal)
        if on == since and run.body.weighings:  # or it would rest on this very day
            run.next_day = ordinal
            checkpoint = _source(days, prior_kcal, on) + _RUN.dump_json(run).decode()
        day = by_date.get(on)
        kg = weight_of(day) if day else None
        run.weigh(kg)
        if on >= since:
            points.append(run.point(on))
        run.pass_day(day, weighed=kg is not None)
    return points, checkpoint


def _begin(by_date: dict[date, Day], prior_kcal: float | None) -> "_Run | None":
    for on in sorted(by_date):
        if kg := weight_of(by_date[on]):
            return _Run(on.toordinal(), _Body.of(kg, prior_kcal))
    return None


def _restore(
    checkpoint: str | None, days: Sequence[Day], prior_kcal: float | None, since: date
) -> "_Run | None":
    if checkpoint is None or not checkpoint.startswith(_FORMAT):
        return None
    run = _RUN.validate_json(checkpoint[checkpoint.index("{") :])
    on = date.fromordinal(run.next_day)
    return run if on <= since and checkpoint.startswith(_source(days, prior_kcal, on)) else None


def _source(days: Sequence[Day], prior_kcal: float | None, before: date) -> str:
    """Names all that a run has read before a day."""
    read = [
        (day.on, day.values.get("weight_kg"), day.values.get("calories_kcal"), day.partial)
        for day in days
        if day.on < before
    ]
    return _FORMAT + sha256(orjson.dumps([prior_kcal, read], default=str)).hexdigest()


def latest(days: Sequence[Day], points: Sequence[TrendPoint]) -> tuple[float, float] | None:
    """The trend weight and its weekly change, once there are weights enough to speak of one."""
    if not points or sum("weight_kg" in day.values for day in days) < 3:
        return None
    return points[-1].trend_kg, points[-1].weekly_change_kg


def weight_of(day: Day) -> float | None:
    """The day's weight, unless it has none that a person could have."""
    kg = float(day.values.get("weight_kg") or 0)
    return kg if HUMAN_KG[0] <= kg <= HUMAN_KG[1] else None


@dataclass(slots=True)
class _Intake:
    kcal: float
    shortfall: float = 0  # against the usual day, if this one is oddly low


@dataclass
class _FoodLog:
    """Tells a full day's intake from half a day's, or a typo, by the days before it."""

    recent: list[float] = field(default_factory=list)

    def read(self, day: Day) -> _Intake | None:
        kcal = float(day.values.get("calories_kcal") or 0)
        if day.partial or not 0 < kcal <= 12_000:
            return None
        # A doubted day is remembered too, so that a lasting change soon becomes the usual.
        self.recent = [*self.recent[-10:], kcal]
        if len(self.recent) < 4:
            return _Intake(kcal) if 700 <= kcal <= 6000 else None
        usual = median(self.recent)
        if kcal > 5000 and kcal > 3.5 * usual:
            return None
        if kcal >= 0.65 * usual:
            return _Intake(kcal)
        # The steadier the eater, the sooner a low day is odd.
        spread = 1.5 * median(abs(other - usual) for other in self.recent)
        lowest = max(usual - 3 * spread, 0.5 * usual)
        return _Intake(kcal, usual - kcal if kcal < lowest else 0)


@dataclass
class _Body:
    belief: BodyBelief
    hints_wanted: int
    doubted: list[float] = field(default_factory=list)
    noisiness: float = 1.0  # this person's variance on the scale, against the usual
    weighings: int = 0

    @classmethod
    def of(cls, first_kg: float, prior_kcal: float | None) -> "_Body":
        first = Belief(
            mean=(first_kg, 0, prior_kcal or 1000 + 18 * first_kg, 0, 0.9),
            sd=(5, 2 * WATER_SD * first_kg, 400 if prior_kcal else 550, 500, 0.35),
        )
        return cls(BodyBelief(first.mean, first.covariance), hints_wanted=0 if prior_kcal else 7)

    def weigh(self, kg: float) -> bool:
        """Learn from a weight, and say whether it was believed."""
        noise = self.noisiness * (SCALE_SD * self.belief.mean[0]) ** 2
        expected, variance = self.belief.on_the_scale()
        distance = abs(kg - expected) / math.sqrt(variance + noise)
        if distance > TYPO_SD:
            return self._doubt(kg, expected)
        self.doubted.clear()
        doubt = max(distance / DOUBT_SD, 1)
        self.belief.read_scale(kg - expected, (variance + noise) * doubt)
        if self.belief.mean[4] < 0:  # nobody eats less than they wrote on a low day
            self.belief.observe(_UNWRITTEN, 0, 0.05**2)
        self._learn_noisiness(distance)
        return True

    def _learn_noisiness(self, distance: float) -> None:
        self.weighings += 1
        learning_rate = max(1 / (self.weighings + 15), 0.02)
        learnt = self.noisiness * (1 + learning_rate * (min(distance * distance, 6) - 1))
        self.noisiness = min(max(learnt, 0.2), 5)

    def _doubt(self, kg: float, expected: float) -> bool:
        """Three odd weights that agree are a new scale or a wrong start, and no energy."""
        self.doubted = [other for other in self.doubted if abs(other - kg) < 0.02 * kg] + [kg]
        if len(self.doubted) < min(3, self.weighings + 1):
            return False
        self.belief.mean[0] += kg - expected
        self.belief.widen((5, 0, 0, 0, 0))
        return self.weigh(kg)

    def eat(self, intake: _Intake) -> None:
        if self.hints_wanted:
            # With no profile, the first week's intake is the best hint of a person's size.
            self.hints_wanted -= 1
            self.belief.observe(_EXPENDITURE, intake.kcal + intake.shortfall + 250, 1500**2)
        tissue_sd_kg = math.hypot(TISSUE_SD_KG, 0.3 * intake.shortfall / KCAL_PER_KG)
        self._pass_day(intake.kcal, (-1, 0, intake.shortfall), tissue_sd_kg)

    def pass_unlogged_day(self, *, away: bool) -> None:
        """Someone who is `away` neither weighs nor logs, and is unlikely to be keeping the plan."""
        self._pass_day(0, (0, 0 if away else UNLOGGED_MEMORY, 0), TISSUE_SD_KG)
        sd_kcal = AWAY_SD_KCAL if away else UNLOGGED_SD_KCAL
        self.belief.widen_together([effect * sd_kcal for effect in EFFECT_OF_A_KCAL])

    def _pass_day(self, kcal: float, weights: Vector, tissue_sd_kg: float) -> None:
        water_sd = math.sqrt(self.noisiness) * WATER_SD
        noise_sd = (tissue_sd_kg, water_sd, DRIFT_SD_KCAL, BALANCE_SD_KCAL, 0.01)
        self.belief.pass_day(kcal, weights, noise_sd)

    def point(self, on: date, *, well_recorded: bool) -> TrendPoint:
        tissue, _, expenditure, balance, _ = self.belief.mean
        expenditure_sd = math.sqrt(self.belief.covariance[2][2])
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


@dataclass
class _Run:
    """All that the filter carries from one day to the next."""

    next_day: int
    body: _Body
    log: _FoodLog = field(default_factory=_FoodLog)
    weighed: int = 0  # a bit for each of the last four weeks' days
    logged: int = 0
    silent_days: int = 0

    def weigh(self, kg: float | None) -> None:
        believed = kg is not None and self.body.weigh(kg)
        self.weighed = (self.weighed << 1 | believed) & _FOUR_WEEKS

    def point(self, on: date) -> TrendPoint:
        well_recorded = self.weighed.bit_count() >= 8 and self.logged.bit_count() >= 14
        return self.body.point(on, well_recorded=well_recorded)

    def pass_day(self, day: Day | None, *, weighed: bool) -> None:
        intake = self.log.read(day) if day else None
        whole = intake is not None and not intake.shortfall
        self.logged = (self.logged << 1 | whole) & _FOUR_WEEKS
        self.silent_days = 0 if intake or weighed else self.silent_days + 1
        if intake is None:
            self.body.pass_unlogged_day(away=self.silent_days >= AWAY_AFTER_DAYS)
        else:
            self.body.eat(intake)


_RUN = TypeAdapter(_Run)
