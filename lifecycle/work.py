"""Work that a commit leaves for later: intents to send, jobs to run, and how a send ended."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

from compiler.digests import Json


class Priority(IntEnum):
    EMERGENCY = 0
    REPLY = 1
    BULK = 2


@dataclass
class Intent:
    """Something to say in a chat. It is put into words only when its turn comes."""

    chat_id: int
    kind: str
    args: Json = field(default_factory=dict)
    lifecycle_id: str | None = None
    guarded: bool = False  # never repeated once it may have arrived
    priority: int = Priority.REPLY
    not_before: float = 0
    key: str | None = None  # at most one intent with a key waits at a time
    attempts: int = 0
    id: int = 0


@dataclass
class Job:
    kind: str
    subject: str = ""  # scheduling a kind for a subject again replaces the earlier job
    due_at: float = 0
    lifecycle_id: str | None = None
    args: Json = field(default_factory=dict)
    attempts: int = 0
    id: int = 0


class Result(StrEnum):
    RECEIPTED = "receipted"
    REFUSED = "refused"
    NOT_SENT = "not_sent"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Outcome:
    result: Result
    reason: str = ""
    message_id: int = 0
    retry_after: float | None = None

    @property
    def blocked(self) -> bool:
        return self.result is Result.REFUSED and self.reason == "blocked"
