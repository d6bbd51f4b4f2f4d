"""Reads the words that a field's own vocabulary left over, if they are everyday ones."""

import re
from collections.abc import Iterator
from functools import cache

from compiler.clauses import NEGATIONS, kinds
from compiler.knowledge import ending_words
from compiler.lexicon import UNKNOWN, Lexicon, Sense, Token
from compiler.screening.conjugation import conjugate
from compiler.vocabulary import phrases, table

_MOST_WORDS = 24  # left over; more than that is no passing remark
_MOST_ENDINGS = 3
_TELLING = frozenset({*NEGATIONS, "named", "topic", "unsure", "declined", "bad"})
_LAUGHTER = re.compile("(?:a?h[aeio]){2,}h?|(?:ja){2,}|lo(?:lo)*l|[하허호헤히흐크키후]{2,}")


def with_harmless_words(tokens: list[Token]) -> list[Token]:
    """Only a whole word is read again, so no illness can be spelled from harmless pieces."""
    if not 0 < sum(token.kind == UNKNOWN for token in tokens) <= _MOST_WORDS:
        return tokens
    return [token for word in _words(tokens) for token in _read_again(word)]


def _words(tokens: list[Token]) -> Iterator[list[Token]]:
    """Where a space is missing, a word may also begin after the end of a sentence."""
    word: list[Token] = []
    for token in tokens:
        last = word[-1] if word else None
        if last and (
            last.end < token.start
            or not (last.text[-1].isalpha() and token.text[0].isalpha())
            or (last.kind in ("stop", "no") and len(word) > 1 and not token.is_ending)
        ):
            yield word
            word = []
        word.append(token)
    yield word


def _read_again(word: list[Token]) -> list[Token]:
    if UNKNOWN not in kinds(word) or kinds(word) & _TELLING:
        return word
    text, start = "".join(token.text for token in word), word[0].start
    if _LAUGHTER.fullmatch(text):
        return [Token("filler", ("filler",), text, start, word[-1].end)]
    pieces = _lexicon().scan(text)
    stems = [piece for piece in pieces if not piece.is_ending]
    endings = [piece for piece in pieces if piece.is_ending]
    if any(piece.kind in (UNKNOWN, "number") for piece in pieces) or len(endings) > _MOST_ENDINGS:
        return word
    if len(stems) > 1 and any(len(stem.text) == 1 for stem in stems):
        return word
    return [p._replace(ids=(p.kind,), start=start + p.start, end=start + p.end) for p in pieces]


def harmless_words() -> Iterator[tuple[str, Sense]]:
    for name, listing in table("harmless").items():
        sense = Sense(name.removesuffix("_verbs"))
        for word in phrases(listing):
            yield from ((form, sense) for form in _forms(word, name))


def _forms(word: str, name: str) -> list[str]:
    if not word.isascii():
        return conjugate(word[:-1]) if word.endswith("-") else [word]
    if name == "chat":
        return [word, f"{word}s"]
    if not name.endswith("_verbs"):
        return [word]
    stems = (word.removesuffix("e"), word + word[-1])
    return [word, f"{word}s", *(stem + end for stem in stems for end in ("ed", "ing", "in"))]


@cache
def _lexicon() -> Lexicon:
    return Lexicon(harmless_words(), ending_words())
