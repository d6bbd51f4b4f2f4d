"""Preferences, which are kept in the customer's own words."""

import re
from collections.abc import Iterable

from compiler.clauses import kinds
from compiler.knowledge import OTHER, listing
from compiler.lexicon import UNKNOWN
from compiler.readers.food_clauses import FOODS, food_tokens, interpret, own_clauses
from compiler.reading import Answer, Reading, Setting, Unclear
from compiler.reasons import Ask
from compiler.text import fold, plain
from compiler.vocabulary import Cues

_CUES = Cues("food_talk", "preferences")
_ITEM_END = re.compile(r"[,;\n，]")


def read_preferences(answer: Answer, setting: Setting) -> Reading:
    tokens = food_tokens(answer.statement)
    words = kinds(tokens)
    if _CUES.indifferent.search(answer.statement):
        return Reading(listing([]))
    if not (words & FOODS or _CUES.style.search(answer.statement)):
        if interpret(own_clauses(tokens)).denies:
            return Reading(listing([]))
        if (
            UNKNOWN not in words
            or words & {"unsure", "later"}
            or _CUES.no_answer.search(answer.words)
        ):
            raise Unclear(Ask.NEEDS_ITEMS if words & {"ack", "yes", "exists"} else Ask.UNREADABLE)
    return Reading(
        listing(OTHER + item for item in map(fold, _ITEM_END.split(answer.text)) if item)
    )


def wanted_words(items: Iterable[str]) -> str:
    """The preferences that ask for something, without those that ask to leave something out."""
    words = (plain(item.removeprefix(OTHER)) for item in items)
    return "\n".join(item for item in words if not _CUES.against.search(item))
