"""The Bot API methods that act on chats. Each checks everything before it changes anything."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from fakes.telegram.chats import Chat, Content, Message
from fakes.telegram.errors import bad_request, forbidden
from fakes.telegram.files import File
from fakes.telegram.limits import TOAST_CHARACTERS, caption_of, markup_of, text_of
from fakes.telegram.updates import TAP_RETENTION_SECONDS
from fakes.telegram.wire import Json
from fakes.telegram.world import World

DELETABLE_SECONDS = 48 * 3600
NOT_MODIFIED = (
    "message is not modified: specified new message content and reply markup are exactly "
    "the same as a current content and reply markup of the message"
)


def send_message(world: World, params: Json) -> Json:
    return _send(world, params, Content(*text_of(params), markup_of(params))).to_json()


def send_file(kind: str, world: World, params: Json) -> Json:
    file = world.files.resolve(kind, params.get(kind), params)
    return _send(world, params, Content(*caption_of(params), markup_of(params)), file).to_json()


def send_media_group(world: World, params: Json) -> list[Json]:
    media = params.get("media", [])
    if not 2 <= len(media) <= 10:
        raise bad_request("an album must include 2-10 items")
    items = [
        (Content(*caption_of(item)), world.files.resolve(item["type"], item["media"], params))
        for item in media
    ]
    album = world.new_id()
    return [_send(world, params, content, file, album).to_json() for content, file in items]


def copy_message(world: World, params: Json) -> Json:
    original = _find(world.chat(params.get("from_chat_id")), params, "copy")
    content = replace(original.content, markup=markup_of(params))
    if original.attachment and "caption" in params:
        content = Content(*caption_of(params), content.markup)
    return {"message_id": _send(world, params, content, original.attachment).id}


def edit_message_text(world: World, params: Json) -> Json:
    message = _editable(world, params)
    if message.attachment:
        raise bad_request("there is no text in the message to edit")
    return _edit(message, Content(*text_of(params), markup_of(params)))


def edit_message_caption(world: World, params: Json) -> Json:
    message = _editable(world, params)
    if not message.attachment:
        raise bad_request("there is no caption in the message to edit")
    return _edit(message, Content(*caption_of(params), markup_of(params)))


def edit_message_reply_markup(world: World, params: Json) -> Json:
    message = _editable(world, params)
    return _edit(message, replace(message.content, markup=markup_of(params)))


def delete_message(world: World, params: Json) -> bool:
    message = _find(world.chat(params.get("chat_id")), params, "delete")
    if world.clock.now() - message.date >= DELETABLE_SECONDS:
        raise bad_request("message can't be deleted")
    message.chat.delete(message)
    return True


def answer_callback_query(world: World, params: Json) -> bool:
    text = params.get("text", "")
    if len(text) > TOAST_CHARACTERS:
        raise bad_request("MESSAGE_TOO_LONG")
    chat, tapped_at = world.open_taps.pop(str(params.get("callback_query_id")), (None, 0.0))
    if chat is None or world.clock.now() - tapped_at >= TAP_RETENTION_SECONDS:
        raise bad_request("query is too old and response timeout expired or query ID is invalid")
    if text:
        chat.toast(text)
    return True


def send_chat_action(world: World, params: Json) -> bool:
    _writable(world, params)
    return True


def set_my_commands(world: World, params: Json) -> bool:
    commands = params.get("commands", [])
    if not all(re.fullmatch("[a-z0-9_]{1,32}", entry["command"]) for entry in commands):
        raise bad_request("BOT_COMMAND_INVALID")
    if not all(1 <= len(entry["description"]) <= 256 for entry in commands):
        raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
    world.menus[_menu_key(world, params)] = commands
    return True


def delete_my_commands(world: World, params: Json) -> bool:
    world.menus.pop(_menu_key(world, params), None)
    return True


def _menu_key(world: World, params: Json) -> tuple[str, int | None, str]:
    scope = params.get("scope", {"type": "default"})
    chat_id = world.chat(int(scope["chat_id"])).id if "chat_id" in scope else None
    return scope["type"], chat_id, params.get("language_code", "")


def _writable(world: World, params: Json) -> Chat:
    chat = world.chat(params.get("chat_id"))
    if chat.closed:
        raise forbidden(chat.closed)
    return chat


def _find(chat: Chat, params: Json, verb: str) -> Message:
    if message := chat.messages.get(params.get("message_id", 0)):
        return message
    raise bad_request(f"message to {verb} not found")


def _replied_to(chat: Chat, params: Json) -> Message | None:
    reply = params.get("reply_parameters")
    if reply is None and "reply_to_message_id" in params:
        reply = params | {"message_id": params["reply_to_message_id"]}
    if reply is None:
        return None
    if reply.get("allow_sending_without_reply"):
        return chat.messages.get(reply["message_id"])
    return _find(chat, reply, "be replied")


def _send(
    world: World, params: Json, content: Content, file: File | None = None, album: str | None = None
) -> Message:
    chat = _writable(world, params)
    silent = params.get("disable_notification", False)
    return chat.add(
        Message(chat, world.bot, content, file, _replied_to(chat, params), album, silent)
    )


def _editable(world: World, params: Json) -> Message:
    message = _find(_writable(world, params), params, "edit")
    if not message.from_bot or (message.content.markup and not message.content.keyboard):
        raise bad_request("message can't be edited")
    return message


def _edit(message: Message, content: Content) -> Json:
    if content.markup and not content.keyboard:
        raise bad_request("inline keyboard expected")
    if content == message.content:
        raise bad_request(NOT_MODIFIED)
    return message.chat.edit(message, content).to_json()


Method = Callable[[World, Json], object]

# Flood control counts these.
PACED: dict[str, Method] = {
    "sendMessage": send_message,
    "sendPhoto": partial(send_file, "photo"),
    "sendVoice": partial(send_file, "voice"),
    "sendVideo": partial(send_file, "video"),
    "sendDocument": partial(send_file, "document"),
    "sendMediaGroup": send_media_group,
    "copyMessage": copy_message,
    "editMessageText": edit_message_text,
    "editMessageCaption": edit_message_caption,
    "editMessageReplyMarkup": edit_message_reply_markup,
}
METHODS: dict[str, Method] = PACED | {
    "getMe": lambda world, params: world.bot,
    "getFile": lambda world, params: world.files.locate(params.get("file_id", "")),
    "deleteMessage": delete_message,
    "answerCallbackQuery": answer_callback_query,
    "sendChatAction": send_chat_action,
    "getMyCommands": lambda world, params: world.menus.get(_menu_key(world, params), []),
    "setMyCommands": set_my_commands,
    "deleteMyCommands": delete_my_commands,
}
