"""Simulated people, and the logs that they keep.

The bodies follow Hall's dynamic model (Lancet 2011): fat and lean tissue of different energy
densities, glycogen, and metabolic adaptation. The estimator has only a few linear constants for
all that. Each person under-logs by a share of their own, skips and half-logs days, and makes typos.
"""

import math
import random
from dataclasses import dataclass
from datetime import date, timedelta

from coaching.days import Day
from compiler.digests import Json

FIRST_DAY = date(2026, 1, 5)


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
        person.days.append(Day(FIRST_DAY + timedelta(index), values))
        person.kg.append(body.kg)
        person.eaten.append(intake * logged_share)
        person.spent.append(body.live(intake, activity) * logged_share)
    return person


@dataclass(frozen=True)
class _Spell:
    days: int
    eats: float  # times what keeps the weight as it is
    weighs: float  # the chance on each day
    logs: float


def _next_spell(rng: random.Random, weighs: float, logs: float) -> _Spell:
    dieting = _Spell(rng.randint(20, 120), rng.uniform(0.72, 0.95), weighs, logs)
    keeping = _Spell(rng.randint(20, 120), rng.uniform(0.97, 1.1), weighs, logs)
    holiday = _Spell(rng.randint(4, 16), rng.uniform(1.1, 1.45), 0, 0)
    lapse = _Spell(rng.randint(20, 240), rng.uniform(1, 1.12), rng.choice([0, 0, weighs / 3]), 0)
    no_scale = _Spell(rng.randint(10, 60), rng.uniform(0.85, 1.1), 0, logs)
    return rng.choices([dieting, keeping, holiday, lapse, no_scale], [5, 4, 5, 2, 1])[0]


def simulate_years(seed: int, length: int) -> Person:
    """A log kept alone: holidays, lapses, feasts left out, and habits that drift or jump."""
    rng = random.Random(seed)
    body = Body(rng)
    person = Person(body.formula_kcal, [], [], [], [])
    weighs, logs = rng.choice([0.15, 0.5, 0.9, 1]), rng.uniform(0.8, 1)
    usual_share, restlessness = min(rng.gauss(0.87, 0.09), 1.05), rng.uniform(0.3, 1.7)
    water_memory, water_sd = rng.uniform(0.4, 0.9), rng.uniform(0.002, 0.005)
    water = activity = care = 0.0
    need = body.baseline_kcal
    while len(person.days) < length:
        spell = _next_spell(rng, weighs, logs) if person.days else _Spell(60, 0.85, weighs, logs)
        activity += rng.gauss(0, 60 * restlessness)
        for index in range(len(person.days), min(len(person.days) + spell.days, length)):
            water = water_memory * water + rng.gauss(0, water_sd)
            activity = 0.98 * activity + rng.gauss(0, 15 * restlessness)
            care = 0.98 * care + rng.gauss(0, 0.007 * restlessness)
            appetite = rng.lognormvariate(0.12 if index % 7 > 4 else -0.06, 0.17)
            intake, share = spell.eats * need * appetite, usual_share + care
            values: Json = {}
            if index == 0 or rng.random() < spell.weighs:
                slip = rng.choices([0, 10, -10, 1.5], [990, 1, 1, 8])[0]
                values["weight_kg"] = f"{body.kg * (1 + water + rng.gauss(0, 0.003)) + slip:.1f}"
            if rng.random() < spell.logs ** (4 if appetite > 1.2 else 1):
                written = rng.choices([rng.gauss(1, 0.1), rng.uniform(0.1, 0.7)], [96, 4])[0]
                values["calories_kcal"] = round(intake * share * written)
            person.days.append(Day(FIRST_DAY + timedelta(index), values))
            person.kg.append(body.kg)
            person.eaten.append(intake * share)
            spent = body.live(intake, activity)
            person.spent.append(spent * share)
            need += (spent - need) / 120
    return person
