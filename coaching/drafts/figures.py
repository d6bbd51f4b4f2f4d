"""Finds the figures in a text, and the facts that could bear each one out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from coaching.drafts.facts import Fact, Facts
from coaching.drafts.policy import VOCABULARY, fold, meanings, patterns


def _named_groups(group: str) -> str:
    return "|".join(f"(?P<{name}>{'|'.join(words)})" for name, words in VOCABULARY[group].items())


_NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?"
_FIGURE = re.compile(rf"(?P<number>{_NUMBER})(?:[ -]?(?:{_named_groups('units')})(?![a-z]))?", re.I)
_SUBJECT = re.compile(_named_groups("subjects"), re.I)
_SUBJECT_AFTER = re.compile(rf"(?: (?:more )?of|의) (?:{_named_groups('subjects')})", re.I)
_UNITS_WITH_GAPS = ("kcal", "g", "kg")
_NEAR = 60
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n")


@dataclass(frozen=True)
class Figure:
    shown: str
    value: Decimal | None  # None if it is spelled out, which is never checked and never passes
    unit: str | None = None
    subject: str | None = None  # the nutrient that its grams are said to be of
    roles: frozenset[str] = frozenset()  # what the words around it say that it is

    def supported_by(self, facts: Facts) -> list[str]:
        return [
            name
            for name, fact in facts.items()
            if abs(fact.value) == self.value
            and self.unit in (None, fact.unit)
            and (self.subject is None or name.startswith(self.subject))
            and self._is_used_as(name, fact)
        ]

    def _is_used_as(self, name: str, fact: Fact) -> bool:
        """A true figure can still mislead: a gap of 510 kcal is no day's allowance."""
        if name.endswith("_target"):
            return "target" in self.roles or self.roles.isdisjoint({"eaten", "above", "below"})
        if "target" in self.roles:
            return False
        directions = self.roles & {"above", "below"}
        if fact.source != "difference":
            return not directions or fact.unit not in _UNITS_WITH_GAPS
        if directions:
            return directions == {"above" if fact.value > 0 else "below"}
        return "apart" in self.roles


def find_figures(text: str) -> Iterator[Figure]:
    text = fold(text).replace("§", " ")
    for pattern in patterns("figures", "harmless"):
        text = pattern.sub("#", text)
    for pattern in patterns("figures", "spelled"):
        yield from (Figure(found[0], None) for found in pattern.finditer(text))
    for sentence in _SENTENCE_END.split(text):
        yield from map(_read, _FIGURE.finditer(sentence))


def _read(found: re.Match[str]) -> Figure:
    before, after = found.string[: found.start()], found.string[found.end() :]
    unit = next((name for name in VOCABULARY["units"] if found[name]), None)
    named = _SUBJECT_AFTER.match(after) or next(reversed(list(_SUBJECT.finditer(before))), None)
    return Figure(
        shown=found[0],
        value=Decimal(found["number"].replace(",", "")),
        unit=unit,
        subject=named.lastgroup if named and unit == "g" else None,
        roles=frozenset(meanings("roles", f"{before[-_NEAR:]}§{after[:_NEAR]}")),
    )
