"""A person with a Telegram app: what they can do, and what they see."""

import re
from base64 import b64decode
from collections.abc import Callable
from itertools import islice

from fakes.telegram.chats import Chat, Content, Message
from fakes.telegram.files import File
from fakes.telegram.limits import utf16_length
from fakes.telegram.wire import Json
from fakes.telegram.world import World

ONE_PIXEL_PNG = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
NOT_STARTED = "bot can't initiate conversation with a user"
BLOCKED = "bot was blocked by the user"
_COMMAND = re.compile(r"(?<!\S)/\w{1,64}(@\w+)?", re.ASCII)


class User:
    def __init__(self, world: World, id: int, name: str, language_code: str | None) -> None:
        self.id = id
        self.name = name
        self.language_code = language_code
        self.chat = world.open_chat({"id": id, "type": "private", "first_name": name})
        self.chat.closed = NOT_STARTED
        self._world = world
        self._profile: Json = {"id": id, "is_bot": False, "first_name": name}
        if language_code:
            self._profile["language_code"] = language_code

    # What they do

    def send(self, text: str, reply_to: Message | None = None) -> Message:
        return self._post(self.chat, text, reply_to=reply_to)

    def send_photo(
        self,
        data: bytes = ONE_PIXEL_PNG,
        caption: str | None = None,
        reply_to: Message | None = None,
    ) -> Message:
        return self._post(self.chat, caption, self._file("photo", data), reply_to)

    def send_album(self, n: int, caption: str | None = None) -> list[Message]:
        album = self._world.new_id()
        return [
            self._post(self.chat, words, self._file("photo", ONE_PIXEL_PNG), album=album)
            for words in [caption] + [None] * (n - 1)
        ]

    def send_voice(self, reply_to: Message | None = None) -> Message:
        return self._post(self.chat, None, self._file("voice", b"OggS"), reply_to)

    def send_sticker(self) -> Message:
        return self._post(self.chat, None, self._file("sticker", ONE_PIXEL_PNG))

    def send_document(self, name: str, data: bytes, caption: str | None = None) -> Message:
        return self._post(self.chat, caption, self._world.files.add("document", name, data))

    def send_in_group(self, text: str) -> Message:
        return self._post(self._world.group, text)

    def edit(self, message: Message, text: str) -> Json:
        message.chat.edit(message, _typed(text))
        return self._announce("edited_message", message.to_json(), f"chat {message.chat.id}")

    def tap(self, label: str, message: Message | None = None) -> Json:
        """Tap the button with exactly this label, by default on the newest message with one."""
        newest_first = reversed(self.chat.messages.values())
        message = message or next((m for m in newest_first if label in m.buttons), None)
        if message is None:
            raise LookupError(f"{self.name} sees no button {label!r}{self._recent_chat()}")
        return self.tap_data(message.data(label), message)

    def tap_data(self, data: str, message: Message) -> Json:
        """A tap that need not match any button: an old one, or a forged one."""
        inaccessible = {"message_id": message.id, "chat": message.chat.profile, "date": 0}
        tap_id = self._world.new_id()
        self._world.open_taps[tap_id] = (self.chat, self._world.clock.now())
        tap = {
            "id": tap_id,
            "from": self._profile,
            "chat_instance": str(message.chat.id),
            "message": inaccessible if message.deleted else message.to_json(),
            "data": data,
        }
        return self._announce("callback_query", tap, f"taps {self.id}")

    def delete(self, message: Message) -> None:
        """The bot is not told."""
        message.chat.delete(message)

    def block(self) -> None:
        self.chat.closed = BLOCKED
        self._announce_membership("member", "kicked")

    def unblock(self) -> None:
        self.chat.closed = None
        self._announce_membership("kicked", "member")

    def deactivate(self) -> None:
        """Delete the account. The bot is not told."""
        self.chat.closed = "user is deactivated"

    # What they see

    @property
    def messages(self) -> list[Message]:
        return list(self.chat.messages.values())

    @property
    def received(self) -> list[Message]:
        return [message for message in self.chat.messages.values() if message.from_bot]

    @property
    def last(self) -> Message:
        """The newest message from the bot."""
        for message in reversed(self.chat.messages.values()):
            if message.from_bot:
                return message
        raise LookupError(f"{self.name} has no message from the bot")

    @property
    def toasts(self) -> list[str]:
        return self.chat.toasts

    @property
    def commands(self) -> dict[str, str]:
        """The command menu: the narrowest scope that has one, in their language if possible."""
        for scope, chat_id in [("chat", self.id), ("all_private_chats", None), ("default", None)]:
            for language in (self.language_code or "", ""):
                if menu := self._world.menus.get((scope, chat_id, language)):
                    return {entry["command"]: entry["description"] for entry in menu}
        return {}

    async def expect(
        self, wanted: str | Callable[[Message], object] = "", deadline: float = 10
    ) -> Message:
        """The newest match among what the bot sent or edited since this person last acted."""

        def matches(message: Message) -> object:
            return wanted in message.text if isinstance(wanted, str) else wanted(message)

        def look() -> Message | None:
            return next((m for m in reversed(self.chat.unread) if matches(m)), None)

        try:
            return await self.chat.changed.until(look, deadline)
        except TimeoutError:
            complaint = f"{self.name} did not get {wanted!r} in {deadline} s{self._recent_chat()}"
            raise TimeoutError(complaint) from None

    def _recent_chat(self) -> str:
        recent = list(islice(reversed(self.chat.messages.values()), 8))
        toasts = [f"toast: {toast}" for toast in self.toasts[-2:]]
        return "".join(f"\n  {line}" for line in [*reversed(recent), *toasts])

    def _file(self, kind: str, data: bytes) -> File:
        return self._world.files.add(kind, kind, data)

    def _post(
        self,
        chat: Chat,
        text: str | None,
        file: File | None = None,
        reply_to: Message | None = None,
        album: str | None = None,
    ) -> Message:
        if chat.closed == BLOCKED:  # the app lets nobody write to a bot that they block
            self.unblock()
        chat.closed = None
        message = chat.add(Message(chat, self._profile, _typed(text or ""), file, reply_to, album))
        message.update = self._announce("message", message.to_json(), f"chat {chat.id}")
        return message

    def _announce_membership(self, old: str, new: str) -> None:
        def member(status: str) -> Json:
            until = {"until_date": 0} if status == "kicked" else {}
            return {"user": self._world.bot, "status": status, **until}

        change = {
            "chat": self.chat.profile,
            "from": self._profile,
            "date": int(self._world.clock.now()),
            "old_chat_member": member(old),
            "new_chat_member": member(new),
        }
        self._announce("my_chat_member", change, f"membership {self.id}")

    def _announce(self, kind: str, payload: Json, lane: str) -> Json:
        self.chat.unread.clear()
        return self._world.updates.announce(kind, payload, lane)


def _typed(text: str) -> Content:
    commands = [
        {"type": "bot_command", "offset": utf16_length(text[: m.start()]), "length": len(m[0])}
        for m in _COMMAND.finditer(text)
    ]
    return Content(text, commands)
