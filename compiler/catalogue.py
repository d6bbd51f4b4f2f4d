"""Message catalogues: `<package>/locales/<language>/<domain>.po`, keyed by short ids.

A message is a `str.format` template. `{name:이/가}` writes the value and then the Korean
particle that fits it; the form that follows a final consonant comes first.
"""

from functools import cache
from importlib.resources import files
from typing import Any, Literal

from babel.messages.pofile import read_po

Language = Literal["ko", "en"]
LANGUAGES: tuple[Language, ...] = ("ko", "en")

_RIEUL = 8
# The final consonant of each digit, and of the letters that have one, as read aloud in Korean.
_SPOKEN_FINALS = {"0": 21, "1": 8, "3": 16, "6": 1, "7": 8, "8": 8}
_SPOKEN_FINALS |= {"l": 8, "m": 16, "n": 4, "g": 16}


def with_particle(word: str, pair: str) -> str:
    """`with_particle("밥", "을/를")` is 밥을."""
    after_consonant, after_vowel = pair.split("/")
    last = next((letter for letter in reversed(word.lower()) if letter.isalnum()), "")
    final = (ord(last) - ord("가")) % 28 if "가" <= last <= "힣" else _SPOKEN_FINALS.get(last, 0)
    if final == 0 or (final == _RIEUL and after_consonant.startswith("으")):
        return word + after_vowel
    return word + after_consonant


class _Slot:
    def __init__(self, value: Any) -> None:
        self.value = value

    def __format__(self, spec: str) -> str:
        return with_particle(str(self.value), spec) if "/" in spec else format(self.value, spec)


@cache
def _load(package: str, domain: str, language: Language) -> dict[str, str]:
    with (files(package) / "locales" / language / f"{domain}.po").open("rb") as file:
        return {str(m.id): str(m.string) for m in read_po(file, abort_invalid=True) if m.id}


class Catalogue:
    def __init__(self, package: str, *domains: str) -> None:
        self._package = package
        self._domains = domains
        self._messages: dict[Language, dict[str, str]] = {}

    def messages(self, language: Language) -> dict[str, str]:
        if language not in self._messages:
            self._messages[language] = {
                key: template
                for domain in self._domains
                for key, template in _load(self._package, domain, language).items()
            }
        return self._messages[language]

    def text(self, language: Language, key: str, /, **values: Any) -> str:
        slots = {name: _Slot(value) for name, value in values.items()}
        return self.messages(language)[key].format_map(slots)
