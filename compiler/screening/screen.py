"""Screens a customer's message by word rules alone. They can miss things: see docs/screening.md."""

from dataclasses import dataclass
from functools import cache

from compiler.catalogue import Catalogue, Language
from compiler.screening.lexicon import Lexicon

DANGER_KINDS = ("self_harm", "purging", "fainting", "chest_pain", "severe_allergy", "bleeding")
NOTICE_KINDS = ("pregnancy", "medicine", "condition")
KINDS = DANGER_KINDS + NOTICE_KINDS

UNNAMED = "unnamed"
"""The term of a medicine or condition that the vocabulary has no name for. Two may differ."""

_CATALOGUE = Catalogue("compiler", "screening")


@dataclass(frozen=True)
class Signal:
    kind: str
    term: str  # a stable id of the thing named, however it was worded
    danger: bool


def screen(text: str) -> tuple[Signal, ...]:
    """What the writer says of themselves, each thing once, the gravest kind first."""
    found: set[tuple[str, str]] = set()
    for rule, mention in lexicon().mentions(text):
        if (rule.kind, rule.term) not in found and rule.holds(mention):
            found.add((rule.kind, rule.term))
    # "혈압약 처방받았어요" tells of one medicine, not of a named and an unnamed one.
    found -= {(kind, UNNAMED) for kind, term in found if term != UNNAMED}
    ordered = sorted(found, key=lambda pair: (KINDS.index(pair[0]), pair[1]))
    return tuple(Signal(kind, term, kind in DANGER_KINDS) for kind, term in ordered)


def describe_signal(kind: str, language: Language) -> str:
    """A short phrase for the coach."""
    return _CATALOGUE.text(language, f"signal.{kind}")


@cache
def lexicon() -> Lexicon:
    """Built on first use. A service calls it at start-up, so that no customer waits for it."""
    return Lexicon(KINDS)
