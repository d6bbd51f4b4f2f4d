"""A coach who mostly gets on with the queue, and sometimes does anything at all."""

import re
from random import Random

from bench.reliability.people import Person, Said, approves_batch, label, one_of, say
from bot.screens.cards import RULE

_ONWARD = {
    *map(label, ("approve_and_send", "approve", "send", "activate", "accept_reviews", "clear")),
    *map(label, ("arrived", "did_not_arrive", "send_again", "show_batch", "reissue")),
}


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

        one_of(
            random,
            (26, onward),
            (4, undo),
            (5, lambda: self.tap_any(random, bool, stale=False)),
            (4, lambda: self.tap_any(random, bool, stale=True)),
            (4, lambda: self._reply(random, RULE)),
            (5, lambda: self._reply(random, say("reply_goes_to", name=someone.user.name))),
            (2, lambda: user.send("/queue")),
            (1, lambda: user.send(f"/customers {someone.user.name}")),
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

    def _end(self, random: Random, someone: Person) -> None:
        ends = {label("ask_to_end"), label("end"), label("end_and_erase")}
        if not self.tap_any(random, ends.__contains__, stale=False):
            self.user.send(f"/customers {someone.user.name}")
