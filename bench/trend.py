"""How well expenditure is estimated, on simulated people: `python -m bench.trend`.

The bodies follow Hall's dynamic model (Lancet 2011): fat and lean tissue of different energy
densities, glycogen, and metabolic adaptation. The estimator has only a few linear constants for
all that. Each person under-logs by a share of their own, skips and half-logs days, and makes typos.
"""

import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import fmean, linear_regression, median

from coaching.days import Day
from coaching.kalman import Belief
from coaching.trend import KCAL_PER_KG, estimate
from coaching.warning_signs import warning_signs
from compiler.digests import Json

PEOPLE = 300
SCORED_DAYS = (14, 28, 56, 180)
FORECAST_DAYS = 28


class Body:
    def __init__(self, rng: random.Random) -> None:
        male, age = rng.random() < 0.5, rng.uniform(20, 60)
        height_cm, bmi = rng.gauss(174 if male else 161, 6), rng.uniform(20, 35)
        kg = bmi * (height_cm / 100) ** 2
        fat_percent = 0.14 * age + (
            37.31 * math.log(bmi) - 103.94 if male else 39.96 * math.log(bmi) - 102.01
        )
        resting = 10 * kg + 6.25 * height_cm - 5 * age + (5 if male else -161)
        self.formula_kcal = resting * rng.choice([1.2, 1.375, 1.55, 1.725])
        # People spend a little more than the formula says, give or take 11%.
        self.baseline_kcal = self.formula_kcal * rng.gauss(1.05, 0.11)
        self.fat = self._first_fat = kg * fat_percent / 100
        self.lean = self._first_lean = kg - self.fat
        self.glycogen = 0.5
        self.adaptation = 0.0

    @property
    def kg(self) -> float:
        return self.fat + self.lean + 3.7 * (self.glycogen - 0.5)

    def live(self, intake: float, activity_kcal: float) -> float:
        """Pass a day, and return what it cost."""
        change = intake - self.baseline_kcal
        self.adaptation += (0.14 * change - self.adaptation) / 14
        lean_change, fat_change = self.lean - self._first_lean, self.fat - self._first_fat
        upkeep = 22 * lean_change + 3.1 * fat_change + 9 * (lean_change + fat_change)
        spent = self.baseline_kcal + upkeep + 0.1 * change + self.adaptation + activity_kcal
        stored = 0.6 * (0.5 * math.sqrt(intake / self.baseline_kcal) - self.glycogen)
        self.glycogen += stored
        balance = intake - spent - 4200 * stored
        lean_share = 2.0 / (2.0 + self.fat)  # Forbes: 10.4 kg × 1,816 / 9,441
        self.lean += lean_share * balance / (1816 + 229)
        self.fat += (1 - lean_share) * balance / (9441 + 179)
        return spent


@dataclass(frozen=True)
class Person:
    formula_kcal: float
    days: list[Day]
    # The truth for each day; energy is in the calories that this person logs.
    spent: list[float]
    eaten: list[float]
    kg: list[float]


def simulate(seed: int, length: int) -> Person:
    rng = random.Random(seed)
    body = Body(rng)
    person = Person(body.formula_kcal, [], [], [], [])
    logged_share = min(rng.gauss(0.87, 0.09), 1.05)
    weighs, logs = rng.uniform(0.6, 1), rng.uniform(0.75, 1)
    water_memory, water_sd = rng.uniform(0.4, 0.85), rng.uniform(0.002, 0.005)
    cycle, cycle_start = rng.choice([0, 0, 0.005]), rng.uniform(0, 28)
    water = activity = plan = 0.0
    for index in range(length):
        if index % 84 == 0:
            plan = rng.choice([0.75, 0.8, 0.85, 1, 1.08]) * body.baseline_kcal
        water = water_memory * water + rng.gauss(0, water_sd)
        swing = water + cycle * math.sin(math.tau * (index + cycle_start) / 28)
        scale = body.kg * (1 + swing + rng.gauss(0, 0.002))
        intake = plan * rng.lognormvariate(0.12 if index % 7 > 4 else -0.06, 0.14)
        written = intake * logged_share * rng.gauss(1, 0.08)
        values: Json = {}
        if index == 0 or rng.random() < weighs:
            values["weight_kg"] = f"{scale + rng.choices([0, 10, -10, 2], [196, 1, 1, 2])[0]:.1f}"
        if rng.random() < logs:
            slip = rng.choices([1, rng.uniform(0.2, 0.6), 0.1, 10], [188, 10, 1, 1])[0]
            values["calories_kcal"] = round(written * slip)
        activity = 0.99 * activity + rng.gauss(0, 12)
        person.days.append(Day(date(2026, 1, 5) + timedelta(index), values))
        person.kg.append(body.kg)
        person.eaten.append(intake * logged_share)
        person.spent.append(body.live(intake, activity) * logged_share)
    return person


