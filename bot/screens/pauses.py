"""A pause with an end date, by the customer or by the coach."""

from datetime import date, timedelta

from bot.api.posts import Post
from bot.dates import read_last_day
from bot.scene import Scene, notices, view
from bot.turn import Turn, action, command
from bot.words import rows
from lifecycle.acts import require_active, tell_customer
from lifecycle.daily import routines
from lifecycle.refusals import Refusal

LENGTHS = (3, 7, 14, 30)

notices("break_ended")


@command("pause", "customer")
def pause_command(turn: Turn, text: str) -> None:
    require_active(turn.life)
    if text:
        pause_as_typed(turn, text)
    else:
        show_pause(turn)
        turn.life.await_typed("pause", turn.tx.now)


@action("coach")
def show_pause(turn: Turn) -> None:
    require_active(turn.life)
    turn.show("pause_picker")


@view
def pause_picker(scene: Scene) -> Post:
    today = scene.life.day_at(scene.tx.now)
    buttons = [
        scene.button("pause", scene.say("button.days", count=days), until=_last(today, days))
        for days in LENGTHS
    ]
    resume = [scene.button("resume")] if scene.life.paused_until else []
    if scene.for_customer:
        return Post(scene.say("pause_picker"), [*rows(buttons, 4), resume], titled=False)
    text = scene.about_them("pause_picker.coach")
    return Post(text, [*rows(buttons, 4), resume], on_reply=scene.action("pause_by_reply"))


def _last(today: date, days: int) -> str:
    return str(today + timedelta(days=days - 1))


def read_end(turn: Turn, text: str) -> date | None:
    return read_last_day(text, turn.life.day_at(turn.tx.now), turn.language)


def pause_as_typed(turn: Turn, text: str) -> None:
    if (until := read_end(turn, text)) is None:
        raise Refusal("pause_usage")
    routines.pause(turn.tx, turn.life, until, by=turn.role)


@action("coach")
def pause_by_reply(turn: Turn) -> None:
    pause_as_typed(turn, turn.text)


@action("customer", "coach")
def pause(turn: Turn, until: str) -> None:
    turn.life.typing = None
    if str(turn.life.paused_until) == until:
        raise Refusal("stale")
    turn.conclude("pause_chosen", day=turn.day(until))  # its other lengths must not stay on offer
    routines.pause(turn.tx, turn.life, date.fromisoformat(until), by=turn.role)


@view
def paused(scene: Scene) -> Post | None:
    if scene.life.paused_until is None:
        return None
    key = "paused" if scene.for_customer else "paused.coach"
    text = scene.about_them(key, day=scene.day(scene.life.paused_until))
    return Post(text, [[scene.button("resume")]], titled=False)


@action("customer", "coach")
def resume(turn: Turn) -> None:
    routines.resume(turn.tx, turn.life)
    turn.conclude("resumed")
    if turn.role == "coach":
        tell_customer(turn.tx, turn.life, "break_ended")
