"""Conversation both ways, the broadcast and the away message."""

import re

from bot.api.posts import LONGEST_CAPTION, LONGEST_TEXT, Post
from bot.scene import Scene, notices, view
from bot.turn import Turn, action, command
from bot.words import clip, gist, lines, paragraphs
from compiler import wording
from compiler.digests import digest
from lifecycle.acts import require
from lifecycle.daily import chat
from lifecycle.refusals import Refusal
from lifecycle.state import Lifecycle, Ref

SIGNATURE = 24  # room for the line that says that it is the coach who writes
_ALLERGY = re.compile("알레르기|알러지|알레지|두드러기|allerg|hives", re.IGNORECASE)

notices("message_sent", "passed_on")


def pass_on(turn: Turn) -> None:
    chat.relay(turn.tx, turn.life, turn.update.content, wants_answer=not _only_thanks(turn))


def _only_thanks(turn: Turn) -> bool:
    """A yes or a thank-you reaches the coach, but is not chased in their queue."""
    return turn.says_only("acknowledgements") and not turn.update.media


def pass_on_edit(turn: Turn) -> None:
    """An edit can come with no change at all, so it is never taken for an answer."""
    chat.relay(turn.tx, turn.life, turn.update.content, edited=True)
    if turn.update.message_id <= turn.life.answered_until:
        turn.reply("edit_is_no_answer")


@view
def relay(scene: Scene) -> Post:
    message, about = scene.args["message"], scene.args["about"]
    if field := about.get("field"):
        heading = scene.about_them("relay.question", field=wording.label(field, scene.language))
    else:
        heading = scene.about_them("relay.edited" if about.get("edited") else "relay")
    text = paragraphs(lines(heading, message.get("text")), scene.about_them("reply_goes_to"))
    media = [message["media"]] if "media" in message else []
    buttons = []
    if scene.life.profile and not media and _ALLERGY.search(message.get("text", "")):
        label = scene.say("button.ask_about", field=wording.label("allergies", scene.language))
        buttons = [[scene.button("ask_about", label, field="allergies")]]
    return Post(text, buttons, media=media, on_reply=scene.action("write_to"))


@action("coach")
def show_unanswered(turn: Turn) -> None:
    require(turn.life.live and turn.life.unanswered)
    turn.show("unanswered_messages")


@view
def unanswered_messages(scene: Scene) -> Post | None:
    life = scene.life
    if not life.unanswered:
        return None
    messages = (scene.tx.blobs.get(life, ref) for ref in life.unanswered)
    quotes = (
        f"“{gist(m['text'], 700)}”" if "text" in m else scene.say("attachment") for m in messages
    )
    heading, goes_to = scene.about_them("unanswered_messages"), scene.about_them("reply_goes_to")
    buttons = [[scene.button("dismiss_messages", shown=life.unanswered)]]
    return Post(
        paragraphs(lines(heading, *quotes), goes_to), buttons, on_reply=scene.action("write_to")
    )


@action("coach")
def dismiss_messages(turn: Turn, shown: list[Ref]) -> None:
    chat.dismiss(turn.life, shown)
    turn.conclude("messages_dismissed")


@action("coach")
def start_message(turn: Turn) -> None:
    require(turn.life.live, "ended")
    turn.show("message_prompt")


@view
def message_prompt(scene: Scene) -> Post:
    text = scene.about_them("reply_goes_to")
    return Post(text, on_reply=scene.action("write_to"), asks_for_reply=True)


def _check_length(text: str, longest: int) -> None:
    if len(text) > longest - SIGNATURE:
        raise Refusal("too_long", length=len(text), limit=longest - SIGNATURE)


@action("coach")
def write_to(turn: Turn) -> None:
    _check_length(turn.text, LONGEST_CAPTION if turn.update.media else LONGEST_TEXT)
    chat.answer(turn.tx, turn.life, turn.update.content)


@view
def coach_message(scene: Scene) -> Post:
    message = scene.tx.blobs.get(scene.life, scene.args["message"])
    media = [message["media"]] if "media" in message else []
    if media and media[0]["kind"] == "video_note":  # it takes no caption
        return Post(media=media)
    text = lines(scene.say("from_coach"), message.get("text"))
    return Post(text, media=media, on_reply=scene.action("write_to"))


def _about_message(scene: Scene) -> Post:
    message = scene.tx.blobs.get(scene.life, scene.args["message"])
    quote = f"“{clip(message['text'], 200)}”" if "text" in message else None
    text = paragraphs(scene.about_them(scene.intent.kind), quote, scene.about_them("reply_goes_to"))
    return Post(text, on_reply=scene.action("write_to"))


@view
def message_unknown(scene: Scene) -> Post:
    return _about_message(scene)


@view
def message_refused(scene: Scene) -> Post:
    return _about_message(scene)


@command("broadcast", "coach")
def prepare_broadcast(turn: Turn, text: str) -> None:
    require(text, "broadcast_usage")
    _check_length(text, LONGEST_TEXT - 500)  # the preview also names who gets it
    require(chat.audience(turn.tx, turn.chat_id), "no_audience")
    turn.tx.coaches.get(turn.chat_id).broadcast = text
    turn.show("broadcast_preview", once=True)


def _broadcast_digest(text: str | None, audience: list[Lifecycle]) -> str:
    return digest([text, [life.id for life in audience]])


@view
def broadcast_preview(scene: Scene) -> Post | None:
    text = scene.tx.coaches.get(scene.intent.chat_id).broadcast
    if text is None:
        return None
    audience = chat.audience(scene.tx, scene.intent.chat_id)
    names = clip(", ".join(life.name for life in audience), 350)
    label = scene.say("button.broadcast", count=len(audience))
    send = scene.button("broadcast", label, shown=_broadcast_digest(text, audience))
    body = paragraphs(scene.say("broadcast"), text, scene.say("broadcast.to", names=names))
    cancel = scene.button("cancel_broadcast", scene.say("button.cancel"), shown=digest(text))
    return Post(body, [[send, cancel]])


@action("coach")
def broadcast(turn: Turn, shown: str) -> None:
    coach, audience = turn.tx.coaches.get(turn.chat_id), chat.audience(turn.tx, turn.chat_id)
    require(coach.broadcast is not None)
    if shown != _broadcast_digest(coach.broadcast, audience):
        require(audience, "no_audience")
        turn.toast = turn.say("refused.stale")
        turn.show("broadcast_preview", once=True)
        return
    for life in audience:
        chat.send(turn.tx, life, {"text": coach.broadcast}, confirm=False, bulk=True)
    turn.spend_buttons()
    turn.conclude("broadcast.sent", count=len(audience), text=coach.broadcast)
    coach.broadcast = None


@action("coach")
def cancel_broadcast(turn: Turn, shown: str | None = None) -> None:
    coach = turn.tx.coaches.get(turn.chat_id)
    require(coach.broadcast is not None)
    if shown in (None, digest(coach.broadcast)):  # not from the preview of an older text
        coach.broadcast = None
    turn.spend_buttons()
    turn.conclude("cancelled")


@command("away", "coach")
def away(turn: Turn, text: str) -> None:
    coach = turn.tx.coaches.get(turn.chat_id)
    require(text or coach.away, "away_usage")
    _check_length(text, LONGEST_CAPTION)
    coach.away = text or None
    turn.reply("away.on" if text else "away.off", text=text)
