"""Reads the vocabulary files and indexes every phrase by the words that open it."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from typing import Any

from compiler.screening.notation import EDGE, any_of, spell_out, with_concepts
from compiler.screening.rules import NEARBY_CHARS, Context, Excuse, Mention, Pattern, Phrase, Rule
from compiler.screening.spelling import Speller, blur

Table = Mapping[str, Any]

_REACH_CHARS = 2 * NEARBY_CHARS  # a phrase, and what is near its end


class Lexicon:
    def __init__(self, kinds: Iterable[str]) -> None:
        self.speller = Speller(**_read("spelling"))
        self.phrases = [phrase for kind in kinds for phrase in _Reader(kind).phrases()]
        self._by_cue: dict[str, list[Phrase]] = defaultdict(list)
        for phrase in self.phrases:
            for cue in phrase.cues:
                self._by_cue[cue].append(phrase)
        self._longest_cue = re.compile(f"{EDGE}(?=({any_of(self._by_cue)}))")

    def mentions(self, message: str) -> Iterator[tuple[Rule, Mention]]:
        """One scan finds the cues; only a phrase whose cue is there is tried."""
        text = self.speller.respell(message)
        seen: set[str] = set()
        for found in self._longest_cue.finditer(text):
            start, longest_end = found.span(1)
            if start >= _REACH_CHARS:  # words pasted over and over need only one reading
                surroundings = text[start - _REACH_CHARS : start + _REACH_CHARS]
                if surroundings in seen:
                    continue
                seen.add(surroundings)
            for end in range(longest_end, start, -1):
                for phrase in self._by_cue.get(text[start:end], ()):
                    if rest := phrase.rest.regex.match(text, end):
                        yield phrase.rule, Mention(text, start, rest.end())


class _Reader:
    """Turns one kind's file, with the shared concepts and excuses, into phrases."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._own = _read(kind)
        self._shared = _read("excuses")
        concepts = self._shared["concepts"] | self._own.get("concepts", {})
        self._concepts = {name: _joined(words) for name, words in concepts.items()}

    def phrases(self) -> Iterator[Phrase]:
        excuses = [e for name in self._own["excused_by"] for e in self._shared["excuses"][name]]
        excuses += self._own.get("excuses", [])
        contexts = tuple(Excuse(**self._patterns(excuse)) for excuse in excuses)
        names = [
            {"term": term, "says": [says]} for term, says in self._own.get("names", {}).items()
        ]
        for entry in names + self._own.get("rules", []):
            rule = Rule(self._kind, entry["term"], Context(**self._patterns(entry)), contexts)
            for saying in entry["says"]:
                cue, _, rest = self._expand(saying).partition(" >")
                yield Phrase(rule, frozenset(spell_out(cue)), Pattern(rest))

    def _patterns(self, entry: Table) -> dict[str, Pattern]:
        parts = entry.keys() - {"term", "says"}
        return {part: Pattern(self._expand(entry[part])) for part in parts}

    def _expand(self, pattern: str) -> str:
        return blur(with_concepts(_joined(pattern), self._concepts))


def _joined(pattern: str) -> str:
    """Each line of a long pattern is one more alternative."""
    return "|".join(pattern.splitlines())


def _read(name: str) -> Table:
    path = files("compiler.screening") / "vocabulary" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))
