"""Run records: each attempt at a draft as a hash chain of its stages (docs/drafts.md)."""

from dataclasses import dataclass
from typing import Literal, Self

from compiler.digests import Json, digest

FORMAT = "kkini.run/1"

Shape = Literal["model", "built_in", "refused", "failed"]

_MODEL = ("input", "preflight", "evidence", "prompt", "raw_output", "parsed_claims", "verification")
_BUILT_IN = ("input", "preflight", "evidence", "template", "verification")
# The stages that may come before `final_label`. A failure has passed the evidence at least,
# so that a record of three stages is always a refusal.
_PATHS: dict[Shape, set[tuple[str, ...]]] = {
    "model": {_MODEL},
    "built_in": {_BUILT_IN},
    "refused": {_MODEL[:2]},
    "failed": {path[:end] for path in (_MODEL, _BUILT_IN) for end in range(3, len(path) + 1)},
}


class BrokenRun(ValueError):
    """A record that is not what its digests or its shape say."""


@dataclass(frozen=True)
class Stage:
    name: str
    payload: Json
    previous: str | None
    digest: str


@dataclass(frozen=True)
class Chain:
    """The stages reached so far."""

    stages: tuple[Stage, ...] = ()

    def then(self, name: str, payload: Json) -> "Chain":
        previous = self.stages[-1].digest if self.stages else None
        link = digest({"name": name, "payload": payload, "previous": previous})
        return Chain((*self.stages, Stage(name, payload, previous, link)))

    def offer(self, shape: Shape, text: str, attention: tuple[str, ...]) -> "Run":
        return self._label(shape, text, None, attention)

    def refuse(self, reason: str) -> "Run":
        return self._label("refused", None, reason, ())

    def fail(self, reason: str) -> "Run":
        return self._label("failed", None, reason, ())

    def _label(
        self, shape: Shape, text: str | None, reason: str | None, attention: tuple[str, ...]
    ) -> "Run":
        label = {"shape": shape, "text": text, "reason": reason, "attention": list(attention)}
        return Run(self.then("final_label", label).stages)


@dataclass(frozen=True)
class Run:
    stages: tuple[Stage, ...]

    def __post_init__(self) -> None:
        *path, last = (stage.name for stage in self.stages)
        if last != "final_label" or tuple(path) not in _PATHS.get(self.shape, ()):
            raise BrokenRun("the stages do not fit the shape of the run")

    @property
    def root(self) -> str:
        return self.stages[-1].digest

    @property
    def shape(self) -> Shape:
        shape: Shape = self.stages[-1].payload["shape"]
        return shape

    @property
    def text(self) -> str | None:
        """The draft, if it may be offered to the coach."""
        return self.stages[-1].payload.get("text")

    @property
    def reason(self) -> str | None:
        return self.stages[-1].payload.get("reason")

    @property
    def attention(self) -> tuple[str, ...]:
        """Why the coach should read this one by itself, and not in a batch."""
        return tuple(self.stages[-1].payload["attention"])

    @property
    def routine(self) -> bool:
        return self.text is not None and not self.attention

    def payload(self, name: str) -> Json:
        """What the named stage holds; empty if the run never reached it."""
        return next((stage.payload for stage in self.stages if stage.name == name), {})

    def to_json(self) -> Json:
        return {
            "format": FORMAT,
            "shape": self.shape,
            "text": self.text,
            "reason": self.reason,
            "root": self.root,
            "stages": [dict(vars(stage)) for stage in self.stages],
        }

    @classmethod
    def from_json(cls, record: Json) -> Self:
        """Rebuilds the chain, and raises `BrokenRun` unless the record is exactly that."""
        try:
            chain = Chain()
            for stored in record["stages"]:
                chain = chain.then(stored["name"], stored["payload"])
                if vars(chain.stages[-1]) != stored:
                    raise BrokenRun(f"stage {len(chain.stages)} does not match its digest")
            run = cls(chain.stages)
        except BrokenRun:
            raise
        except (KeyError, TypeError, ValueError) as error:
            raise BrokenRun("this is not a run record") from error
        if differing := [key for key, value in run.to_json().items() if record.get(key) != value]:
            raise BrokenRun(f"the record's {differing[0]} does not match its stages")
        return run
