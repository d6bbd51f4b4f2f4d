"""One thing that a reply could speak of."""

from dataclasses import dataclass
from datetime import date

from coaching.drafts.policy import POLICY

_TOPICS = POLICY["topics"]
WEIGHTS: dict[str, int] = _TOPICS["wins"] | _TOPICS["concerns"]


@dataclass(frozen=True)
class Topic:
    name: str
    times: int = 0  # days of the past week that showed it
    history: str | None = None  # "recovered" or "often"
    on: date | None = None  # in a review, the day of something that happened only now and then

    @property
    def greets(self) -> bool:
        return self.name in _TOPICS["greetings"]

    @property
    def is_win(self) -> bool:
        return self.name in _TOPICS["wins"]

    @property
    def weight(self) -> int:
        boost = _TOPICS["boost"] if self.history else 0
        return int(WEIGHTS[self.name] + boost + _TOPICS["per_day"] * self.times)
