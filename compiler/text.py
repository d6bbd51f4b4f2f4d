"""Evens out how a text was typed, so that the readers see one spelling of it."""

import re
import unicodedata
from functools import cache

from compiler.vocabulary import table

MAX_TEXT_LENGTH = 4096  # Telegram's own limit for a message
MAX_READ_LENGTH = 1000  # of a text that is interpreted, and not just kept

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff\u20e3]")
_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]")
_LAUGHTER = re.compile("[ㅋㅎㅠㅜㅡ]+")
_DECORATION = re.compile(r"[^\w\s.,?!/:;~+\-()%&'\"=<>$]|_")
_POUND_SIGN = re.compile(r"(?<=\d)#")
_LATIN = re.compile("[a-z]{2}")
_JAMO = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎㅏㅐㅑㅓㅔㅕㅗㅛㅜㅠㅡㅣㅄ"
# NFKC turns a lone ㄴ into a conjoining letter that no word list spells.
_AS_TYPED = str.maketrans(
    {unicodedata.normalize("NFKC", letter): letter for letter in _JAMO}
    | dict.fromkeys("‘’`′ʼ", "'")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("‐‑–—−", "-")
    | dict.fromkeys("∼〜", "~")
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


def plain(text: str) -> str:
    """Lower case, with no emoji or laughter. Line breaks stay, because they end a clause."""
    text = _LAUGHTER.sub(" ", _INVISIBLE.sub("", text))
    text = unicodedata.normalize("NFKC", text).lower().translate(_AS_TYPED)
    text = _POUND_SIGN.sub("lb", text)
    if _DECORATION.search(text):
        text = _DECORATION.sub(" ", text.translate(_pictures()))
    lines = (" ".join(line.split()) for line in _LAUGHTER.sub(" ", text).splitlines())
    text = respell("\n".join(filter(None, lines)), "typing")
    if text.isascii():
        return text
    return respell(respell(text, "mixed") if _LATIN.search(text) else text, "dialect")


def respell(text: str, section: str) -> str:
    """Applies one section of spelling.toml, in order."""
    for wrong, right in _spellings(section):
        if wrong.search(text):  # far quicker than a substitution that finds nothing
            text = wrong.sub(right, text)
    return text


@cache
def _spellings(section: str) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(wrong), right) for wrong, right in table("spelling")[section].items()]


@cache
def _pictures() -> dict[int, str]:
    return {ord(emoji): f" {word} " for emoji, word in table("spelling")["pictures"].items()}
