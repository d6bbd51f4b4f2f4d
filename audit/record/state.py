"""A lifecycle as it is stored, and where it stands after the events read so far."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from audit.canonical import Json
from audit.findings import Check
from audit.record.scratch import Scratch


@dataclass(frozen=True)
class Stored:
    """One lifecycle in a data folder or a bundle. Nothing in it is trusted yet."""

    id: str
    secret: bytes | None
    erased: bool  # its last event is `erase`
    events: Callable[[], Iterable[tuple[Json, object]]]  # each one's stated digest, and its body
    blob: Callable[[str], object]  # its body, or None
    refs: Callable[[], Iterable[str]]
    archive: Path
    erasure_asked: Callable[[], bool]


@dataclass
class State:
    stored: Stored
    scratch: Scratch
    revision: int = 0
    head: str | None = None
    phase: str | None = None
    bindings: list[str] = field(default_factory=list)
    consents: dict[str, bool] = field(default_factory=dict)
    model_allowed: bool = False  # at any time so far: a reply may come after a withdrawal
    reconciliation: str | None = None
    unsettled: int = 0  # its issues and missing answers
    attested: bool = False
    approved: bool = False
    revised_at: int = 0  # a `revise` that still waits for its `reconcile`
    holds: set[str] = field(default_factory=set)
    paused: bool = False
    unreachable: bool = False
    last_obstacle: tuple[int, str] = (0, "")  # the last revision at which the way was not clear
    cleanup: dict[str, Json] = field(default_factory=dict)  # its blobs so far, by name
    erased: bool = False

    def obstacle(self) -> str | None:
        """Why no advice may be approved or sent now."""
        obstacles = {
            f"the engagement in {self.phase}": self.phase != "ACTIVE",
            "a profile that is not approved": not self.approved or self.revised_at,
            "an open hold": self.holds,
            "a pause": self.paused,
            "a customer who blocked the bot": self.unreachable,
        }
        return next((name for name, holds in obstacles.items() if holds), None)


@dataclass(frozen=True)
class Step:
    """One well-formed event. `life` is still at the revision before it."""

    life: State
    check: Check
    revision: int
    data: dict[str, Json]
    refs: dict[str, str]
    blobs: dict[str, Json]  # those that are present, authentic and well-formed


Rule: TypeAlias = Callable[[Step], None]
