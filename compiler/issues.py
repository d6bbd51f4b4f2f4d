"""The typed records of what is open: the first of the three steps to a question."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from compiler.reasons import CONFIRMABLE, Ask


@dataclass(frozen=True)
class Issue:
    id: str
    field: str
    reason: str
    confirmable: bool = False
    checkin: bool = False

    @classmethod
    def about(
        cls, field: str, reason: Ask, values: Iterable[object] = (), *, checkin: bool = False
    ) -> "Issue":
        """A confirmable issue's id binds the doubted values, so a confirmation covers no others."""
        id, confirmable = f"{field}.{reason}", reason in CONFIRMABLE
        if confirmable:
            id += "." + sha256(ascii(list(values)).encode()).hexdigest()[:8]
        return cls(id, field, reason.value, confirmable, checkin)


@dataclass(frozen=True)
class Flag:
    """A hold or a review."""

    field: str
    reason: str
