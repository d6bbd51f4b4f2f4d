"""One spelling of a food's name, so that spaces and plurals do not matter."""

import re
import unicodedata
from collections.abc import Iterator


def key(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower())


def forms(name: str) -> Iterator[str]:
    """The key, and for an English name its singular or plural too."""
    yield (word := key(name))
    if not word.isascii():
        return
    if word.endswith("ies"):
        yield from (f"{word[:-3]}y", word[:-1])
    elif word.endswith("s"):
        yield word[:-2] if word.endswith("oes") else word[:-1]
    else:
        yield f"{word[:-1]}ies" if word.endswith("y") else f"{word}s"
        if word.endswith(("o", "ch", "sh")):
            yield f"{word}es"


def letters(word: str) -> str:
    """Hangul taken apart, so that a slip of one key is a difference of one letter."""
    return unicodedata.normalize("NFD", word)
