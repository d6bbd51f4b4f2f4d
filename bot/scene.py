"""Views. An intent is worded when its turn comes, from whatever is true then."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bot.api.posts import Button, Post
from bot.settings import Settings
from bot.words import Words
from coaching.foods.pantry import Pantry
from lifecycle.state import Lifecycle
from lifecycle.store.actions import Action
from lifecycle.store.tx import Tx
from lifecycle.work import Intent


@dataclass(frozen=True)
class Setup:
    """What stays the same while the service runs."""

    settings: Settings
    username: str
    claim_code: str | None = None

    @cached_property
    def pantry(self) -> Pantry:
        return Pantry.load(self.settings.folder.foods)

    def link(self, code: str | None) -> str:
        return f"https://t.me/{self.username}?start={code}"


class Scene(Words):
    def __init__(self, tx: Tx, setup: Setup, intent: Intent) -> None:
        self.tx = tx
        self.setup = setup
        self.intent = intent
        self.args = intent.args
        self.for_customer = intent.lifecycle_id is not None and intent.chat_id == self.life.chat_id
        language = self.life.language if self.for_customer else tx.policy.language
        super().__init__(self.args.get("language", language))

    @property
    def life(self) -> Lifecycle:
        return self.tx.lifecycles.get(self.intent.lifecycle_id)

    def action(self, name: str, /, **args: Any) -> Action:
        about = {"life": self.intent.lifecycle_id} if self.intent.lifecycle_id else {}
        return Action(name, about | args)

    def button(self, name: str, /, label: str | None = None, **args: Any) -> Button:
        """Without a label, it takes the catalogue's `button.<name>`."""
        return Button(label or self.say(f"button.{name}"), self.action(name, **args))

    def about_them(self, key: str, /, **values: Any) -> str:
        return self.say(key, name=self.life.name, **values)


View = Callable[[Scene], Post | None]  # None: there is no longer anything to say
VIEWS: dict[str, View] = {}


def view(function: View) -> View:
    """Registers the view of the intents that bear the function's name."""
    assert function.__name__ not in VIEWS, function.__name__
    VIEWS[function.__name__] = function
    return function


def notices(*kinds: str) -> None:
    """Intents that are just the catalogue's text of that name, with the customer's name in it."""
    for kind in kinds:
        VIEWS[kind] = lambda scene: Post(scene.about_them(scene.intent.kind))
