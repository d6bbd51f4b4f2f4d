"""Answers that are kept in the customer's own words."""

from compiler.reading import Answer, Reading, Setting, Unclear
from compiler.reasons import Ask
from compiler.text import fold
from compiler.vocabulary import Cues

_CUES = Cues("choices", "free_text")


def read_free_text(answer: Answer, setting: Setting) -> Reading:
    if _CUES.no_answer.search(answer.statement):
        raise Unclear(Ask.UNREADABLE)
    return Reading(fold(answer.text))
