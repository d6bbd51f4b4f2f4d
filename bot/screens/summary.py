"""A profile's answers as lines, the same for the customer and for the coach."""

from collections.abc import Mapping

from bot.words import Words, gist
from compiler import wording
from compiler.digests import Json
from compiler.fields import FIELD_NAMES

LONGEST_TEXT_SHOWN = 300


def answer_line(words: Words, field: str, canonical: Json, answers: Mapping[str, str]) -> str:
    if field in canonical:
        value = canonical[field]
        shown = wording.describe(field, value, words.language)
        # A list is never cut: its last item may be an allergen.
        shown = gist(shown, len(shown) if isinstance(value, dict) else LONGEST_TEXT_SHOWN)
    elif field in answers:
        shown = f"“{gist(answers[field], LONGEST_TEXT_SHOWN)}”"
    else:
        shown = words.say("unanswered")
    return f"{wording.label(field, words.language)}: {shown}"


def summary(words: Words, canonical: Json, answers: Mapping[str, str]) -> str:
    return "\n".join(f"· {answer_line(words, field, canonical, answers)}" for field in FIELD_NAMES)
