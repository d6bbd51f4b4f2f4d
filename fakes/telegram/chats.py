"""Chats and their messages, as people see them and as the Bot API describes them."""

from dataclasses import dataclass, field
from itertools import count

from fakes.clock import Clock
from fakes.telegram.files import File
from fakes.telegram.signals import Signal
from fakes.telegram.wire import Json


@dataclass(frozen=True)
class Content:
    """The part of a message that an edit replaces."""

    text: str = ""
    entities: list[Json] = field(default_factory=list)
    markup: Json | None = None

    @property
    def keyboard(self) -> list[list[Json]]:
        rows: list[list[Json]] = (self.markup or {}).get("inline_keyboard", [])
        return rows

    @property
    def buttons(self) -> list[str]:
        return [button["text"] for row in self.keyboard for button in row]

    def data(self, label: str) -> str:
        for row in self.keyboard:
            for button in row:
                if button["text"] == label and "callback_data" in button:
                    return str(button["callback_data"])
        raise LookupError(f"no button {label!r} among {self.buttons}")


@dataclass(eq=False, repr=False)
class Message:
    chat: "Chat"
    sender: Json
    content: Content
    attachment: File | None = None
    reply_to: "Message | None" = None
    album: str | None = None
    silent: bool = False
    id: int = 0
    date: int = 0
    edit_date: int | None = None
    deleted: bool = False
    versions: list[Content] = field(default_factory=list)  # before each edit, oldest first
    update: Json = field(default_factory=dict)  # what told the bot of a person's message

    @property
    def text(self) -> str:
        return self.content.text

    @property
    def from_bot(self) -> bool:
        return bool(self.sender["is_bot"])

    @property
    def kind(self) -> str:
        return self.attachment.kind if self.attachment else "text"

    @property
    def file(self) -> bytes | None:
        return self.attachment.data if self.attachment else None

    @property
    def file_name(self) -> str | None:
        return self.attachment.name if self.attachment else None

    @property
    def buttons(self) -> list[str]:
        return self.content.buttons

    @property
    def forces_reply(self) -> bool:
        return "force_reply" in (self.content.markup or {})

    def data(self, label: str) -> str:
        return self.content.data(label)

    def to_json(self, *, quoted: bool = False) -> Json:
        fields = {
            "message_id": self.id,
            "from": self.sender,
            "chat": self.chat.profile,
            "date": self.date,
            "edit_date": self.edit_date,
            "media_group_id": self.album,
            "caption" if self.attachment else "text": self.text,
            "caption_entities" if self.attachment else "entities": self.content.entities,
            "reply_markup": self.content.keyboard and self.content.markup,
        }
        if self.attachment:
            fields[self.kind] = self.attachment.to_json()
        if self.reply_to and not self.reply_to.deleted and not quoted:
            fields["reply_to_message"] = self.reply_to.to_json(quoted=True)
        return {name: value for name, value in fields.items() if value}

    def __repr__(self) -> str:
        sender = "bot" if self.from_bot else self.sender["first_name"]
        kind = f"({self.kind}) " if self.attachment else ""
        buttons = "".join(f" [{label}]" for label in self.buttons)
        return f"#{self.id} {sender}: {kind}{self.text}{buttons}"


class Chat:
    def __init__(self, profile: Json, clock: Clock, changed: Signal) -> None:
        self.id: int = profile["id"]
        self.profile = profile
        self.changed = Signal(changed)
        self.messages: dict[int, Message] = {}
        self.unread: list[Message] = []  # sent or edited by the bot since the person last acted
        self.toasts: list[str] = []
        self.closed: str | None = None  # why the bot may not write here
        self._clock = clock
        self._ids = count(1)

    def add(self, message: Message) -> Message:
        message.id, message.date = next(self._ids), int(self._clock.now())
        self.messages[message.id] = message
        return self._show(message)

    def edit(self, message: Message, content: Content) -> Message:
        message.versions.append(message.content)
        message.content, message.edit_date = content, int(self._clock.now())
        return self._show(message)

    def delete(self, message: Message) -> None:
        message.deleted = True
        self.messages.pop(message.id, None)
        self.changed.notify()

    def toast(self, text: str) -> None:
        self.toasts.append(text)
        self.changed.notify()

    def _show(self, message: Message) -> Message:
        if message.from_bot:
            self.unread.append(message)
        self.changed.notify()
        return message
