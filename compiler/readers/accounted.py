"""Whether a few words are all small talk, so that they cannot change what stands beside them."""

from functools import cache

from compiler.clauses import kinds, tokens_of, words_by_kind
from compiler.knowledge import ending_words
from compiler.lexicon import UNKNOWN, Lexicon
from compiler.readers.harmless import with_harmless_words
from compiler.vocabulary import table


def says_nothing(words: str) -> bool:
    if not any(letter.isalpha() for letter in words):
        return True
    said = kinds(with_harmless_words(tokens_of(words, _lexicon())))
    return said.isdisjoint((UNKNOWN, "other", "child", "chat", "good", "fit", "vice"))


@cache
def _lexicon() -> Lexicon:
    words = [*words_by_kind(table("talk")), *words_by_kind(table("choices")["words"])]
    return Lexicon(words, ending_words())
