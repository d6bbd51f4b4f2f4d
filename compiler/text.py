"""Evens out how a text was typed, so that the readers see one spelling of it."""

import re
import unicodedata
from functools import cache

from compiler.spelling import respell
from compiler.vocabulary import table

MAX_TEXT_LENGTH = 4096  # Telegram's own limit for a message
MAX_READ_LENGTH = 1000  # of a text that is interpreted, and not just kept
MAX_FIGURES = 60  # runs of digits that are read in one check-in

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff\u20e3]")
_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]")
_LAUGHTER = re.compile("[ㅋㅎㅠㅜㅡ]+")
# It ends the figure's clause, as a comma would.
_SIGH_AFTER_FIGURE = re.compile(
    r"(\d\s*(?:kg|cm|[키킬]로|센[치티])?)\s*[ㅋㅎㅠㅜ\U0001f600-\U0001f633\U0001f972]{1,20}(?=\s+\w)"
)
_DECORATION = re.compile(r"[^\w\s.,?!/:;~+\-()%&'\"=<>$]|_")
_POUND_SIGN = re.compile(r"(?<=\d)#")
_TOO_MANY_FIGURES = re.compile(rf"(?:\D*+\d++){{{MAX_FIGURES}}}\D*+(?=\d)")
_WHOLE_SENTENCES = re.compile(r".*(?:\n|[.!?] )", re.DOTALL)
_WHOLE_WORDS = re.compile(r".*\s", re.DOTALL)
_LATIN = re.compile("[a-z]{2}")
_JAMO = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎㅏㅐㅑㅓㅔㅕㅗㅛㅜㅠㅡㅣㅄ"
# NFKC turns a lone ㄴ into a conjoining letter that no word list spells.
_AS_TYPED = str.maketrans(
    {unicodedata.normalize("NFKC", letter): letter for letter in _JAMO}
    | dict.fromkeys("‘’`′ʼ", "'")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("‐‑–—−", "-")
    | dict.fromkeys("∼〜±", "~")
    | dict.fromkeys("、·・ᆞ|•", ",")
    | dict.fromkeys("❌✖✗🙅🚫", " x ")
    | dict.fromkeys("⭕🙆", " o ")
    | {"。": ".", "→": ">", "⁄": "/", "↓": " down ", "↑": " up "}
)


def storable(text: str) -> str:
    """Without the control codes and half characters that JSON and SQLite refuse."""
    return _UNSTORABLE.sub(" ", text)


def fold(text: str) -> str:
    """The person's own words, as they are stored: NFC, with white space folded."""
    return " ".join(unicodedata.normalize("NFC", storable(text)).split())


def is_too_long(text: str) -> bool:
    """Counted as it will be read: one ligature may stand for 18 letters, a picture for a word."""
    if len(text) * 18 <= MAX_READ_LENGTH:
        return False
    spelled = unicodedata.normalize("NFKC", text[: MAX_TEXT_LENGTH + 1]).translate(_pictures())
    return len(text) > MAX_TEXT_LENGTH or len(" ".join(spelled.split())) > MAX_READ_LENGTH


def opening(text: str) -> tuple[str, str]:
    """As much of a text as is interpreted, up to the end of a sentence or word, and the rest."""
    text = unicodedata.normalize("NFC", text)
    crowded = _TOO_MANY_FIGURES.match(text)
    if not (crowded or is_too_long(text)):
        return text, ""
    limit = min(crowded.end(), MAX_READ_LENGTH) if crowded else MAX_READ_LENGTH
    while is_too_long(text[:limit]):
        limit //= 2
    start = _WHOLE_SENTENCES.match(text, 0, limit)
    if not start or not re.search(r"\d", start[0]):
        start = _WHOLE_WORDS.match(text, 0, limit)
    cut = start.end() if start else 0
    return text[:cut], text[cut:]


def plain(text: str) -> str:
    """Lower case, with no emoji or laughter. Line breaks stay, because they end a clause."""
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    if _SIGH_AFTER_FIGURE.search(text):
        text = _SIGH_AFTER_FIGURE.sub(r"\1, ", text)
    text = _LAUGHTER.sub(" ", text)
    text = unicodedata.normalize("NFKC", text).lower().translate(_AS_TYPED)
    text = _POUND_SIGN.sub("lb", text)
    if _DECORATION.search(text):
        text = _DECORATION.sub(" ", text.translate(_pictures()))
    lines = (" ".join(line.split()) for line in _LAUGHTER.sub(" ", text).splitlines())
    text = respell("\n".join(filter(None, lines)), "typing")
    if text.isascii():
        return text
    return respell(respell(text, "mixed") if _LATIN.search(text) else text, "dialect")


@cache
def _pictures() -> dict[int, str]:
    return {ord(emoji): f" {word} " for emoji, word in table("spelling")["pictures"].items()}
