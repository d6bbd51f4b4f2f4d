"""A customer's approved profile, and the targets that follow from it."""

from collections.abc import Mapping
from datetime import timedelta

from coaching.days import Day
from coaching.pack import CannotCompute
from coaching.targets import Targets, compute_targets
from compiler.digests import Json
from compiler.reconcile import Reconciliation
from lifecycle.acts import record
from lifecycle.refusals import Refusal
from lifecycle.state import Lifecycle, Ref
from lifecycle.store.tx import Tx

# Drafts, trends and charts look no further back, so they cost the same in any year.
HISTORY_DAYS = 90


def reconciled(tx: Tx, life: Lifecycle, ref: Ref | None = None) -> Reconciliation:
    return Reconciliation.from_json(tx.blobs.get(life, ref or life.reconciliation))


def profile_of(tx: Tx, life: Lifecycle) -> Json:
    """The canonical answers that the coach last approved."""
    profile: Json = tx.blobs.get(life, life.profile)["record"]["canonical"]
    return profile


def targets_of(tx: Tx, life: Lifecycle) -> Targets:
    return Targets.from_json(tx.blobs.get(life, life.targets))


def recent_days(tx: Tx, life: Lifecycle, count: int = HISTORY_DAYS) -> tuple[Day, ...]:
    return tx.days.since(life.id, life.day_at(tx.now) - timedelta(days=count - 1))


def history(tx: Tx, life: Lifecycle) -> tuple[Day, ...]:
    """Its first day moves only on the day of the weekly review.

    So the review starts the trend afresh, and the week's check-ins resume it.
    """
    today = life.day_at(tx.now)
    return recent_days(tx, life, HISTORY_DAYS + (today - (life.started_on or today)).days % 7)


def work_out(tx: Tx, life: Lifecycle, profile: Json, overrides: Mapping[str, int]) -> Targets:
    try:
        return compute_targets(
            profile, life.day_at(tx.now), limited=life.limited, overrides=overrides
        )
    except CannotCompute:
        raise Refusal("impossible_targets") from None


def floor_of(life: Lifecycle, targets: Targets) -> int:
    """With limits, any deficit needs the same confirmation as a figure under the floor."""
    return max(targets.floor_kcal, targets.expenditure_kcal if life.limited else 0)


def too_low(life: Lifecycle, targets: Targets) -> tuple[str, ...]:
    deficit = life.limited and targets.calories_kcal < floor_of(life, targets)
    return targets.below_floor or (("calories_kcal",) if deficit else ())


def store_targets(tx: Tx, life: Lifecycle, overrides: Mapping[str, int], source: str) -> None:
    targets = work_out(tx, life, profile_of(tx, life), overrides)
    life.overrides, life.adjustment = dict(overrides), None
    life.targets = tx.blobs.put(life, targets.to_json())
    below_floor = bool(too_low(life, targets))
    record(tx, life, "set_targets", {"targets": life.targets}, by=source, below_floor=below_floor)
