"""A check-in in one message: figures, a meal in words or a photo, and its echo."""

from datetime import date, timedelta

from bot.api.posts import Post
from bot.scene import Scene, view
from bot.screens import meals, wizard
from bot.screens.facts import understood
from bot.turn import Turn, action, command
from bot.words import lines
from coaching.foods.meals import read_meal
from coaching.foods.tokens import Clause, cues
from compiler.checkin import Checkin, read_checkin, read_item
from compiler.digests import Json, digest
from lifecycle.acts import require_active
from lifecycle.daily import chat, checkins, routines
from lifecycle.daily import wizard as steps
from lifecycle.refusals import Refusal
from lifecycle.replies import desk
from lifecycle.state import Entry


def _read(turn: Turn, text: str) -> tuple[date, Checkin]:
    """Dated by when it was sent, however late it arrives."""
    today = turn.life.day_at(min(turn.update.sent_at, turn.tx.now))
    weights = checkins.recent_weights(turn.tx, turn.life, today)
    checkin = read_checkin(text, language=turn.language, today=today, recent_weights=weights)
    return checkin.day or today, checkin


def _figures(values: Json) -> Json:
    return {name: value for name, value in values.items() if name != "note"}


@command("checkin", "customer")
def check_in(turn: Turn, text: str) -> None:
    require_active(turn.life)
    if not text or not _take(turn, text):
        days_ago = next(
            (n for n in (1, 2) if text.lower() in turn.say(f"days_ago.{n}").split(",")), 0
        )
        steps.start(turn.tx, turn.life, _read(turn, "")[0] - timedelta(days=days_ago))


def receive(turn: Turn) -> bool:
    """False if the message is no check-in."""
    current = turn.life.wizard
    if current is None or turn.update.media:
        return receive_whole(turn)
    if not current.follow_up and _is_a_meal(turn, current.fields[0]) and receive_whole(turn):
        if turn.life.wizard is current:
            steps.ask(turn.tx, turn.life, current)
        return True
    return wizard.receive(turn) or receive_whole(turn)


def _is_a_meal(turn: Turn, step: str) -> bool:
    meal = read_meal(turn.text, turn.setup.pantry, turn.language) if step != "note" else None
    named = meal is not None and any(item.grams for item in meal.items)
    return named and bool(read_item(step, turn.text, language=turn.language).issues)


def receive_whole(turn: Turn) -> bool:
    """As a check-in by itself, and not as the reply to a step."""
    media = turn.update.media
    return (media is None or media["kind"] == "photo") and _take(turn, turn.text)


def receive_figures(turn: Turn) -> None:
    """From a message for the coach: its figures are kept, and nothing is asked."""
    day, checkin = _read(turn, turn.text)
    if _figures(checkin.values):
        entry = Entry(message_id=turn.update.message_id, text=turn.text, values=checkin.values)
        checkins.add(turn.tx, turn.life, day, entry)


def correct(turn: Turn) -> bool:
    """An edited message replaces what it had added to its day. False if it is no check-in."""
    found = checkins.find(turn.tx, turn.life, turn.update.message_id)
    if found is not None and found[1].text == turn.text:
        return True
    if found is None and turn.update.message_id <= turn.life.answered_until:
        return False  # by itself, the "78" that answered a step would read as a weight
    is_photo = turn.update.media is not None and turn.update.media["kind"] == "photo"
    if turn.update.media is not None and not is_photo:
        return False
    return _take(turn, turn.text, corrects=found is not None)


def _take(turn: Turn, text: str, *, corrects: bool = False) -> bool:
    tx, life = turn.tx, turn.life
    photo = turn.update.media["file"] if turn.update.media else None
    day, checkin = _read(turn, text)
    figures = _figures(checkin.values)
    rest = checkin.values.get("note", "") if figures or checkin.issues else text
    meal = read_meal(rest, turn.setup.pantry, turn.language) if rest else None
    if not (figures or checkin.issues or meal or photo or corrects):
        return False
    note = rest if meal is None or _says_more(turn, rest) else ""
    today = life.day_at(min(turn.update.sent_at, tx.now))
    if meal is not None and meal.repeat:
        meal, day = meals.repeated(turn, meal, today), today
    elif meal is not None and meal.yesterday and day == today and not figures:
        day = today - timedelta(days=1)
    values = figures | ({"note": note} if note else {})
    if values or meal or photo or corrects:
        entry = Entry(message_id=turn.update.message_id, text=turn.text, values=values, photo=photo)
        entry.meal = meal.to_json() if meal else None
        _save(turn, day, entry, corrects=corrects, echo=bool(figures) or not checkin.issues)
    if checkin.issues:
        steps.finish(tx, life)
        steps.follow_up(tx, life, day, checkin)
    return True


def _says_more(turn: Turn, meal: str) -> bool:
    """Words that a meal accounts for are no note, but a question or a remark beside it is."""
    rest = cues("cues")["repeat"].sub(",", meal.lower())
    return "?" in rest or "talk" in Clause(rest, turn.setup.pantry).kinds


def _save(turn: Turn, day: date, entry: Entry, *, corrects: bool, echo: bool) -> None:
    tx, life = turn.tx, turn.life
    log = checkins.add(tx, life, day, entry)
    if entry.meal is not None:
        turn.show("meal_saved", message=entry.message_id)
    elif entry.photo and not entry.values:
        turn.show("notice", once=True, key="photo_saved", values={})
    elif echo:
        said: Json = {"day": str(day), "values": entry.values, "message": entry.message_id}
        turn.show("checkin_saved", corrects=corrects, **said)
    if entry.photo and life.blocker:  # no card will bring it for now
        desk.show_photos(tx, life, [day])
    chat.relay_note(tx, life, log, entry)
    chat.tell_if_away(tx, life)


@view
def checkin_saved(scene: Scene) -> Post:
    args, values = scene.args, scene.args["values"]
    key = "checkin_corrected" if args.get("corrects") else "checkin_saved"
    text = lines(scene.say(key, day=scene.day(args["day"])), understood(scene, values))
    # A figure in a sentence may be a wish or a question, and only the customer knows.
    doubtful = "message" in args and "note" in values and _figures(values)
    this = {"message": args.get("message"), "shown": digest(values)} if doubtful else None
    return Post(text, [[scene.button("take_back", None, **this)] if this else []])


@action("customer")
def take_back(turn: Turn, message: int, shown: str) -> None:
    found = checkins.find(turn.tx, turn.life, message)
    if found is None or digest(found[1].values) != shown:
        raise Refusal("stale")
    log, entry = found
    words = entry.model_copy(update={"values": {"note": entry.text}})
    checkins.add(turn.tx, turn.life, log.on, words)
    turn.conclude("taken_back")


@view
def reminder(scene: Scene) -> Post | None:
    wanted = routines.reminder_wanted(scene.tx, scene.life, scene.args["due_at"])
    key = "reminder" if scene.life.numbers else "reminder.no_numbers"
    return Post(scene.about_them(key), titled=False) if wanted else None
