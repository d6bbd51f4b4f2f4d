"""A person's chat, as the page draws it."""

from compiler.digests import Json
from fakes.telegram.chats import Message
from fakes.telegram.people import User

SHOWN_MESSAGES = 200


def phone(user: User, sample: str | None) -> Json:
    return {
        "id": user.id,
        "name": user.name,
        "messages": [_bubble(message) for message in user.messages[-SHOWN_MESSAGES:]],
        "toast": {"count": len(user.toasts), "text": user.toasts[-1] if user.toasts else ""},
        "commands": user.commands,
        "sample": sample,
    }


def _bubble(message: Message) -> Json:
    quoted = message.reply_to
    return {
        "id": message.id,
        "date": message.date,
        "fromBot": message.from_bot,
        "kind": message.kind,
        "text": message.text,
        "entities": message.content.entities,
        "keyboard": message.content.keyboard,
        "fileName": message.file_name,
        "edits": len(message.versions),
        "forcesReply": message.forces_reply,
        "quote": quoted and {"kind": quoted.kind, "text": quoted.text},
    }
