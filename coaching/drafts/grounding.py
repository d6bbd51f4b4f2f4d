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


def departs(text: str, outline: Outline, language: Language) -> bool:
    """A sentence is mostly new, or a concern or the step is mostly gone, whatever was cited."""
    courtesies = (PHRASES.messages(language)[key] for key in _COURTESIES)
    given, written = _stems("\n".join([outline.text, *courtesies])), _stems(text)
    needed = (line.text for line in outline.lines if line.role in ("concern", "step"))
    added = any(_is_new(sentence, given) for sentence in sentences(text))
    return added or any(_is_new(point, written) for point in needed)


def _is_new(text: str, known: set[str]) -> bool:
    stems = _stems(text)
    return bool(len(stems - known) > POLICY["model"]["own_share"] * len(stems))


def _stems(text: str) -> set[str]:
    """The start of each word, which an ending or a particle leaves alone."""
    return set(re.findall(r"\b(?:[가-힣]{1,2}|[a-z]{3,4})", _FILLER.sub(" ", fold(text).lower())))
