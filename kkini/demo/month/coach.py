"""The coach. They know only what their chat shows, and work through it once a morning."""

import re

from bot.words import Words
from fakes.telegram.chats import Message
from kkini.sandbox import Sandbox


class Coach(Words):
    def __init__(self, bot: Sandbox) -> None:
        super().__init__(bot.settings.language)
        self.bot, self.user = bot, bot.coach

    def button(self, message: Message, key: str) -> str | None:
        """The label of that button, whatever count it carries."""
        label = self.say(f"button.{key}", count="#")
        return next((b for b in message.buttons if re.sub(r"\d+", "#", b) == label), None)

    async def tap(self, key: str, message: Message | None = None) -> bool:
        """On the newest message, unless one is named. False if it has no such button."""
        message = message or self.user.last
        if label := self.button(message, key):
            await self.bot.tap(self.user, label, message)
        return label is not None

    def newest(self, key: str, **values: object) -> Message:
        """The newest message that holds the first line of these words."""
        words = self.say(key, **values).partition("\n")[0]
        return next(m for m in reversed(self.user.received) if words in m.text)

    async def open_page(self, name: str, button: str) -> None:
        await self.bot.send(self.user, f"/customers {name}")
        await self.tap(button)

    async def reply(self, text: str, to: Message | None = None) -> None:
        await self.bot.send(self.user, text, reply_to=to or self.user.last)

    async def clear_queue(self, *, in_batches: bool) -> None:
        """From the digest on, each tap is on the message at the foot of the chat."""
        if await self.tap("next_adjustment"):
            await self.tap("take_adjustment")
            while await self.tap("keep"):
                pass
        if not (in_batches and await self.tap("routine")):
            await self.tap("next_card")
        while any([await self.tap(key) for key in ("approve_batch", "approve_and_send")]):
            pass
