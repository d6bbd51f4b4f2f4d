"""Brings a message to the one spelling that the vocabulary is written in."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

from compiler.screening.notation import EDGE, any_of, spell_out

_MASK = "□"
_I_WILL = re.compile(r"\bi['’]ll\b")  # without its apostrophe it is another word
_SILENT = re.compile(r"['’‘`\u00ad\u200b-\u200f\u2060\ufeff]|(?<=\d)[.,](?=\d)")
_PAUSE = re.compile(
    r"\.{2,}|[\n;/·]|[\u110f\u1112\u116e\u1172]{2,}"
)  # the last: ㅋㅋ ㅎㅎ ㅜㅜ ㅠㅠ
_NOISE = re.compile(r"[^a-z0-9가-힣\u1100-\u11ff.,?]{2,}|[^a-z0-9가-힣\u1100-\u11ff.,? ]")
_DRAWL = re.compile(r"([a-z가-힣])\1{2,}")
_LOOSE_FINAL = re.compile(r"([가-힣])([ᄀᄂᄅᄆᄇᄉᄋᄑ])(?![\u1100-\u11ff])")
_VOWELS = "aeiou"

# Finals that are commonly mistyped, by their index in a syllable: 했 is 햇, 싶 is 십, 않 is 안.
_FINAL_SLIPS = {20: 19, 26: 17, 6: 4}
_SYLLABLE_SLIPS = list(range(ord("힣") + 1))  # `translate` is slow to miss a key of a dict
for _written, _read in _FINAL_SLIPS.items():
    _SYLLABLE_SLIPS[ord("가") + _written :: 28] = _SYLLABLE_SLIPS[ord("가") + _read :: 28]


def blur(text: str) -> str:
    """Applied to messages and vocabulary alike, so that either spelling matches."""
    return text if text.isascii() else text.translate(_SYLLABLE_SLIPS)


def _typos(word: str) -> Iterator[str]:
    """The word with one letter dropped, doubled or swapped, or with one vowel wrong."""
    for at in range(1, len(word) - 1):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        yield head + tail
        yield head + letter * 2 + tail
        yield head + tail[0] + letter + tail[1:]
        if letter in _VOWELS:
            yield from (head + vowel + tail for vowel in _VOWELS)


class Speller:
    def __init__(
        self,
        variants: Mapping[str, str],
        often_mistyped: Iterable[str],
        often_clipped: Iterable[str],
        fillers: Iterable[str],
        look_alikes: Iterable[str],
    ) -> None:
        self._readings = {typo: word for word in often_mistyped for typo in _typos(word)}
        self._readings |= {word[:-1]: word for word in often_clipped}
        for reading, pattern in [*variants.items(), *((_MASK, words) for words in look_alikes)]:
            self._readings |= dict.fromkeys(spell_out(_fold(pattern)), blur(reading))
        self._filler = re.compile(f" {any_of(map(blur, fillers))}(?= )")
        self._variant = re.compile(EDGE + any_of(self._readings) + EDGE)

    def respell(self, message: str) -> str:
        """Lower-case words, single spaces, `,` for a pause and `.` or `?` for a full stop."""
        text = _SILENT.sub("", _I_WILL.sub("i will", _fold(message)))
        text = _PAUSE.sub(", ", text).replace("!", ".")
        text = _DRAWL.sub(r"\1", _NOISE.sub(" ", f" {text} "))
        text = self._filler.sub("", text)
        return self._variant.sub(lambda found: self._readings[found[0]], text)


def _fold(text: str) -> str:
    return blur(_LOOSE_FINAL.sub(_close_syllable, unicodedata.normalize("NFKC", text).lower()))


def _close_syllable(found: re.Match[str]) -> str:
    """A word typed letter by letter (ㅈㅜㄱ) comes out of NFKC with its final loose (주ㄱ)."""
    final = unicodedata.lookup(unicodedata.name(found[2]).replace("CHOSEONG", "JONGSEONG"))
    return unicodedata.normalize("NFC", found[1] + final)
