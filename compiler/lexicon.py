"""Cuts a text into known words, Korean endings and what is left over.

Spaces are only a hint: the cheapest cover of the whole text wins, so 우유는괜찮고 reads as
우유는 괜찮고 does, and 메밀 is never 밀.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

UNKNOWN = "unknown"

_ATOM = re.compile(r"[a-z]+|\d+(?:\.\d+)?|[^ ]")
_WORD_COST, _ENDING_COST, _UNKNOWN_COST = 10, 9, 40
_MID_WORD_COST, _SPACE_COST = 3, 4


class Sense(NamedTuple):
    kind: str
    ids: tuple[str, ...] = ()


class Token(NamedTuple):
    kind: str
    ids: tuple[str, ...]
    text: str
    start: int
    end: int
    is_ending: bool = False


@dataclass(slots=True)
class _Node:
    children: dict[str, "_Node"] = field(default_factory=dict)
    word: Sense | None = None
    ending: Sense | None = None


_Step = tuple[int, int, Sense, bool]  # cost, end, sense, is_ending; a plain tuple is quickest
Entries = Iterable[tuple[str, Sense]]
_LEFT_OVER, _NUMBER = Sense(UNKNOWN), Sense("number")


class Lexicon:
    """Of two entries with one spelling, the later wins. An ending never starts a word."""

    def __init__(self, words: Entries, endings: Entries) -> None:
        self._root = _Node()
        for phrase, sense in words:
            self._node(phrase).word = sense
        for phrase, sense in endings:
            self._node(phrase).ending = sense

    def _node(self, phrase: str) -> _Node:
        node = self._root
        for atom in _ATOM.findall(phrase):
            node = node.children.get(atom) or node.children.setdefault(atom, _Node())
        return node

    def scan(self, text: str) -> list[Token]:
        """`text` is plain, as compiler.text makes it."""
        return list(_join_unknown(text, self._cover(text)))

    def _cover(self, text: str) -> Iterator[Token]:
        found = list(_ATOM.finditer(text))
        atoms = [atom[0] for atom in found]
        attached = [at > 0 and text[at - 1 : at + 1].isalnum() for at in map(re.Match.start, found)]
        best: list[_Step] = [(0, 0, _LEFT_OVER, False)] * (len(atoms) + 1)
        for at in reversed(range(len(atoms))):
            best[at] = self._cheapest(atoms, attached, best, at)
        at = 0
        while at < len(atoms):
            _, until, sense, is_ending = best[at]
            start, end = found[at].start(), found[until - 1].end()
            yield Token(*sense, text[start:end], start, end, is_ending)
            at = until

    def _cheapest(
        self, atoms: list[str], attached: list[bool], best: list[_Step], at: int
    ) -> _Step:
        sense = _NUMBER if atoms[at][0].isdigit() else _LEFT_OVER
        cheapest = (best[at + 1][0] + _UNKNOWN_COST, at + 1, sense, False)
        node: _Node | None = self._root
        end, spaces = at, 0
        while node and end < len(atoms) and (node := node.children.get(atoms[end])):
            spaces += end > at and not attached[end]
            end += 1
            rest = best[end][0] + spaces * _SPACE_COST
            if spaces and end < len(atoms) and attached[end] and not attached[end - 1]:
                rest += _SPACE_COST  # it would take just the first letter of the next word
            if (
                node.word
                and (cost := rest + _WORD_COST + attached[at] * _MID_WORD_COST) <= cheapest[0]
            ):
                cheapest = (cost, end, node.word, False)
            if node.ending and attached[at] and rest + _ENDING_COST <= cheapest[0]:
                cheapest = (rest + _ENDING_COST, end, node.ending, True)
        return cheapest


def _join_unknown(text: str, tokens: Iterable[Token]) -> Iterator[Token]:
    """A syllable that touches an unknown word is part of it: there is no 파 in 파김치국."""
    kept: list[Token] = []
    for token in tokens:
        if token.kind == UNKNOWN and token.text.isalnum():
            start = token.start
            while kept and kept[-1].end == start and _is_fragment(kept[-1], kept[-2:-1]):
                start = kept.pop().start
            token = Token(UNKNOWN, (), text[start : token.end], start, token.end)
        elif kept and kept[-1].end == token.start and _trails(kept[-1], token):
            start = kept.pop().start
            token = Token(UNKNOWN, (), text[start : token.end], start, token.end)
        kept.append(token)
    yield from kept


def _is_fragment(token: Token, before: list[Token]) -> bool:
    if token.is_ending:
        return bool(before) and _is_fragment(before[0], [])
    return token.text[-1].isalpha() and (token.kind == UNKNOWN or len(token.text) == 1)


def _trails(last: Token, token: Token) -> bool:
    is_syllable = len(token.text) == 1 and token.text.isalpha() and not token.is_ending
    return last.kind == UNKNOWN and last.text[-1].isalpha() and is_syllable
