"""The sizes of a run. The defaults are the ones that the targets speak of."""

from dataclasses import dataclass, field
from typing import Any

BOTS = ("kkini", "aiogram", "conversation", "echo")


def _size(default: int, help: str) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True)
class Options:
    runs: int = _size(5, "interleaved runs")
    customers: int = _size(200, "customers who answer at once, in throughput and kills")
    kills: int = _size(20, "kills of each bot")
    stored: int = _size(10_000, "customers in the large practice")
    days: int = _size(1000, "days of the long history")
    idle: int = _size(26, "seconds for which the idle service is watched")
    reminders: int = _size(1000, "reminders due at once")
    handlers: int = _size(32, "updates that the ConversationHandler takes at once")
    bots: tuple[str, ...] = BOTS
    trips: tuple[int, ...] = (0, 50)
    profile: str | None = None


QUICK = {
    "runs": 1,
    "customers": 50,
    "kills": 2,
    "stored": 500,
    "days": 60,
    "idle": 2,
    "reminders": 100,
}
