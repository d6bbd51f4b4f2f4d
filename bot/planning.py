"""A meal plan's way to the worker process and back."""

from contextlib import suppress
from dataclasses import dataclass

from coaching.drafts import writer
from coaching.drafts.request import DraftRequest
from coaching.drafts.runs import Run
from coaching.foods.plan import Plan
from coaching.foods.plan_text import shopping_list
from compiler.catalogue import Language
from compiler.digests import Json
from lifecycle.acts import tell_coach
from lifecycle.replies import drafts
from lifecycle.state import Cycle, Lifecycle
from lifecycle.store.tx import Tx


@dataclass(frozen=True)
class Order:
    request: DraftRequest
    days: int
    seed: int
    swap: tuple[Json, int, int] | None  # a plan, and the day and meal of it to replace
    coach_language: Language


def order_for(tx: Tx, life: Lifecycle, cycle: Cycle) -> Order:
    where = cycle.order.get("swap")
    swap = (tx.blobs.get(life, cycle.plan), where[0], where[1]) if where else None
    request = drafts.request_for(tx, life, cycle)
    return Order(request, cycle.order["days"], cycle.order["seed"], swap, tx.policy.language)


def make(order: Order) -> tuple[Run, Json] | str:
    """The run and the plan, or why there can be none."""
    from coaching.foods import plans  # it loads the solver

    request = order.request
    profile, targets = request.profile, request.targets
    if order.swap is not None:
        stored, day, meal = order.swap
        plan = Plan.from_json(stored)
        with suppress(plans.NoPlan):  # then the plan stays as it was
            plan = plans.swap(plan, profile, targets, day, meal)
    else:
        try:
            plan = plans.make_plan(profile, targets, days=order.days, seed=order.seed)
        except plans.NoPlan as refusal:
            return refusal.describe(order.coach_language)
    shown = {"numbers": request.numbers, "held": request.held}
    run = plans.plan_run(plan, profile, targets, request.language, salt=request.salt, **shown)
    return run, plan.to_json()


def finish(tx: Tx, order: Order, id: str, generation: int, made: tuple[Run, Json] | str) -> None:
    if isinstance(made, str):
        drafts.give_up(tx, id, generation, "no_plan", made)
        return
    if order.swap and made[1] == order.swap[0] and (cycle := tx.cycles.find(id)) and cycle.open:
        tell_coach(tx, tx.lifecycles.get(cycle.lifecycle_id), "no_swap")
    drafts.finish(tx, id, generation, *made)


def shopping_run(tx: Tx, life: Lifecycle, cycle: Cycle) -> Run:
    request, plan = drafts.request_for(tx, life, cycle), tx.blobs.get(life, cycle.order["plan"])
    return writer.plan_run(
        shopping_list(Plan.from_json(plan), life.language),
        evidence=plan,
        traces=(),
        profile=request.profile,
        language=life.language,
        salt=request.salt,
        held=request.held,
    )
