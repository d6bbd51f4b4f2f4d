"""How well expenditure is estimated, on simulated people: `python -m bench.trend`."""

import time
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from statistics import fmean, linear_regression, median, quantiles

from bench.bodies import Person, simulate, simulate_years
from coaching.days import Day
from coaching.kalman import Belief
from coaching.trend import KCAL_PER_KG, estimate
from coaching.warning_signs import warning_signs

PEOPLE = 300
SCORED_DAYS = (14, 28, 56, 180)
LONG_LOGS = 100
LONG_DAYS = 3 * 365
FORECAST_DAYS = 28

# A method gives the trend weight and the expenditure of each day, from the days up to it.
Guesses = Iterator[tuple[float, float]]
Method = Callable[[Sequence[Day], float], Guesses]


def _series(days: Sequence[Day], field: str) -> dict[int, float]:
    return {at: float(day.values[field]) for at, day in enumerate(days) if field in day.values}


def formula(days: Sequence[Day], prior: float) -> Guesses:
    return ((kg, prior) for kg, _ in ewma(days, prior))


def window(days: Sequence[Day], prior: float) -> Guesses:
    """Mean intake, less the slope of a line through the weights, over 28 days."""
    guess = float(days[0].values["weight_kg"]), prior
    for end in range(1, len(days) + 1):
        recent = days[max(0, end - 29) : end]
        weights, intakes = _series(recent, "weight_kg"), _series(recent[:-1], "calories_kcal")
        if len(weights) > 2 and intakes:
            slope, first_kg = linear_regression([*weights], [*weights.values()])
            last_kg = first_kg + slope * (len(recent) - 1)
            guess = last_kg, fmean(intakes.values()) - KCAL_PER_KG * slope
        yield guess


def ewma(days: Sequence[Day], prior: float) -> Guesses:
    """The Hacker's Diet trend, and a moving average of the expenditure that it implies."""
    trend, expenditure, intake = float(days[0].values["weight_kg"]), prior, prior
    for day in days:
        change = 0.1 * (float(day.values.get("weight_kg", trend)) - trend)
        trend += change
        expenditure += 0.05 * (intake - KCAL_PER_KG * change - expenditure)
        intake = day.values.get("calories_kcal", intake)
        yield trend, expenditure


def plain_kalman(days: Sequence[Day], prior: float) -> Guesses:
    """Weight and expenditure alone, with white noise, believing every entry."""
    belief = Belief((float(days[0].values["weight_kg"]), prior, 0, 0, 0), (1, 400))

    def spend(quantities: Sequence[float]) -> list[float]:
        return [quantities[0] - quantities[1] / KCAL_PER_KG, *quantities[1:]]

    for day in days:
        if "weight_kg" in day.values:
            belief.observe(itemgetter(0), float(day.values["weight_kg"]), 0.6**2)
        yield belief.mean[0], belief.mean[1]
        if intake := day.values.get("calories_kcal"):
            belief.advance(spend, intake / KCAL_PER_KG, (1, 0, 0, 0, 0))
        belief.widen((0.05 if intake else 0.15, 17))


def kkini(days: Sequence[Day], prior: float | None) -> Guesses:
    return ((point.trend_kg, point.expenditure_kcal) for point in estimate(days, prior))


METHODS: dict[str, Method] = {
    "formula": formula,
    "28-day window": window,
    "EWMA": ewma,
    "plain Kalman": plain_kalman,
    "kkini": kkini,
    "kkini, no profile": lambda days, prior: kkini(days, None),
}


def true_expenditure(person: Person, day: int) -> float:
    return fmean(person.spent[day - 7 : day])


def expenditure_errors(method: str, person: Person, days: Sequence[int]) -> list[float]:
    guesses = list(METHODS[method](person.days, person.formula_kcal))
    return [abs(guesses[day][1] - true_expenditure(person, day)) for day in days]


def forecast_errors(method: str, person: Person) -> Iterator[float]:
    """Each week, the miss in kg on the scale four weeks on, from nothing but what the log shows."""
    guesses = list(METHODS.get(method, kkini)(person.days, person.formula_kcal))
    for day in range(28, len(person.days) - FORECAST_DAYS - 3, 7):
        end = day + FORECAST_DAYS
        intakes = _series(person.days[day:end], "calories_kcal").values()
        before = _series(person.days[day - 6 : day + 1], "weight_kg").values()
        after = _series(person.days[end - 3 : end + 4], "weight_kg").values()
        if before and after and len(intakes) >= 21:
            kg, expenditure = guesses[day]
            change = FORECAST_DAYS * (fmean(intakes) - expenditure) / KCAL_PER_KG
            yield abs((median(before) if method == "no change" else kg + change) - median(after))


def coached_people() -> None:
    people = [simulate(seed, max(SCORED_DAYS) + 1) for seed in range(PEOPLE)]
    print(f"{PEOPLE} coached people: median error of expenditure, kcal a day")
    print(f"{'':18}", *(f"{f'day {day}':>8}" for day in SCORED_DAYS))
    for method in METHODS:
        errors = [expenditure_errors(method, person, SCORED_DAYS) for person in people]
        print(f"{method:18}", *(f"{median(day):8.0f}" for day in zip(*errors, strict=True)))

    started = time.process_time()
    runs = [estimate(person.days[:90], person.formula_kcal) for person in people]
    print(f"90 days take {1000 * (time.process_time() - started) / PEOPLE:.1f} ms of CPU")
    covered = fmean(
        abs(run[28].expenditure_kcal - true_expenditure(person, 28)) <= 2 * run[28].expenditure_sd
        for person, run in zip(people, runs, strict=True)
    )
    print(f"the truth is within two stated deviations on day 28 for {covered:.0%}")
    signs = [
        {sign for day in range(1, 29) for sign in warning_signs(person.days[:day])}
        for person in people
    ]
    for sign in ("very_low_intake", "very_fast_loss"):
        print(f"{sign} is raised by day 28 for {fmean(sign in raised for raised in signs):.1%}")


def long_logs() -> None:
    people = [simulate_years(seed, LONG_DAYS) for seed in range(LONG_LOGS)]
    print(f"{LONG_LOGS} rough logs of three years: error of a four-week forecast, kg")
    print(f"{'':18}", *(f"{name:>8}" for name in ("median", "mean", "90th")))
    for method in ["no change", *METHODS]:
        errors = [error for person in people for error in forecast_errors(method, person)]
        figures = median(errors), fmean(errors), quantiles(errors, n=10)[-1]
        print(f"{method:18}", *(f"{figure:8.2f}" for figure in figures))
    covered = [
        abs(point.expenditure_kcal - true_expenditure(person, day)) <= 2 * point.expenditure_sd
        for person in people
        for day, point in enumerate(estimate(person.days))
        if point.enough
    ]
    print(f"with enough data, the truth is within two stated deviations on {fmean(covered):.0%}")


if __name__ == "__main__":
    coached_people()
    long_logs()
