"""Check-ins: entries merge into their day, and the waiting days share one reply."""

from collections.abc import Sequence
from datetime import date, timedelta

from coaching.days import Day
from coaching.foods.meals import Meal, totals
from lifecycle import calendar, holds
from lifecycle.acts import record, require, require_active
from lifecycle.daily import routines
from lifecycle.machines import APPROVED, UNSENT
from lifecycle.refusals import Refusal
from lifecycle.replies import desk, drafts
from lifecycle.state import Cycle, DayLog, Entry, Lifecycle
from lifecycle.store.tx import Tx
from lifecycle.targets import recent_days

DAYS_BACK = 30  # how far back a check-in or a correction may reach
ENTRIES_A_DAY = 100
EVENING_HOUR = 20  # from then on, the day's intake is taken to be whole


def add(tx: Tx, life: Lifecycle, day: date, entry: Entry) -> DayLog:
    """A second entry for the same message replaces the first."""
    require_active(life)
    if not 0 <= (life.day_at(tx.now) - day).days <= DAYS_BACK:
        raise Refusal("day_out_of_range", limit=DAYS_BACK)
    changed = {day}
    if entry.message_id is not None and (old := find(tx, life, entry.message_id)):
        old_log, old_entry = old
        changed.add(old_log.on)
        if old_log.on == day:
            old_log.entries[old_log.entries.index(old_entry)] = entry
        else:
            old_log.entries.remove(old_entry)
            _merge(old_log)
    log = _log(tx, life, day)
    if not any(known is entry for known in log.entries):
        if len(log.entries) >= ENTRIES_A_DAY:
            raise Refusal("day_full", limit=ENTRIES_A_DAY)
        log.entries.append(entry)
    _merge(log)
    life.last_checkin_on = max(day, life.last_checkin_on or day)
    if life.paused_until is not None:
        routines.resume(tx, life)
    holds.hold_signs(tx, life, _finished_days(tx, life))
    blob = tx.blobs.put(life, {"on": str(day), **entry.model_dump(exclude_defaults=True)})
    _owe_reply(tx, life, changed, blob)
    return log


def find(tx: Tx, life: Lifecycle, message_id: int) -> tuple[DayLog, Entry] | None:
    first = life.day_at(tx.now) - timedelta(days=DAYS_BACK)
    log = tx.days.with_message(life.id, first, message_id)
    return (log, next(e for e in log.entries if e.message_id == message_id)) if log else None


def recent_weights(tx: Tx, life: Lifecycle, before: date) -> list[str]:
    days = tx.days.since(life.id, before - timedelta(days=7))
    return [
        day.values["weight_kg"] for day in days if day.on < before and "weight_kg" in day.values
    ]


def _log(tx: Tx, life: Lifecycle, day: date) -> DayLog:
    return tx.days.on(life.id, day) or tx.days.add(DayLog(lifecycle_id=life.id, on=day))


def _merge(log: DayLog) -> None:
    """A repeat replaces, notes add up, and totals that were typed win over counted meals."""
    typed = {name: value for entry in log.entries for name, value in entry.values.items()}
    if notes := [entry.values["note"] for entry in log.entries if "note" in entry.values]:
        typed["note"] = "\n".join(dict.fromkeys(notes))
    items = [item for e in log.entries if e.meal for item in Meal.from_json(e.meal).items]
    log.estimated = bool(items) and "calories_kcal" not in typed
    counted, log.partial = totals(items) if log.estimated else ({}, False)
    log.values = counted | typed


def _finished_days(tx: Tx, life: Lifecycle) -> list[Day]:
    today = life.day_at(tx.now)
    late = not life.day_starts_hour <= calendar.local(tx.now, life.timezone).hour < EVENING_HOUR
    return [day for day in recent_days(tx, life, 30) if day.on < today or late]


def _owe_reply(tx: Tx, life: Lifecycle, changed: set[date], checkin: str) -> None:
    replaced = []
    for cycle in tx.cycles.open_of(life.id):
        outdated = cycle.answers_days and not changed.isdisjoint(cycle.days)
        if cycle.stage not in UNSENT:
            cycle.recalled |= outdated
        elif cycle.kind == "daily" and (outdated or _untouched(cycle)):
            replaced.append(cycle)
        elif outdated:
            drafts.requeue(tx, life, cycle)
    days = changed.union(*(cycle.days for cycle in replaced))
    logged = [day for day in days if _log(tx, life, day).entries]
    drafts.open_cycle(tx, life, "daily", logged, replaces=replaced, blobs={"checkin": checkin})
    if any(cycle.offered for cycle in replaced):
        desk.advance(tx, life.coach_id)


def _untouched(cycle: Cycle) -> bool:
    """A new day joins a waiting reply, unless the coach has already put work into that."""
    return cycle.stage not in APPROVED and cycle.author != "coach"


def import_days(tx: Tx, life: Lifecycle, days: Sequence[Day]) -> None:
    """Past days from a file. What the customer told the bot wins, and no reply is owed."""
    require(life.live, "ended")
    require(life.consented, "not_joined")
    for day in days:
        log = _log(tx, life, day.on)
        log.entries = [Entry(values=day.values, imported=True), *_told(log)]
        _merge(log)
    rows = [{"on": str(day.on), "values": day.values} for day in days]
    record(tx, life, "import_days", {"days": tx.blobs.put(life, {"days": rows})})
    if life.profile is not None:
        drafts.recheck(tx, life, "import")


def _told(log: DayLog) -> list[Entry]:
    return [entry for entry in log.entries if not entry.imported]
