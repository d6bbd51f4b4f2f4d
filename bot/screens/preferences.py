"""A customer's own settings: language, reminder, time zone, the turn of the day, the model."""

import re
from datetime import time
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from bot.api.posts import Button, Post
from bot.scene import Scene, view
from bot.screens import help, pauses
from bot.turn import Turn, action, command
from bot.words import Words, lines, rows
from compiler.catalogue import LANGUAGES
from lifecycle.acts import require
from lifecycle.daily import care, routines

NAMES = ("language", "reminder", "timezone", "day_starts_hour")
_CLOCK = re.compile(r"(오전|아침|오후|저녁|밤)? ?(\d\d?)(?:[:시] ?(?:(\d\d?)분?|(반))?)? ?(am|pm)?")


@command("settings", "customer")
def show_settings(turn: Turn, _: str) -> None:
    open_settings(turn)


@action("customer")
def open_settings(turn: Turn) -> None:
    require(turn.life.live, "ended")
    turn.show("settings")


def _shown(scene: Scene, name: str, value: Any) -> str:
    if name == "language":
        return Words(value).say("language")
    if name == "timezone":
        return scene.zone(value)
    if name == "day_starts_hour":
        return f"{value:02}:00"
    return scene.say("off") if value is None else str(value)[:5]


@view
def settings(scene: Scene) -> Post:
    life = scene.life
    labels = {name: scene.say(f"setting.{name}") for name in NAMES}
    current = [f"{labels[name]}: {_shown(scene, name, getattr(life, name))}" for name in NAMES]
    buttons = rows((scene.button("pick_setting", labels[name], name=name) for name in NAMES), 2)
    if life.consented and scene.tx.policy.has_model:
        given = scene.say("on" if life.consents.get("model") else "off")
        current.append(f"{scene.say('button.show_model_consent')}: {given}")
        buttons.append([scene.button("show_model_consent")])
    buttons.append([scene.button("withdraw")])
    return Post(lines(scene.say("settings"), *current), buttons)


@action("customer")
def show_model_consent(turn: Turn) -> None:
    turn.show("consent", name="model")


@action("customer")
def pick_setting(turn: Turn, name: str) -> None:
    require(turn.life.live, "ended")
    turn.life.await_typed(name if name in ("reminder", "timezone") else None, turn.tx.now)
    turn.redraw("setting_picker", name=name)


@view
def setting_picker(scene: Scene) -> Post:
    name = scene.args["name"]
    options: dict[str, Any] = {
        "language": LANGUAGES,
        "reminder": ("08:00", "12:00", "19:00", "20:00", "21:00", "22:00", None),
        "timezone": [zone.partition("=")[0] for zone in scene.say("zones").split(",")],
        "day_starts_hour": (0, 2, 4, 6, 9, 12),
    }
    buttons: list[Button] = [
        scene.button("set_preference", _shown(scene, name, value), name=name, value=value)
        for value in options[name]
    ]
    return Post(scene.say(f"setting.{name}.ask"), rows(buttons, 3), titled=False)


@action("customer")
def set_preference(turn: Turn, name: str, value: Any) -> None:
    _set(turn, name, time.fromisoformat(value) if name == "reminder" and value else value)
    turn.redraw("settings")


def _set(turn: Turn, name: str, value: Any) -> None:
    turn.life.typing = None
    care.set_preference(turn.tx, turn.life, name, value)
    if name == "language":
        turn.calls.append(help.chat_menu("customer", value, turn.chat_id))


def receive(turn: Turn) -> bool:
    """The typed value of a setting. Anything else is an ordinary message, and ends the wait."""
    name, turn.life.typing = turn.life.typing, None
    if turn.update.sent_at > turn.life.typing_until:
        return False
    if name == "pause":
        # A bare number may as well be a weight.
        until = None if turn.text.isdecimal() else pauses.read_end(turn, turn.text)
        if until is not None:
            routines.pause(turn.tx, turn.life, until, by=turn.role)
        return until is not None
    value = _read_time(turn.text) if name == "reminder" else _zones().get(_folded(turn.text))
    if name is None or value is None:
        turn.reply("setting_unchanged")
        return False
    _set(turn, name, value)
    turn.show("settings")
    return True


def _read_time(text: str) -> time | None:
    if (found := _CLOCK.fullmatch(text.lower())) is None:
        return None
    half, hour = found[1] or found[5], int(found[2])
    minute = 30 if found[4] else int(found[3] or 0)
    if half and hour <= 12:
        morning = half in ("오전", "아침", "am") or (half == "밤" and hour == 12)
        hour = hour % 12 + (0 if morning else 12)
    return time(hour, minute) if hour < 24 and minute < 60 else None


def _folded(name: str) -> str:
    return re.sub(r"[\s_]", "", name.lower())


@cache
def _zones() -> dict[str, str]:
    """By full name and by city."""
    zones = sorted(zone for zone in available_timezones() if not zone.startswith("Etc/"))
    named = (pair.split("=") for lang in LANGUAGES for pair in Words(lang).say("zones").split(","))
    by_city = {_folded(zone.rpartition("/")[2]): zone for zone in reversed(zones)}
    return by_city | {_folded(zone): zone for zone in zones} | {_folded(n): z for z, n in named}
