"""Choosing among the ways to say a thing.

A message of the `phrases` catalogue holds one wording a line. A line that begins `[gain -often]`
is only for where the tag `gain` holds and `often` does not. A wording whose slots cannot be filled
is passed over, which is all that the mode without numbers needs: it has no figures to give.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from string import Formatter

from compiler.catalogue import Catalogue, Language, with_particle

PHRASES = Catalogue("coaching", "phrases")

_CONDITIONS = re.compile(r"(?:\[(.+?)\] )?(.+)")
_FOLLOWS = "also"  # the tag of a line that comes after another of its kind


@dataclass(frozen=True)
class Wording:
    id: str
    template: str
    slots: frozenset[str]
    fingerprint: str  # its longest fixed part, by which it is recognised in an earlier reply
    needs: frozenset[str]
    avoids: frozenset[str]

    @property
    def edges(self) -> set[str]:
        words = self.template.split()
        return {words[0], words[-1]}


class _WithParticles(Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        return with_particle(str(value), format_spec) if format_spec else str(value)


@cache
def wordings(language: Language, key: str) -> tuple[Wording, ...]:
    found = []
    lines = _CONDITIONS.findall(PHRASES.messages(language).get(key, ""))
    for number, (conditions, template) in enumerate(lines, 1):
        parts = list(Formatter().parse(template))
        wording = Wording(
            id=f"{key}#{number}",
            template=template,
            slots=frozenset(slot for _, slot, _, _ in parts if slot),
            fingerprint=max((fixed for fixed, *_ in parts), key=len),
            needs=frozenset(tag for tag in conditions.split() if not tag.startswith("-")),
            avoids=frozenset(tag[1:] for tag in conditions.split() if tag.startswith("-")),
        )
        found.append(wording)
    return tuple(found)


def fill(wording: Wording, values: Mapping[str, object]) -> str:
    return _WithParticles().vformat(wording.template, (), values)


class Phrasebook:
    """Chooses the wordings of one reply."""

    def __init__(self, language: Language, recent_replies: tuple[str, ...], turn: int) -> None:
        self._language = language
        self._recent_replies = recent_replies  # newest last
        self._turn = turn  # moves on each day, so that wordings rotate even with no replies
        self._edges: set[str] = set()

    def options(
        self, key: str, words: Iterable[str], figures: Collection[str], tags: set[str]
    ) -> list[Wording]:
        """Those with figures first, then those unsaid for longest, then those made to measure."""
        slots = {*words, *figures}
        usable = [
            wording
            for wording in wordings(self._language, key)
            if wording.slots <= slots and wording.needs <= tags and not wording.avoids & tags
        ]
        start = self._turn % (len(usable) or 1)
        return sorted(
            usable[start:] + usable[:start],
            key=lambda wording: (wording.slots.isdisjoint(figures), self._staleness(wording)),
        )

    def use(self, wording: Wording) -> None:
        self._edges |= wording.edges

    def times_said(self, key: str, replies: int) -> int:
        """How many of the latest replies used any wording of the key."""
        return sum(
            any(wording.fingerprint in reply for wording in wordings(self._language, key))
            for reply in self._recent_replies[-replies:]
        )

    def _staleness(self, wording: Wording) -> tuple[int, bool, bool]:
        said = (n for n, reply in enumerate(self._recent_replies) if wording.fingerprint in reply)
        # Two sentences of one reply that begin or end alike sound like a machine.
        rhymes = bool(wording.edges & self._edges)
        return max(said, default=-1), rhymes, not wording.needs - {_FOLLOWS}
