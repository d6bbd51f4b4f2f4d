"""Fixed texts: help, menus, emergency help, and the few words that a stranger gets."""

from typing import Any

from bot.api.posts import Post
from bot.scene import Scene, view
from bot.turn import Turn, action, command
from bot.words import Words, paragraphs
from compiler.catalogue import LANGUAGES, Language
from compiler.digests import Json
from compiler.screening.screen import screen
from lifecycle.work import Intent, Priority

MENUS = {
    "coach": ("queue", "customers", "invite", "preview", "broadcast", "away", "help"),
    "customer": (
        *("checkin", "back", "progress", "profile", "pause"),
        *("settings", "export", "delete", "help"),
    ),
}
STRANGERS_AT_ONCE = 50  # answers that may wait, so that strangers cannot fill the outbox


def menu(role: str, language: Language, **where: Any) -> tuple[str, Json]:
    say = Words(language).say
    commands = [{"command": name, "description": say(f"menu.{name}")} for name in MENUS[role]]
    return "setMyCommands", {"commands": commands, **where}


def chat_menu(role: str, language: Language, chat_id: int) -> tuple[str, Json]:
    return menu(role, language, scope={"type": "chat", "chat_id": chat_id})


@command("help", "coach", "customer")
def show_help(turn: Turn, _: str) -> None:
    turn.show("help")


@view
def help(scene: Scene) -> Post:
    role = "customer" if scene.for_customer else "coach"
    commands = "\n".join(f"/{name} – {scene.say(f'menu.{name}')}" for name in MENUS[role])
    urgent = scene.setup.settings.emergency_text or scene.say("help.urgent")
    footer = urgent if scene.for_customer else None
    return Post(paragraphs(scene.say(f"help.{role}"), commands, footer))


@command("id", "stranger", "customer", "coach")
def show_id(turn: Turn, _: str) -> None:
    tell_stranger(turn, "your_id", id=turn.chat_id)


@view
def notice(scene: Scene) -> Post:
    name = {"name": scene.life.name} if scene.intent.lifecycle_id else {}
    return Post(scene.say(scene.args["key"], **name | scene.args["values"]), titled=False)


def explain_standing(turn: Turn) -> None:
    if turn.role == "customer":
        turn.show("notice", once=True, key="ended", values={})
    else:
        tell_stranger(turn, "needs_invite")


def tell_stranger(turn: Turn, key: str, **values: Any) -> None:
    if turn.tx.outbox.count("to_stranger") < STRANGERS_AT_ONCE:
        args, once = {"key": key, "values": values}, f"stranger:{turn.chat_id}:{key}"
        turn.tx.outbox.add(Intent(turn.chat_id, "to_stranger", args, key=once))


def _in_every_language(scene: Scene, key: str, **values: Any) -> str:
    languages = dict.fromkeys((scene.language, *LANGUAGES))
    return paragraphs(*(Words(language).say(key, **values) for language in languages))


@view
def to_stranger(scene: Scene) -> Post:
    return Post(_in_every_language(scene, scene.args["key"], **scene.args["values"]), titled=False)


def screen_stranger(turn: Turn, text: str) -> bool:
    """Someone who erased their data is a stranger, and still gets emergency help."""
    danger = any(signal.danger for signal in screen(text))
    if danger and turn.tx.outbox.count("emergency_help") < STRANGERS_AT_ONCE:
        intent = Intent(turn.chat_id, "emergency_help", priority=Priority.EMERGENCY)
        intent.key = f"help:{turn.chat_id}"
        turn.tx.outbox.add(intent)
    return danger


@view
def emergency_help(scene: Scene) -> Post:
    own = scene.setup.settings.emergency_text
    if not scene.for_customer:
        return Post(own or _in_every_language(scene, "emergency"), titled=False)
    alerted = scene.say("emergency.alerted") if scene.life.live else None
    return Post(paragraphs(own or scene.say("emergency"), alerted), titled=False)


@view
def outage(scene: Scene) -> Post:
    ends = ("since", "until")
    since, until = (scene.moment(scene.args[end], scene.tx.policy.timezone) for end in ends)
    return Post(scene.say("outage", since=since, until=until))


@view
def rival(scene: Scene) -> Post:
    return Post(scene.say("rival"))


@view
def trouble(scene: Scene) -> Post:
    return Post(scene.say("trouble"))


@action("coach", "customer")
def cancel(turn: Turn) -> None:
    turn.spend_buttons()
    turn.conclude("cancelled")
