"""Whether a model only reworded what the rules gave it.

No list of forbidden words knows every way to give bad advice. So a sentence that is mostly the
model's own is not stopped, but it keeps the draft out of a batch and is pointed out to the coach.
"""

import re

from coaching.drafts.outline import Outline
from coaching.drafts.phrases import PHRASES
from coaching.drafts.policy import POLICY, VOCABULARY, fold
from compiler.catalogue import Language

_SENTENCE = re.compile(r"\w[^\n]*?(?:[.!?](?=\s|$)|$)", re.MULTILINE)
_FILLER = re.compile("|".join(VOCABULARY["prose"]["filler"]))
_COURTESIES = ("opening", "closing", "closing_steady", "closing_gentle")


def sentences(text: str) -> list[str]:
    return _SENTENCE.findall(text)


def has_own_words(text: str, outline: Outline, language: Language) -> bool:
    courtesies = (PHRASES.messages(language)[key] for key in _COURTESIES)
    given = _stems("\n".join([outline.text, *courtesies]))
    return any(
        len(stems - given) > POLICY["model"]["own_share"] * len(stems)
        for stems in map(_stems, sentences(text))
    )


def _stems(text: str) -> set[str]:
    """The start of each word, which an ending or a particle leaves alone."""
    return set(re.findall(r"\b(?:[가-힣]{1,2}|[a-z]{3,4})", _FILLER.sub(" ", fold(text).lower())))
