"""A day in words: for the coach above a draft, and for the customer as an echo."""

from collections.abc import Iterator, Sequence
from datetime import date

from bot.scene import Scene
from bot.words import Words, dotted, gist, lines
from coaching.days import Day
from coaching.foods.meals import Meal
from coaching.targets import FLOORS, Targets
from coaching.trend import estimate, latest
from compiler import wording
from compiler.digests import Json
from lifecycle.replies.drafts import text_of
from lifecycle.state import Cycle, DayLog, Entry, Lifecycle
from lifecycle.store.tx import Tx
from lifecycle.targets import profile_of, targets_of

DAYS_SHOWN = 3
RESTRICTIONS = ("allergies", "intolerances", "religious_ethical_exclusions")
_APART = {"note", "weight_kg", *FLOORS}


def restrictions(words: Words, profile: Json) -> str:
    return lines(
        *(
            f"🚫 {wording.label(field, words.language)}: "
            + " ".join(wording.describe(field, profile[field], words.language).split())
            for field in RESTRICTIONS
            if profile.get(field, {}).get("items")
        )
    )


def against_targets(words: Words, log: DayLog, targets: Targets) -> str:
    """Weight and calories on one line and the macros on the next, as a phone has room for."""
    values = log.values
    weight = f"⚖️ {values['weight_kg']}kg" if "weight_kg" in values else None
    intake = {
        name: words.say(f"against.{name}", value=values[name], target=getattr(targets, name))
        for name in FLOORS
        if name in values
    }
    caveat = words.say("partly_logged" if log.partial else "estimated") if log.estimated else None
    calories = intake.pop("calories_kcal", None)
    return lines(dotted([weight, calories, caveat]), dotted(intake.values()))


def _meal(entry: Entry) -> str | None:
    """In the customer's own words, unless they hold more or no longer say what counts."""
    if entry.meal is None:
        return None
    items = Meal.from_json(entry.meal).items
    as_told = not entry.values and not entry.corrected
    if as_told and all(item.words in entry.text.lower() for item in items):
        return entry.text if items else None
    return ", ".join(item.name or item.words for item in items)


def day_lines(words: Words, log: DayLog, targets: Targets, *, note_length: int) -> str:
    rest = {name: value for name, value in log.values.items() if name not in _APART}
    return lines(
        against_targets(words, log, targets),
        wording.describe_checkin(rest, words.language) if rest else None,
        *(f"🍽 {gist(told, 200)}" for entry in log.entries if (told := _meal(entry))),
        log.values.get("note") and f"📝 {gist(log.values['note'], note_length)}",
        words.say("photo_count", count=len(log.photos)) if log.photos else None,
    )


def days_lines(
    words: Words, tx: Tx, life: Lifecycle, days: Sequence[date], *, note_length: int
) -> Iterator[str]:
    """The last few days whole, and of the earlier ones what the customer wrote."""
    logs = [log for on in days if (log := tx.days.on(life.id, on))]
    targets = targets_of(tx, life)
    for log in logs[-DAYS_SHOWN:]:
        body = day_lines(words, log, targets, note_length=note_length)
        yield lines(f"▸ {words.day(log.on)}" if len(days) > 1 else None, body)
    for log in logs[:-DAYS_SHOWN]:
        if note := log.values.get("note"):
            yield f"📝 {words.day(log.on)}: {gist(note, 300)}"


def trend_line(words: Words, days: Sequence[Day], targets: Targets) -> str | None:
    return _trend(words, latest(days, estimate(days, targets.expenditure_kcal)))


def _trend(words: Words, trend: tuple[float, float] | None) -> str | None:
    return words.say("trend", kg=trend[0], change=trend[1]) if trend else None


def facts(scene: Scene, cycle: Cycle) -> Iterator[str | None]:
    """The most important first: a long draft leaves room for only some."""
    tx, life = scene.tx, scene.life
    yield restrictions(scene, profile_of(tx, life))
    for ref in life.unanswered[-2:]:
        if said := tx.blobs.get(life, ref).get("text"):
            yield scene.say("card.unanswered", text=gist(said, 200))
    if cycle.kind == "daily":
        yield from days_lines(scene, tx, life, cycle.days, note_length=1200)
    yield _trend(scene, cycle.trend)
    for sent in tx.cycles.newest_sent(life.id, 1):
        yield scene.say("last_reply", text=gist(text_of(tx, life, sent), 70))


def understood(scene: Scene, values: Json) -> str:
    """A check-in as the customer is shown it."""
    figures = {name: value for name, value in values.items() if name != "note"}
    if scene.life.numbers:
        shown = wording.describe_checkin(figures, scene.language) if figures else None
    else:
        shown = dotted(wording.label(name, scene.language, checkin=True) for name in figures)
    return lines(shown, values.get("note") and f"📝 {gist(values['note'], 200)}")
