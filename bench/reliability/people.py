"""What any invented person can do. They see only their own chat, and their acts are noted."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import TYPE_CHECKING

from bot.words import Words
from fakes.telegram.chats import Content, Message
from fakes.telegram.people import User

if TYPE_CHECKING:
    from bench.reliability.cast import Cast

say = Words("ko").say


def label(button: str) -> str:
    return say(f"button.{button}")


def approves_batch(text: str) -> bool:
    return re.sub(r"\d+", "0", text) == say("button.approve_batch", count=0)


# Charts and meal plans cost more than a whole run, and the people here read only Korean.
_NEVER_TAPPED = {label("show_chart"), label("show_plans"), Words("en").say("language")}


@dataclass(frozen=True)
class Tap:
    id: str
    label: str
    message: Message
    shown: Content  # what the person was looking at
    calls_before: int


@dataclass(frozen=True)
class Said:
    """A text that nobody writes twice, so that its effects can be counted."""

    kind: str  # chat, checkin, reply or broadcast
    text: str
    message: Message
    update: dict
    certain: bool = False  # no question was open that could have taken it for an answer


class Person:
    def __init__(self, cast: "Cast", user: User) -> None:
        self.cast, self.user = cast, user

    def recent(self, most: int = 12) -> list[Message]:
        """From the bot, newest first."""
        return list(islice((m for m in reversed(self.user.messages) if m.from_bot), most))

    def tap(self, text: str, message: Message, shown: Content | None = None) -> None:
        shown = shown or message.content
        id = self.user.tap_data(shown.data(text), message)["callback_query"]["id"]
        self.cast.taps.append(Tap(id, text, message, shown, len(self.cast.telegram.log)))

    def tap_any(self, random: Random, wanted: Callable[[str], bool], *, stale: bool) -> bool:
        """Mostly on the newest message with such a button, and sometimes twice."""
        choices = [
            (buttons, message, shown)
            for message in self.recent(30 if stale else 12)
            for shown in (message.content, *(message.versions if stale else ()))
            if (buttons := [b for b in shown.buttons if wanted(b) and b not in _NEVER_TAPPED])
        ]
        if choices:
            newest = not stale and random.random() < 0.8
            buttons, message, shown = choices[0] if newest else random.choice(choices)
            text = buttons[0] if random.random() < 0.3 else random.choice(buttons)
            for _ in range(2 if random.random() < 0.15 else 1):
                self.tap(text, message, shown)
        return bool(choices)

    def write(self, kind: str, text: str, to: Message | None = None, certain: bool = False) -> None:
        message = self.user.send(text, to)
        self.cast.said.append(Said(kind, text, message, message.update, certain))


def one_of(random: Random, *acts: tuple[float, Callable[[], object]]) -> None:
    random.choices([act for _, act in acts], [weight for weight, _ in acts])[0]()
