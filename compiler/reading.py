"""What a field's reader is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from compiler.asking_back import without_questions
from compiler.catalogue import Language
from compiler.reasons import Ask, Hold, Review
from compiler.text import plain


@dataclass(frozen=True)
class Context:
    language: Language
    reference_date: date
    planned_starts_on: date


class Answer:
    """A text as it was typed, as plain words, and as those words without the writer's questions."""

    __slots__ = ("statement", "text", "words")

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = plain(text)
        self.statement = without_questions(self.words)


@dataclass(frozen=True)
class Setting:
    """The context, and the earlier answers that a reader may lean on."""

    context: Context
    answers: Mapping[str, str]
    canonical: Mapping[str, Any]


@dataclass(frozen=True)
class Reading:
    value: Any = None
    understood: bool = True
    ask: Ask | None = None
    hold: Hold | None = None
    reviews: tuple[Review, ...] = ()


class Unclear(Exception):
    """The text has no single meaning. It carries the reason, never the words."""

    def __init__(self, reason: Ask) -> None:
        super().__init__(reason)
        self.reason = reason
