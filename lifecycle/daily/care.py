"""What a coach or a customer can set: targets, notes, preferences and meal plans."""

from collections.abc import Mapping
from typing import Any

from lifecycle.acts import record, require, require_active
from lifecycle.daily import routines
from lifecycle.machines import UNSENT
from lifecycle.refusals import Refusal
from lifecycle.replies import drafts
from lifecycle.state import Lifecycle, Ref
from lifecycle.store.tx import Tx
from lifecycle.targets import profile_of, store_targets, too_low, work_out

NOTES_SHOWN = 10


def under_floor(tx: Tx, life: Lifecycle, overrides: Mapping[str, int]) -> tuple[str, ...]:
    require(life.live and life.profile is not None, "no_profile")
    return too_low(life, work_out(tx, life, profile_of(tx, life), overrides))


def set_targets(tx: Tx, life: Lifecycle, overrides: Mapping[str, int], *, confirmed: bool) -> None:
    require(not under_floor(tx, life, overrides) or confirmed, "below_floor")
    store_targets(tx, life, overrides, "coach")
    drafts.recheck(tx, life, "targets")


def take_adjustment(tx: Tx, life: Lifecycle, shown: Ref) -> None:
    require(life.live and life.adjustment == shown)
    require(not life.holds, "held")
    # Carbohydrate takes up the change, so a figure set by hand for it has to go.
    kept = {name: value for name, value in life.overrides.items() if name != "carbs_g"}
    overrides = kept | {"calories_kcal": tx.blobs.get(life, shown)["calories_kcal"]}
    store_targets(tx, life, overrides, "adjustment")
    drafts.recheck(tx, life, "targets")


def keep_targets(life: Lifecycle, shown: Ref) -> None:
    require(life.live and life.adjustment == shown)
    life.adjustment = None


def add_note(tx: Tx, life: Lifecycle, text: str) -> None:
    require(life.live, "ended")
    ref = tx.blobs.put(life, {"text": text, "on": str(life.day_at(tx.now))})
    life.notes = [*life.notes, ref][-NOTES_SHOWN:]
    record(tx, life, "note", {"note": ref})


def set_preference(tx: Tx, life: Lifecycle, name: str, value: Any) -> None:
    """One of language, timezone, day_starts_hour, reminder and numbers."""
    require(life.live, "ended")
    setattr(life, name, value)
    blob = tx.blobs.put(life, life.model_dump(mode="json", include={name}))
    record(tx, life, "set_preference", {"preference": blob}, name=name)
    routines.plan_reminder(tx, life)
    if name in ("language", "numbers") and life.profile is not None:
        drafts.recheck(tx, life, "preference")


def order_plan(tx: Tx, life: Lifecycle, days: int) -> None:
    require_active(life)
    if life.blocker:
        raise Refusal(life.blocker)
    unsent = [c for c in tx.cycles.open_of(life.id) if c.kind == "plan" and c.stage in UNSENT]
    order = {"days": days, "seed": life.revision}
    cycle = drafts.open_cycle(tx, life, "plan", [life.day_at(tx.now)], replaces=unsent, order=order)
    cycle.asked_for = True
