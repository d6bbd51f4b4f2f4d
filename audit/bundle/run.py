"""One run of the rehearsal, and the questions that the checks ask of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from audit.canonical import Json, canonical, same
from audit.findings import CannotCheck, place
from audit.record.state import Stored
from audit.shapes import ANY, Shape, misfit

T = TypeVar("T")


@dataclass
class Run:
    id: str
    events: list[Json] = field(default_factory=list)  # each with its `digest`
    secret: bytes | None = None
    blobs: dict[str, Json] = field(default_factory=dict)
    lines: list[Json] = field(default_factory=list)  # its transcript

    @property
    def archive(self) -> str:
        return f"archives/{self.id}.jsonl.gz"

    def stored(self, bundle: Path) -> Stored:
        return Stored(
            id=self.id,
            secret=self.secret,
            erased=False,
            events=lambda: (
                (event["digest"], canonical({k: v for k, v in event.items() if k != "digest"}))
                for event in self.events
            ),
            blob=lambda ref: canonical(self.blobs[ref]) if ref in self.blobs else None,
            refs=self.blobs.keys,
            archive=bundle / self.archive,
            erasure_asked=lambda: False,
        )

    # What follows is asked only of a run whose chain and transcript have been checked.

    def only(self, what: str, found: Sequence[T]) -> T:
        return self.exactly(1, what, found)[0]

    def exactly(self, count: int, what: str, found: Sequence[T]) -> Sequence[T]:
        if len(found) != count:
            raise CannotCheck(place(self.id), what, str(count), str(len(found)))
        return found

    def first(self, what: str, found: Sequence[T]) -> T:
        if not found:
            raise CannotCheck(place(self.id), what, "at least one", "none")
        return found[0]

    def all(self, kind: str) -> list[Json]:
        return [event for event in self.events if event["type"] == kind]

    def event(self, kind: str) -> Json:
        return self.only(f"{kind} events", self.all(kind))

    def revision(self, kind: str) -> int:
        return int(self.event(kind)["revision"])

    def types(self, before: int = 0, after: int | None = None) -> list[str]:
        return [event["type"] for event in self.events[before:after]]

    def blob(self, event: Json, name: str, shape: Shape = ANY) -> Json:
        body = self.blobs.get(event["blobs"].get(name))
        if found := misfit(body, shape, name):
            raise CannotCheck(place(self.id, event["revision"]), *found)
        return body

    def chat(self, who: str) -> int | None:
        bound = [event for event in self.events if "binding" in event["blobs"]]
        chat: int | None = self.blob(bound[-1], "binding")[who]
        return chat

    def find(self, kind: str, **keys: Json) -> list[Json]:
        """The transcript's lines of that kind with those values."""
        return [
            line
            for line in self.lines
            if line["kind"] == kind and all(same(line[key], keys[key]) for key in keys)
        ]

    def showing(self, text: str, who: str, **keys: Json) -> list[Json]:
        calls = self.find("call", chat=self.chat(who), took_effect=True, **keys)
        return [call for call in calls if text in call["text"]]

    def commit_of(self, kind: str) -> Json:
        revision = self.revision(kind)
        commits = [line for line in self.find("commit") if line["revision"] >= revision]
        return self.first(f"commits that reach {kind}", commits)

    def approved_text(self) -> str:
        return str(self.blob(self.event("approve"), "text")["text"])

    def delivery(self) -> Json:
        """The one call that carried the approved text, made after the capability was used up."""
        calls, text = self.find("call", chat=self.chat("customer")), self.approved_text()
        call = self.only("deliveries", [call for call in calls if text in call["text"]])
        if not call["took_effect"] or call["revision"] != self.revision("attempt"):
            expected = "one that took effect at the revision of attempt"
            raise CannotCheck(place(self.id), "the delivery", expected, f"line {call['n']}")
        return call

    @property
    def end(self) -> Json:
        return self.lines[-1]
