"""Tells a customer's own question from an answer that merely ends in a question mark."""

import re
from collections.abc import Callable

from compiler.vocabulary import Cues

_CUES = Cues("choices", "questions")
_SENTENCE_END = re.compile(
    r"(?=\()|(?<=[?!\n])|(?<=[.,])(?!\d)|(?:(?<=[^필중]요)|(?<=니다)|(?<=[는인은]데))(?= )"
    r"|(?<= )(?=근데|그런데|but |why |btw )"
)
_MAY_ASK = re.compile(
    r"[?까왜뭐뭔궁슨]|[나가]요|\b(?:wh|how|can|could|sh|do|is|are|will|would|am|must)"
)


def without_questions(words: str, spared: Callable[[str], str] = lambda _: "") -> str:
    """`words` is plain. Of each of the writer's own questions, only what is `spared` is left."""
    if not _MAY_ASK.search(words):
        return words
    sentences = _SENTENCE_END.split(words)
    return "".join(spared(said) if _CUES.asking.search(said) else said for said in sentences)
