"""A post is what an intent looks like in a chat; this file turns one into Bot API calls.

Text is always sent as it is, with no parse mode, so nothing that anyone wrote can be markup.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from telegram import InputFile, InputMediaPhoto

from compiler.digests import Json
from lifecycle.store.actions import Action

LONGEST_TEXT = 4096
LONGEST_CAPTION = 1024


class Button(NamedTuple):
    label: str
    action: Action


class Upload(NamedTuple):
    kind: str
    name: str
    content: bytes | Callable[[], bytes]  # a function runs in the worker process


@dataclass
class Post:
    text: str = ""
    buttons: Sequence[Sequence[Button]] = ()
    titled: bool = True  # the first of several lines is bold
    headings: Sequence[str] = ()  # further lines that are bold
    on_reply: Action | None = None
    asks_for_reply: bool = False
    media: Sequence[Json] = ()  # files that Telegram already has; several photos are an album
    upload: Upload | None = None
    loud: bool = False  # a coach's phone rings only for these
    keyboard: str = field(default="", init=False)  # the id of its stored actions

    @property
    def actions(self) -> list[Action]:
        return [button.action for row in self.buttons for button in row]


def calls(
    post: Post, chat_id: int, *, edit: int | None, silent: bool, file: bytes | None = None
) -> Iterator[tuple[str, Json]]:
    """A text that is too long for one message goes in several, with the buttons on the last."""
    common: Json = {"chat_id": chat_id} | ({"disable_notification": True} if silent else {})
    captioned = bool(post.media or post.upload)
    text = post.text
    if captioned:
        fits = len(text) <= LONGEST_CAPTION and not _is_round(post)
        yield _file_call(post, common, text if fits else "", file)
        if fits:
            return
    parts = split(text)
    for number, part in enumerate(parts, 1):
        params = common | {"text": part, "link_preview_options": {"is_disabled": True}}
        if bold := list(_bold(part, post.titled and number == 1 and "\n" in part, post.headings)):
            params["entities"] = bold
        if number == len(parts) and (markup := _markup(post)):
            params["reply_markup"] = markup
        if edit is None:
            yield "sendMessage", params
        elif number == len(parts):
            params.pop("disable_notification", None)
            yield "editMessageText", params | {"message_id": edit}


def _bold(text: str, titled: bool, headings: Sequence[str]) -> Iterator[Json]:
    offset = 0
    for line in text.split("\n"):
        length = len(line.encode("utf-16-le")) // 2
        if (titled and offset == 0) or line in headings:
            yield {"type": "bold", "offset": offset, "length": length}
        offset += length + 1


def _is_round(post: Post) -> bool:
    """A video message is the one kind that takes no caption."""
    return any(item["kind"] == "video_note" for item in post.media)


def _file_call(post: Post, common: Json, caption: str, file: bytes | None) -> tuple[str, Json]:
    captioned = {"caption": caption} if caption else {}
    if len(post.media) > 1:
        first, *others = (item["file"] for item in post.media)
        album = [InputMediaPhoto(first, caption or None), *map(InputMediaPhoto, others)]
        return "sendMediaGroup", common | {"media": album}
    if post.upload:
        kind, content = post.upload.kind, InputFile(file or b"", post.upload.name)
    else:
        kind, content = post.media[0]["kind"], post.media[0]["file"]
    return f"send{kind.title().replace('_', '')}", common | captioned | {kind: content}


def _markup(post: Post) -> Json | None:
    if post.asks_for_reply:
        return {"force_reply": True}
    index = iter(range(len(post.actions)))
    rows = [
        [
            {"text": button.label, "callback_data": f"{post.keyboard}:{next(index)}"}
            for button in row
        ]
        for row in post.buttons
        if row
    ]
    return {"inline_keyboard": rows} if rows else None


def split(text: str) -> list[str]:
    parts = []
    while len(text) > LONGEST_TEXT:
        cut = text.rfind("\n", LONGEST_TEXT // 2, LONGEST_TEXT)
        cut = LONGEST_TEXT if cut < 0 else cut
        parts.append(text[:cut])
        text = text[cut:].lstrip()
    return [*parts, text] if text else parts
