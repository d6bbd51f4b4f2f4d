"""Choosing among the ways to say a thing.

A message of the `phrases` catalogue holds one wording a line. `key.tag` holds wordings that suit
only some customers or days. A wording whose slots cannot be filled is passed over, which is all
that the mode without numbers needs: it has no figures to give.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from string import Formatter

from compiler.catalogue import Catalogue, Language, with_particle

PHRASES = Catalogue("coaching", "phrases")


@dataclass(frozen=True)
class Wording:
    id: str
    template: str
    slots: frozenset[str]
    fingerprint: str  # its longest fixed part, by which it is recognised in an earlier reply
    tagged: bool


class _WithParticles(Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        return with_particle(str(value), format_spec) if format_spec else str(value)


@cache
def _wordings(language: Language, key: str, tagged: bool) -> tuple[Wording, ...]:
    found = []
    for number, line in enumerate(PHRASES.messages(language).get(key, "").splitlines(), 1):
        parts = list(Formatter().parse(line))
        slots = frozenset(slot for _, slot, _, _ in parts if slot)
        fingerprint = max((fixed for fixed, *_ in parts), key=len)
        found.append(Wording(f"{key}#{number}", line, slots, fingerprint, tagged))
    return tuple(found)


def fill(wording: Wording, values: Mapping[str, object]) -> str:
    return _WithParticles().vformat(wording.template, (), values)


@dataclass(frozen=True)
class Phrasebook:
    language: Language
    recent_replies: tuple[str, ...]  # newest last
    tags: tuple[str, ...]
    turn: int  # moves on each day, so that wordings rotate even with no replies to look at

    def choose(
        self, key: str, words: Iterable[str], figures: Iterable[str], tag: str | None = None
    ) -> Wording | None:
        """The wording unsaid for longest. Those with figures win, then those made to measure."""
        figures = set(figures)
        slots = figures.union(words)
        usable = [wording for wording in self._pool(key, tag) if wording.slots <= slots]
        usable = [wording for wording in usable if wording.slots & figures] or usable
        if not usable:
            return None
        start = self.turn % len(usable)
        rotated = usable[start:] + usable[:start]
        return min(rotated, key=lambda wording: (self._last_said(wording), not wording.tagged))

    def times_said(self, key: str, replies: int) -> int:
        """How many of the latest replies used any wording of the key."""
        pool = self._pool(key, "often", "recovered")
        return sum(
            any(wording.fingerprint in reply for wording in pool)
            for reply in self.recent_replies[-replies:]
        )

    def _pool(self, key: str, *tags: str | None) -> list[Wording]:
        tagged = [f"{key}.{tag}" for tag in (*tags, *self.tags) if tag]
        return [
            *(wording for each in tagged for wording in _wordings(self.language, each, True)),
            *_wordings(self.language, key, False),
        ]

    def _last_said(self, wording: Wording) -> int:
        said = (n for n, reply in enumerate(self.recent_replies) if wording.fingerprint in reply)
        return max(said, default=-1)
