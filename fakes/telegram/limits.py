"""What Telegram accepts as text, entities and keyboards, and how it alters them."""

import re

from fakes.telegram.errors import bad_request
from fakes.telegram.wire import Json

TEXT_CHARACTERS = 4096
CAPTION_CHARACTERS = 1024
RAW_TEXT_BYTES = 32_768
CALLBACK_DATA_BYTES = 64
TOAST_CHARACTERS = 200
KEYBOARD_BYTES = 10_000  # labels and data together; Telegram does not publish its figure

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f]")

Formatted = tuple[str, list[Json]]


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def text_of(params: Json) -> Formatted:
    if params.get("text", "") == "":
        raise bad_request("message text is empty")
    text, entities = _formatted(params, "text", "entities")
    if not text:
        raise bad_request("text must be non-empty")
    if len(text) > TEXT_CHARACTERS:
        raise bad_request("message is too long")
    return text, entities


def caption_of(params: Json) -> Formatted:
    text, entities = _formatted(params, "caption", "caption_entities")
    if len(text) > CAPTION_CHARACTERS:
        raise bad_request("message caption is too long")
    return text, entities


def markup_of(params: Json) -> Json | None:
    markup: Json = params.get("reply_markup", {})
    if "inline_keyboard" not in markup:
        return markup or None
    buttons = [button for row in markup["inline_keyboard"] for button in row]
    if sum(map(_button_bytes, buttons)) > KEYBOARD_BYTES:
        raise bad_request("reply markup is too long")
    return markup if buttons else None


def _button_bytes(button: Json) -> int:
    data = button.get("callback_data", "").encode()
    if len(data) > CALLBACK_DATA_BYTES:
        raise bad_request("BUTTON_DATA_INVALID")
    if not data and button.keys() <= {"text", "callback_data"}:
        raise bad_request("text buttons are unallowed in the inline keyboard")
    return len(button["text"].encode()) + len(data)


def _formatted(params: Json, text_name: str, entities_name: str) -> Formatted:
    if params.get("parse_mode"):
        raise bad_request("can't parse entities: the stand-in takes entities, not parse_mode")
    raw = str(params.get(text_name, ""))
    try:
        if len(raw.encode()) > RAW_TEXT_BYTES:
            raise bad_request("text is too long")
    except UnicodeEncodeError:
        raise bad_request("strings must be encoded in UTF-8") from None
    text = _cleaned(raw).rstrip()
    moved = [_moved(entity, raw, utf16_length(text)) for entity in params.get(entities_name, [])]
    return text, [entity for entity in moved if entity["length"] > 0]


def _cleaned(text: str) -> str:
    return _CONTROL.sub(" ", text.replace("\r", "")).lstrip()


def _moved(entity: Json, raw: str, limit: int) -> Json:
    """The entity, over the same words once the text has been cleaned."""
    start = _cleaned_offset(raw, entity["offset"])
    end = _cleaned_offset(raw, entity["offset"] + entity["length"])
    return entity | {"offset": start, "length": min(end, limit) - start}


def _cleaned_offset(raw: str, offset: int) -> int:
    if not 0 <= offset <= utf16_length(raw):
        raise bad_request(f"can't parse entities: UTF-16 offset {offset} is outside the text")
    try:
        return utf16_length(_cleaned(raw.encode("utf-16-le")[: 2 * offset].decode("utf-16-le")))
    except UnicodeDecodeError:
        raise bad_request(f"can't parse entities: UTF-16 offset {offset} splits a symbol") from None
