"""A meal logged by name: each match and portion, the day's total, and buttons to correct it."""

from dataclasses import replace
from datetime import date, timedelta

from bot.api.posts import Button, Post
from bot.scene import Scene, view
from bot.screens.facts import understood
from bot.turn import Turn, action
from bot.words import clip, dotted, lines, paragraphs, rows
from coaching.foods.meals import Item, Meal, choose, describe_item, scale
from coaching.targets import FLOORS
from compiler import wording
from compiler.digests import Json, digest
from lifecycle.acts import require
from lifecycle.daily import checkins
from lifecycle.refusals import Refusal
from lifecycle.state import DayLog, Entry, Lifecycle
from lifecycle.store.tx import Tx

ITEMS_WITH_BUTTONS = 8
PORTIONS = {"½": 0.5, "×1.5": 1.5, "×2": 2}


def _yesterdays(tx: Tx, life: Lifecycle, today: date) -> dict[str, tuple[Item, ...]]:
    log, by_slot = tx.days.on(life.id, today - timedelta(days=1)), dict[str, tuple[Item, ...]]()
    for meal in (
        Meal.from_json(entry.meal) for entry in (log.entries if log else ()) if entry.meal
    ):
        slot = meal.slot or "unnamed"
        by_slot[slot] = (*by_slot.get(slot, ()), *meal.items)
    return {slot: items for slot, items in by_slot.items() if items}


def repeated(turn: Turn, meal: Meal, today: date) -> Meal | None:
    """Yesterday's meal again. None if the customer has to say which, or there was none."""
    eaten = _yesterdays(turn.tx, turn.life, today)
    slot = meal.slot or (next(iter(eaten)) if len(eaten) == 1 else None)
    if slot in eaten:
        return Meal(meal.slot, (*eaten[slot], *meal.items))
    if eaten:
        said = {"message": turn.update.message_id, "day": str(today), "meal": meal.to_json()}
        turn.show("repeat_picker", said=said)
    else:
        turn.reply("meal.none_yesterday")
    return None


@view
def repeat_picker(scene: Scene) -> Post:
    said = scene.args["said"]
    eaten = _yesterdays(scene.tx, scene.life, date.fromisoformat(said["day"]))
    labels = {
        slot: clip(f"{scene.say(f'slot.{slot}')}: {dotted(i.name or i.words for i in items)}", 40)
        for slot, items in eaten.items()
    }
    buttons = [scene.button("repeat_meal", label, slots=[s], **said) for s, label in labels.items()]
    if len(eaten) > 1:
        buttons.append(scene.button("repeat_meal", slots=list(eaten), **said))
    return Post(scene.say("meal.which"), rows(buttons, 1))


@action("customer")
def repeat_meal(turn: Turn, slots: list[str], message: int, day: str, meal: Json) -> None:
    today, said = date.fromisoformat(day), Meal.from_json(meal)
    eaten = _yesterdays(turn.tx, turn.life, today)
    found = checkins.find(turn.tx, turn.life, message)
    entry = found[1] if found else Entry(message_id=message)
    require(entry.meal is None and eaten.keys() >= set(slots))
    items = (*(item for slot in slots for item in eaten[slot]), *said.items)
    slot = said.slot or (slots[0] if len(slots) == 1 and slots[0] != "unnamed" else None)
    again = entry.model_copy(update={"meal": Meal(slot, items).to_json()})
    checkins.add(turn.tx, turn.life, today, again)
    turn.redraw("meal_saved", message=message)


@view
def meal_saved(scene: Scene) -> Post | None:
    life, message = scene.life, scene.args["message"]
    found = checkins.find(scene.tx, life, message)
    if found is None or found[1].meal is None:
        return None
    (log, entry), meal = found, Meal.from_json(found[1].meal)
    slot = meal.slot and scene.say(f"slot.{meal.slot}")
    heading = scene.say("checkin_saved", day=" ".join(filter(None, (scene.day(log.on), slot))))
    items = [f"· {describe_item(item, scene.language, life.numbers)}" for item in meal.items]
    unclear = scene.say("meal.choose") if any(item.options for item in meal.items) else None
    text = paragraphs(
        lines(heading, *items, understood(scene, entry.values)), _total(scene, log), unclear
    )
    return Post(text, _buttons(scene, meal, {"message": message, "shown": digest(entry.meal)}))


def _total(scene: Scene, log: DayLog) -> str | None:
    intake = {name: log.values[name] for name in FLOORS if name in log.values}
    if not intake or not scene.life.numbers:
        return None
    kind = "typed" if not log.estimated else "partial" if log.partial else "estimated"
    return lines(scene.say(f"meal.total.{kind}"), wording.describe_checkin(intake, scene.language))


def _buttons(scene: Scene, meal: Meal, this: Json) -> list[list[Button]]:
    def correct(label: str, index: int, **change: object) -> Button:
        return scene.button("correct_meal", label, index=index, **this, **change)

    buttons = []
    for index, item in enumerate(meal.items[:ITEMS_WITH_BUTTONS]):
        if item.options:
            options = (
                correct(clip(o.name, 30), index, option=n) for n, o in enumerate(item.options)
            )
            buttons += rows(
                [*options, correct(scene.say("button.none_of_these"), index, keep=True)], 2
            )
        elif scene.args.get("correcting"):
            name = clip(item.name or item.words, 12)
            buttons.append([correct(scene.say("button.remove", name=name), index)])
            if item.food_id:
                buttons.append(
                    [correct(f"{name} {m}", index, factor=f) for m, f in PORTIONS.items()]
                )
    if meal.items and not scene.args.get("correcting"):
        buttons.append([scene.button("show_corrections", message=this["message"])])
    return buttons


@action("customer")
def show_corrections(turn: Turn, message: int) -> None:
    turn.redraw("meal_saved", message=message, correcting=True)


@action("customer")
def correct_meal(
    turn: Turn,
    message: int,
    shown: str,
    index: int,
    option: int | None = None,
    factor: float | None = None,
    keep: bool = False,
) -> None:
    """Picks a match, scales a portion, keeps the words alone or, with none of these, removes."""
    found = checkins.find(turn.tx, turn.life, message)
    if found is None or found[1].meal is None or digest(found[1].meal) != shown:
        raise Refusal("stale")
    (log, entry), meal = found, Meal.from_json(found[1].meal)
    items, item = list(meal.items), meal.items[index]
    if option is not None:
        items[index] = choose(item, item.options[option], turn.setup.pantry, turn.language)
    elif factor is not None:
        items[index] = scale(item, factor)
    elif keep:
        items[index] = Item(item.words)
    else:
        del items[index]
    changed = replace(meal, items=tuple(items)).to_json()
    corrected = entry.model_copy(update={"meal": changed, "corrected": True})
    checkins.add(turn.tx, turn.life, log.on, corrected)
    turn.redraw("meal_saved", message=message)
