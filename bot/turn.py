"""One update being applied: who sent it, and the ways to answer them."""

import re
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from bot.api.updates import Update
from bot.scene import Setup
from bot.words import Words, clip
from compiler.digests import Json
from lifecycle.refusals import Refusal
from lifecycle.state import Cycle, Lifecycle
from lifecycle.store.actions import Action
from lifecycle.store.tx import Tx
from lifecycle.work import Intent

Role = Literal["coach", "customer", "stranger"]
Handler = TypeVar("Handler", bound=Callable[..., None])

LONGEST_TOAST = 200
LONGEST_FORMULA = 40


class Turn(Words):
    def __init__(self, tx: Tx, setup: Setup, update: Update, update_id: int) -> None:
        self.tx = tx
        self.setup = setup
        self.update = update
        self.update_id = update_id
        self.chat_id = update.chat_id
        self.text = update.text
        self.role: Role = "stranger"
        # A customer's own lifecycle; for a coach, the one that their button or reply is about.
        self.subject: Lifecycle | None = None
        if update.private and tx.coaches.is_one(self.chat_id):
            self.role = "coach"
        elif update.private and (life := tx.lifecycles.in_chat(self.chat_id)):
            self.role, self.subject = "customer", life
        self.toast = ""
        self.alert = False
        self.calls: list[tuple[str, Json]] = []
        super().__init__(self.subject.language if self.subject else tx.policy.language)

    @property
    def changed_nothing(self) -> bool:
        return self.role == "stranger"

    @property
    def life(self) -> Lifecycle:
        if self.subject is None:
            raise Refusal("stale")
        return self.subject

    def says_only(self, key: str) -> bool:
        """Whether the text is nothing but words from that list in the catalogue."""
        if len(self.text) > LONGEST_FORMULA:
            return False
        words = "|".join(sorted(self.say(key).split(","), key=len, reverse=True))
        rest, found = re.subn(words, "", self.text.lower())
        return found > 0 and not re.search(r"[^\Wㅎㅋㅠㅜ]|\?", rest)

    def cycle(self, id: str) -> Cycle:
        cycle = self.tx.cycles.find(id)
        if cycle is None or cycle.lifecycle_id != self.life.id:
            raise Refusal("stale")
        return cycle

    def perform(self, action: Action) -> None:
        """The one gate between a stored action and its handler: it must be the sender's own."""
        args = dict(action.args)
        if "life" in args:
            life = self.tx.lifecycles.get(args.pop("life"))
            owner = life.coach_id if self.role == "coach" else life.chat_id
            if life.erased or owner != self.chat_id:
                raise Refusal("stale")
            self.subject = life
        if (self.role, action.name) not in ACTIONS:
            raise Refusal("stale")
        ACTIONS[self.role, action.name](self, **args)

    def show(self, kind: str, /, *, once: bool = False, **args: Any) -> None:
        about = self.subject.id if self.subject else None
        key = f"{kind}:{self.chat_id}:{args.get('key')}" if once else None
        self.tx.outbox.add(Intent(self.chat_id, kind, args, about, key=key))

    def redraw(self, kind: str, /, **args: Any) -> None:
        """Shows a view in place of the message that was tapped."""
        self.show(kind, edit=self.update.message_id, **args)

    def reply(self, key: str, /, **values: Any) -> None:
        self.show("notice", key=key, values=values)

    def conclude(self, key: str, /, **values: Any) -> None:
        """Replaces the message that was tapped, buttons and all, with a last word."""
        self.redraw("notice", key=key, values=values)

    def spend_buttons(self) -> None:
        """No button of the message that was tapped counts again, even before it is redrawn."""
        self.tx.keyboards.remove(self.text.partition(":")[0])

    def courtesies(self) -> list[tuple[str, Json]]:
        """Calls that follow the commit, and may be lost."""
        if self.update.kind != "tap":
            return self.calls
        answer: Json = {"callback_query_id": self.update.tap_id}
        if self.toast:
            answer |= {"text": clip(self.toast, LONGEST_TOAST), "show_alert": self.alert}
        return [("answerCallbackQuery", answer), *self.calls]


ACTIONS: dict[tuple[Role, str], Callable[..., None]] = {}
COMMANDS: dict[tuple[Role, str], Callable[[Turn, str], None]] = {}


def action(*roles: Role) -> Callable[[Handler], Handler]:
    """Registers what a button, or a reply to one of our messages, of the function's name does."""

    def register(handler: Handler) -> Handler:
        for role in roles:
            assert (role, handler.__name__) not in ACTIONS, handler.__name__
            ACTIONS[role, handler.__name__] = handler
        return handler

    return register


def command(name: str, *roles: Role) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        for role in roles:
            COMMANDS[role, name] = handler
        return handler

    return register