def _series(days: Sequence[Day], field: str) -> dict[int, float]:
    return {at: float(day.values[field]) for at, day in enumerate(days) if field in day.values}


def window(days: Sequence[Day], prior: float) -> float:
    """Mean intake, less the slope of a line through the weights, over 28 days."""
    weights, intakes = _series(days[-29:], "weight_kg"), _series(days[-29:-1], "calories_kcal")
    slope = linear_regression([*weights], [*weights.values()]).slope
    return fmean(intakes.values()) - KCAL_PER_KG * slope


def ewma(days: Sequence[Day], prior: float) -> float:
    """The Hacker's Diet trend, and a moving average of the expenditure that it implies."""
    trend, expenditure, intake = float(days[0].values["weight_kg"]), prior, prior
    for day in days:
        change = 0.1 * (float(day.values.get("weight_kg", trend)) - trend)
        trend += change
        expenditure += 0.05 * (intake - KCAL_PER_KG * change - expenditure)
        intake = day.values.get("calories_kcal", intake)
    return expenditure


def plain_kalman(days: Sequence[Day], prior: float) -> float:
    """Weight and expenditure alone, with white noise, believing every entry."""
    belief, intake = Belief((float(days[0].values["weight_kg"]), prior), (1, 400)), prior
    for day in days:
        if "weight_kg" in day.values:
            belief.observe((1, 0), float(day.values["weight_kg"]), 0.6**2)
        intake = day.values.get("calories_kcal", intake)
        belief.advance(((1, -1 / KCAL_PER_KG), (0, 1)), (intake / KCAL_PER_KG, 0))
        belief.widen((0.05, 14))
    return belief.mean[1]


METHODS: dict[str, Callable[[Sequence[Day], float], float]] = {
    "formula": lambda days, prior: prior,
    "28-day window": window,
    "EWMA": ewma,
    "plain Kalman": plain_kalman,
    "kkini": lambda days, prior: estimate(days, prior)[-1].expenditure_kcal,
    "kkini, no profile": lambda days, prior: estimate(days)[-1].expenditure_kcal,
}


def true_expenditure(person: Person, day: int) -> float:
    return fmean(person.spent[day - 7 : day])


def expenditure_error(method: str, person: Person, day: int) -> float:
    guess = METHODS[method](person.days[: day + 1], person.formula_kcal)
    return abs(guess - true_expenditure(person, day))


def forecast_error(method: str, person: Person, day: int) -> float:
    """The miss in kg on the next four weeks' change of weight, given what was eaten."""
    change = person.kg[day + FORECAST_DAYS] - person.kg[day]
    if method == "no change":
        return abs(change)
    guess = METHODS[method](person.days[: day + 1], person.formula_kcal)
    balance = sum(person.eaten[day : day + FORECAST_DAYS]) - FORECAST_DAYS * guess
    return abs(balance / KCAL_PER_KG - change)


def main() -> None:
    people = [simulate(seed, max(SCORED_DAYS) + 1) for seed in range(PEOPLE)]
    print(f"{PEOPLE} simulated people: median error of expenditure (kcal a day), and of a forecast")
    print(f"{'':18}", *(f"{f'day {day}':>8}" for day in SCORED_DAYS), " days 112-140 (kg)")
    for method in ["no change", *METHODS]:
        errors = [
            f"{median(expenditure_error(method, person, day) for person in people):.0f}"
            if method in METHODS
            else ""
            for day in SCORED_DAYS
        ]
        forecast = median(forecast_error(method, person, 112) for person in people)
        print(f"{method:18}", *(f"{error:>8}" for error in errors), f"{forecast:8.2f}")

    started = time.process_time()
    runs = [estimate(person.days[:90], person.formula_kcal) for person in people]
    print(f"90 days take {1000 * (time.process_time() - started) / PEOPLE:.1f} ms of CPU")
    covered = fmean(
        abs(run[28].expenditure_kcal - true_expenditure(person, 28)) <= 2 * run[28].expenditure_sd
        for person, run in zip(people, runs, strict=True)
    )
    print(f"the truth is within two stated deviations on day 28 for {covered:.0%}")
    for sign in ("very_low_intake", "very_fast_loss"):
        flagged = fmean(
            any(sign in warning_signs(person.days[:day]) for day in range(1, 29))
            for person in people
        )
        print(f"{sign} is raised in the first 28 days for {flagged:.1%}")


if __name__ == "__main__":
    main()
