"""Meal plans that meet the targets and respect every restriction. This module loads HiGHS."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from random import Random

from coaching.drafts import writer
from coaching.drafts.runs import Run
from coaching.foods.fit import CONSTRAINTS, answered
from coaching.foods.food import WORDING
from coaching.foods.menus import Cook, Draw, Pick, slots, staleness
from coaching.foods.plan import Plan, PlannedDay
from coaching.foods.plan_text import day_figures, meal_labels, plan_text, shopping_list
from coaching.foods.solver import Programme
from coaching.targets import Targets
from compiler.catalogue import LANGUAGES, Language
from compiler.digests import Json
from compiler.restrictions import Profile

__all__ = ["NoPlan", "Plan", "make_plan", "meal_labels", "plan_run", "shopping_list", "swap"]

LONGEST_TEXT = 3000
MOST_DAYS = 7

_ROOM_FOR_SWAPS = 100  # characters
_ROUNDS = 6
_ROUNDS_BY_SCHEDULE = 3
_DRAWS_A_ROUND = 8
_SOLVED_A_ROUND = 2
_HOPELESS = 45  # a cost that only a missed target reaches


class NoPlan(Exception):
    """`reason` is constraint, targets or swap; `constraints` are fields of the profile."""

    def __init__(
        self, reason: str, constraints: tuple[str, ...] = (), figures: Json | None = None
    ) -> None:
        super().__init__(reason, constraints, figures)  # so that it can leave a worker process
        self.reason = reason
        self.constraints = constraints
        self._figures = figures or {}

    def __str__(self) -> str:
        return " ".join((self.reason, *self.constraints))

    def describe(self, language: Language) -> str:
        names = ", ".join(WORDING.text(language, f"constraint.{c}") for c in self.constraints)
        return WORDING.text(language, f"no_plan.{self.reason}", constraints=names, **self._figures)


def make_plan(profile: Profile, targets: Targets, *, days: int, seed: int) -> Plan:
    if not 1 <= days <= MOST_DAYS:
        raise ValueError(f"a plan is for 1 to {MOST_DAYS} days")
    cook = Cook(profile, Random(seed))
    rotation: list[PlannedDay] = []
    while len(rotation) < days and (day := _plan_day(cook, targets, rotation)):
        longer = Plan((*rotation, day), days, seed)
        if rotation and _length(longer, profile, targets) > LONGEST_TEXT - _ROOM_FOR_SWAPS:
            break
        rotation.append(day)
    if not rotation:
        raise _why_not(profile, targets, seed)
    return Plan(tuple(rotation), days, seed)


def swap(plan: Plan, profile: Profile, targets: Targets, day: int, meal: int) -> Plan:
    """Another dish for `plan.days[day][meal]`. The day's other meals change in amount at most."""
    if not (0 <= day < plan.length and 0 <= meal < len(plan.days[day])):
        raise ValueError("the plan has no such meal")
    at = day % len(plan.rotation)
    old, others = plan.rotation[at], plan.rotation[:at] + plan.rotation[at + 1 :]
    passed_over = (*plan.passed_over, old[meal].servings[0].food_id)
    cook = Cook(profile, Random(f"{plan.seed} {len(passed_over)}"))
    kept = {
        index: Draw(each.slot, tuple(Pick(s.food, s.pool, kept=s.amount) for s in each.servings))
        for index, each in enumerate(old)
        if index != meal
    }
    same_meals = [each.slot for each in old] == slots(targets.meal_count)[: len(old)]
    if not same_meals or not all(cook.serves(p) for draw in kept.values() for p in draw.picks):
        raise NoPlan("swap")  # the profile has changed since
    without_snack = {index: draw for index, draw in kept.items() if draw.slot != "snack"}
    for keeping, avoid in ((kept, passed_over), (without_snack, passed_over[-1:])):
        if new := _plan_day(cook, targets, others, keeping, avoid):
            rotation = (*others[:at], new, *others[at:])
            changed = replace(plan, rotation=rotation, passed_over=passed_over)
            if new != old and _length(changed, profile, targets) <= LONGEST_TEXT:
                return changed
    raise NoPlan("swap")


def plan_run(
    plan: Plan,
    profile: Json,
    targets: Targets,
    language: Language,
    *,
    salt: str,
    numbers: bool = True,
    held: bool = False,
) -> Run:
    """The plan as a draft. Its text is checked against the profile by the drafts' own code."""
    days = (day_figures(day, number) for number, day in enumerate(plan.rotation, 1))
    aims = (trace for trace in targets.traces if trace["figure"] in ("calories_kcal", "protein_g"))
    return writer.plan_run(
        plan_text(plan, profile, targets, language, numbers),
        evidence=plan.to_json(),
        traces=[*aims, *(each.trace for figures in days for each in figures.values())],
        profile=profile,
        language=language,
        salt=salt,
        held=held,
        numbers=numbers,
    )


def _plan_day(
    cook: Cook,
    targets: Targets,
    earlier: Sequence[PlannedDay],
    kept: dict[int, Draw] | None = None,
    avoid: Collection[str] = (),
) -> PlannedDay | None:
    """Draws several days, and solves the most promising. Later rounds give up some variety."""
    lean = 0.0
    # The schedule is a wish, and gives way if the targets cannot be met with it.
    wishes = [cook.settings] * _ROUNDS_BY_SCHEDULE if cook.settings else []
    for round_, settings in enumerate(wishes + [{}] * _ROUNDS):
        ranked = []
        for _ in range(_DRAWS_A_ROUND):
            if day := _draw_day(
                cook, targets.meal_count, earlier, lean, kept or {}, avoid, settings
            ):
                programme = Programme(day, targets)
                cost, protein_gap = programme.outlook()
                lean = min(max(lean - 4 * protein_gap, -3), 5)
                if cost < _HOPELESS:
                    ranked.append((cost + staleness(day, earlier) / (1 + round_), programme))
        ranked.sort(key=lambda each: each[0])
        for _, programme in ranked[:_SOLVED_A_ROUND]:
            if solved := programme.solve():
                return solved
    return None


def _draw_day(
    cook: Cook,
    meal_count: int,
    earlier: Sequence[PlannedDay],
    lean: float,
    kept: dict[int, Draw],
    avoid: Collection[str],
    settings: dict[str, str],
) -> list[Draw] | None:
    drawn = dict(kept)
    for index, slot in enumerate(slots(meal_count)):
        if index not in drawn:
            today = list(drawn.values())
            if not (draw := cook.draw(slot, today, earlier, lean, avoid, settings.get(slot))):
                return None
            drawn[index] = draw
    return [drawn[index] for index in sorted(drawn)]


def _length(plan: Plan, profile: Profile, targets: Targets) -> int:
    return max(len(plan_text(plan, profile, targets, language)) for language in LANGUAGES)


def _why_not(profile: Profile, targets: Targets, seed: int) -> NoPlan:
    """Lifts one constraint at a time, the least serious first, until a day can be planned."""

    def works_without(fields: Collection[str]) -> bool:
        eased = {name: value for name, value in profile.items() if name not in fields}
        return _plan_day(Cook(eased, Random(seed)), targets, ()) is not None

    given = tuple(
        name
        for name in CONSTRAINTS
        if profile.get(name) and (isinstance(profile[name], str) or answered(profile, name))
    )
    if not works_without(given):
        names = ("calories_kcal", "protein_g", "meal_count")
        return NoPlan("targets", (), {name: getattr(targets, name) for name in names})
    single = next((name for name in reversed(given) if works_without([name])), None)
    return NoPlan("constraint", (single,) if single else given)
