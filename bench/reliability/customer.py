"""A customer who joins, answers well or badly, checks in, blocks the bot or leaves."""

import re
from random import Random

from bench.reliability.people import Person, Said, label, one_of, say
from compiler.fields import FIELD_NAMES
from fakes.telegram.chats import Message
from fakes.telegram.people import BLOCKED
from kkini.golden import ANSWERS
from kkini.sandbox import invite_code

_NUMBERED = re.compile(rf"^(\d+)/{len(FIELD_NAMES)}$", re.MULTILINE)


def field_asked(message: Message) -> str | None:
    found = _NUMBERED.search(message.text)
    return FIELD_NAMES[int(found[1]) - 1] if found else None


class Customer(Person):
    steady = False  # never opens a question again, so every message must be kept
    welcomed = False

    @property
    def name(self) -> str:
        return self.user.name

    def act(self, random: Random) -> None:
        welcome = say("welcome", name=self.name)
        self.welcomed = self.welcomed or any(m.text.startswith(welcome) for m in self.recent())
        (self._live if self.welcomed else self._onboard)(random)

    def _onboard(self, random: Random) -> None:
        user, prompt = self.user, self.prompt()
        if prompt is None:
            self.open_link()
            return
        one_of(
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
        one_of(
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
