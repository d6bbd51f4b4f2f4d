"""A raw update, read into the few things that kkini acts on."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from compiler.digests import Json

ALLOWED_UPDATES = ["message", "edited_message", "callback_query", "my_chat_member"]
# An animation is a document too, so it has to come before that.
MEDIA_KINDS = ("photo", "voice", "video", "video_note", "audio", "animation", "document")

_COMMAND = re.compile(r"/([A-Za-z_]\w*)(?:@\w+)?(?:\s+(.*))?", re.DOTALL | re.ASCII)


class Malformed(Exception):
    """It lacks what any update of its kind must have."""


@dataclass(frozen=True)
class Update:
    kind: Literal["message", "edit", "tap", "blocked", "unblocked"]
    chat_id: int
    private: bool
    sent_at: float = 0
    message_id: int = 0  # of a tap: the message that the button is on
    text: str = ""  # or the caption, or the button's data
    media: Json | None = None  # {"kind", "file"}, and a document's "name" and "size"
    reply_to: int | None = None
    tap_id: str = ""

    @property
    def command(self) -> tuple[str, str] | None:
        found = _COMMAND.fullmatch(self.text) if self.text.startswith("/") else None
        return (found[1].lower(), found[2] or "") if found and not self.media else None

    @property
    def content(self) -> Json:
        """What can be passed on to the other side."""
        return {name: part for name in ("text", "media") if (part := getattr(self, name))}


def has_id(raw: Json) -> bool:
    return type(raw.get("update_id")) is int and abs(raw["update_id"]) < 2**53


def chat_of(raw: Json) -> int | None:
    try:
        kind = next(kind for kind in ALLOWED_UPDATES if kind in raw)
        return _whole(raw[kind]["from" if kind == "callback_query" else "chat"]["id"])
    except (StopIteration, LookupError, TypeError):
        return None


def in_album(raw: Json) -> bool:
    return isinstance(message := raw.get("message"), dict) and "media_group_id" in message


def read(raw: Json) -> Update | None:
    """None for a kind of update that kkini has no use for."""
    try:
        if "callback_query" in raw:
            return _tap(raw["callback_query"])
        if "my_chat_member" in raw:
            change = raw["my_chat_member"]
            kicked = change["new_chat_member"]["status"] == "kicked"
            return Update("blocked" if kicked else "unblocked", *_chat(change["chat"]))
        if "message" in raw:
            return _message("message", raw["message"])
        if "edited_message" in raw:
            return _message("edit", raw["edited_message"])
    except (LookupError, TypeError, AttributeError, ValueError):
        raise Malformed from None
    return None


def _chat(chat: Json) -> tuple[int, bool]:
    return _whole(chat["id"]), chat["type"] == "private"


def _tap(tap: Json) -> Update:
    who, message = _whole(tap["from"]["id"]), tap.get("message") or {}
    own_chat = message.get("chat", {}).get("id") == who
    return Update(
        "tap",
        who,
        private=True,
        message_id=_whole(message["message_id"]) if own_chat else 0,
        text=_text(tap.get("data", "")) if own_chat else "",
        tap_id=_text(tap["id"]),
    )


def _message(kind: Literal["message", "edit"], message: Json) -> Update:
    quoted = message.get("reply_to_message")
    return Update(
        kind,
        *_chat(message["chat"]),
        sent_at=_whole(message["date"]),
        message_id=_whole(message["message_id"]),
        text=_text(message.get("text") or message.get("caption") or ""),
        media=_media(message),
        reply_to=_whole(quoted["message_id"]) if quoted else None,
    )


def _media(message: Json) -> Json | None:
    kind = next((kind for kind in MEDIA_KINDS if kind in message), None)
    if kind is None:
        return None
    file = message[kind][-1] if kind == "photo" else message[kind]  # the largest size is last
    media: Json = {"kind": kind, "file": _text(file["file_id"])}
    if kind == "document":
        media |= {
            "name": _text(file.get("file_name", "")),
            "size": _whole(file.get("file_size", 0)),
        }
    return media


def _whole(number: Any) -> int:
    if type(number) is not int or abs(number) >= 2**53:
        raise TypeError
    return number


def _text(text: Any) -> str:
    """Half a character, or a NUL, could be neither stored nor sent."""
    return str(text.encode(errors="replace").decode().replace("\0", "").strip())
