"""Everything that Telegram knows. People and the Bot API both act on it."""

from itertools import count

from fakes.clock import Clock
from fakes.telegram.chats import Chat
from fakes.telegram.errors import bad_request
from fakes.telegram.files import Files
from fakes.telegram.signals import Signal
from fakes.telegram.updates import Updates
from fakes.telegram.wire import Json

GROUP_ID = -1001234567890


class World:
    def __init__(self, bot: Json, clock: Clock) -> None:
        self.bot = bot
        self.clock = clock
        self.changed = Signal()
        self.updates = Updates(clock, self.changed)
        self.files = Files()
        self.chats: dict[int, Chat] = {}
        self.open_taps: dict[str, tuple[Chat, float]] = {}  # whose tap awaits an answer, since when
        self.menus: dict[tuple[str, int | None, str], list[Json]] = {}  # by scope, chat, language
        self.group = self.open_chat({"id": GROUP_ID, "type": "supergroup", "title": "A group"})
        self._ids = count(4_000_000_001)

    def open_chat(self, profile: Json) -> Chat:
        chat = self.chats[profile["id"]] = Chat(profile, self.clock, self.changed)
        return chat

    def chat(self, chat_id: int | None) -> Chat:
        if chat_id is None:
            raise bad_request("chat_id is empty")
        if chat_id not in self.chats:
            raise bad_request("chat not found")
        return self.chats[chat_id]

    def new_id(self) -> str:
        return str(next(self._ids))
