"""Invented customers and their coach. They see only their own chats, and act at random."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from random import Random

from bot.screens.cards import RULE
from bot.words import Words
from compiler.fields import FIELD_NAMES
from fakes.telegram.chats import Content, Message
from fakes.telegram.people import BLOCKED, User
from fakes.telegram.server import FakeTelegram
from kkini.golden import ANSWERS
from kkini.sandbox import COACH_ID, invite_code

say = Words("ko").say
_NUMBERED = re.compile(rf"^(\d+)/{len(FIELD_NAMES)}$", re.MULTILINE)
_LETTERS = str.maketrans("0123456789", "bcdfhjqvwx")


def label(button: str) -> str:
    return say(f"button.{button}")


def approves_batch(text: str) -> bool:
    return re.sub(r"\d+", "0", text) == say("button.approve_batch", count=0)


# Charts and meal plans cost more than a whole run, and the people here read only Korean.
_NEVER_TAPPED = {label("show_chart"), label("show_plans"), Words("en").say("language")}
_ONWARD = {
    *map(label, ("approve_and_send", "approve", "send", "activate", "accept_reviews", "clear")),
    *map(label, ("arrived", "did_not_arrive", "send_again", "show_batch", "reissue")),
}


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


class Cast:
    def __init__(self, telegram: FakeTelegram, customers: int) -> None:
        self.telegram = telegram
        self.coach = Coach(self, telegram.user(COACH_ID, "Coach"))
        self.customers = [
            Customer(self, telegram.user(20_000_000 + n, f"고객{n:02}")) for n in range(customers)
        ]
        self.taps: list[Tap] = []
        self.said: list[Said] = []
        self.serial = 0

    def choose_characters(self, random: Random) -> None:
        for customer in self.customers:
            customer.steady = random.random() < 0.6

    def mark(self) -> str:
        self.serial += 1
        return f"({str(self.serial).translate(_LETTERS)})"

    def act(self, random: Random) -> None:
        if random.random() < 0.07:
            self._disturb(random)
        else:
            (self.coach if random.random() < 0.55 else random.choice(self.customers)).act(random)

    def _disturb(self, random: Random) -> None:
        telegram, roll = self.telegram, random.random()
        if roll < 0.7 and telegram.confirmed:
            telegram.repeat(random.choice(telegram.confirmed[-30:]))
        elif roll < 0.8:
            telegram.rewind_update_ids()
        elif roll < 0.9:
            telegram.push(random.choice([{"message": {"chat": None}}, {"poll": {}}]))
        else:
            telegram.user(30_000_000, "낯선이").send("안녕하세요")


class Person:
    def __init__(self, cast: Cast, user: User) -> None:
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


def _one_of(random: Random, *acts: tuple[float, Callable[[], object]]) -> None:
    random.choices([act for _, act in acts], [weight for weight, _ in acts])[0]()


def field_asked(message: Message) -> str | None:
    found = _NUMBERED.search(message.text)
    return FIELD_NAMES[int(found[1]) - 1] if found else None


class Customer(Person):
    def __init__(self, cast: Cast, user: User) -> None:
        super().__init__(cast, user)
        self.name = user.name
        self.steady = False  # never opens a question again, so every message must be kept
        self.welcomed = False

    def act(self, random: Random) -> None:
        welcome = say("welcome", name=self.name)
        self.welcomed = self.welcomed or any(m.text.startswith(welcome) for m in self.recent())
        (self._live if self.welcomed else self._onboard)(random)

    def _onboard(self, random: Random) -> None:
        user, prompt = self.user, self.prompt()
        if prompt is None:
            self.open_link()
            return
        _one_of(
            random,
            (30, lambda: self.answer(prompt)),
            (4, lambda: user.send(random.choice(["음", "잘 모르겠어요", "이건 왜 물어보세요?"]))),
            (2, lambda: (self.answer(prompt), user.send("아 그리고 새우도요"))),
            (3, lambda: self.tap_any(random, bool, stale=random.random() < 0.5)),
            (2, lambda: user.send(random.choice(["/back", "/start", "/profile"]))),
            (1, self._block_or_unblock),
            (0.3 * (not self.steady), lambda: self._erase(random)),
        )

    def _live(self, random: Random) -> None:
        user, restless = self.user, not self.steady
        _one_of(
            random,
            (12, lambda: self.check_in(random)),
            (8, lambda: self.write("chat", f"감사합니다 {self.cast.mark()}", None, self.steady)),
            (3, lambda: self._correct(random)),
            (1, lambda: user.send_album(2) if random.random() < 0.5 else user.send_photo()),
            (20 if user.chat.closed else 2.5, self._block_or_unblock),
            (1.5, lambda: user.send("/pause 3")),
            (1, lambda: user.send(random.choice(["가슴이 아프고 숨이 안 쉬어져요", "임신했어요"]))),
            (4 * restless, lambda: user.send(random.choice(["/checkin", "/profile", "/export"]))),
            (8 * restless, lambda: self.tap_any(random, bool, stale=random.random() < 0.3)),
            (2 * restless, lambda: (prompt := self.prompt()) and self.answer(prompt)),
            ((60 if self._asked_to_erase() else 5) * restless, lambda: self._erase(random)),
        )

    def open_link(self) -> bool:
        """The coach has passed on the newest one."""
        for message in reversed(self.cast.coach.user.received):
            if "?start=" in message.text and self.name in message.text:
                self.user.send(f"/start {invite_code(message)}")
                return True
        return False

    def prompt(self) -> Message | None:
        asks = {label("agree"), label("attest")}
        return next((m for m in self.recent(60) if field_asked(m) or asks & {*m.buttons}), None)

    def answer(self, prompt: Message) -> None:
        if field := field_asked(prompt):
            self.user.send(ANSWERS[field])
        else:
            self.tap(prompt.buttons[0], prompt)

    def _figures(self, random: Random) -> str:
        self.cast.serial += 1
        carbs, kcal = divmod(self.cast.serial, 150)
        weight = 80 + random.randrange(4) / 10
        return f"{weight}kg {2650 + kcal}kcal 탄{360 + carbs % 60} 단130 지75"

    def check_in(self, random: Random) -> None:
        self.write("checkin", self._figures(random), None, self.steady)

    def _correct(self, random: Random) -> None:
        own = [
            s for s in self.cast.said if s.kind == "checkin" and s.message.chat is self.user.chat
        ]
        if own and not self.user.chat.closed:
            text, message = self._figures(random), own[-1].message
            update = self.user.edit(message, text)
            self.cast.said.append(Said("checkin", text, message, update, self.steady))

    def _block_or_unblock(self) -> None:
        (self.user.unblock if self.user.chat.closed == BLOCKED else self.user.block)()

    def _asked_to_erase(self) -> bool:
        return any(label("erase") in message.buttons for message in self.recent(2))

    def _erase(self, random: Random) -> None:
        if not self.tap_any(random, label("erase").__eq__, stale=False):
            self.user.send("/delete")


class Coach(Person):
    has_deleted = False

    def act(self, random: Random) -> None:
        user, someone = self.user, random.choice(self.cast.customers)

        def onward() -> None:
            if not self.tap_any(random, lambda b: b in _ONWARD or approves_batch(b), stale=False):
                user.send("/queue")

        def undo() -> None:
            if not self.tap_any(random, label("undo").__eq__, stale=False):
                onward()

        _one_of(
            random,
            (26, onward),
            (4, undo),
            (5, lambda: self.tap_any(random, bool, stale=False)),
            (4, lambda: self.tap_any(random, bool, stale=True)),
            (4, lambda: self._reply(random, RULE)),
            (5, lambda: self._reply(random, say("reply_goes_to", name=someone.name))),
            (2, lambda: user.send("/queue")),
            (1, lambda: user.send(f"/customers {someone.name}")),
            (1, lambda: self._broadcast(random)),
            (1, self._delete_cards),
            (0.3, lambda: user.send("/invite 손님")),
            (0.5, lambda: self._end(random, someone)),
        )

    def _reply(self, random: Random, to_words: str) -> None:
        if messages := [m for m in self.recent(30) if to_words in m.text][:2]:
            self.write("reply", f"오늘도 잘하셨어요 {self.cast.mark()}", random.choice(messages))

    def _delete_cards(self) -> None:
        for message in self.recent(3):
            if RULE in message.text:
                self.user.delete(message)
                self.has_deleted = True

    def _broadcast(self, random: Random) -> None:
        sends = say("button.broadcast", count=0)
        if not self.tap_any(random, lambda b: re.sub(r"\d+", "0", b) == sends, stale=False):
            text = f"이번 주도 힘내요 {self.cast.mark()}"
            message = self.user.send(f"/broadcast {text}")
            self.cast.said.append(Said("broadcast", text, message, message.update))

    def _end(self, random: Random, someone: Customer) -> None:
        ends = {label("ask_to_end"), label("end"), label("end_and_erase")}
        if not self.tap_any(random, ends.__contains__, stale=False):
            self.user.send(f"/customers {someone.name}")
