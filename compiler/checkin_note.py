"""What a check-in says beyond its items."""

import re

from compiler.checkin_day import without_date
from compiler.numerals import with_digits
from compiler.quantities import quantities
from compiler.readers.labels import FOREIGN, PASTIME
from compiler.spelling import respell
from compiler.text import fold, plain
from compiler.vocabulary import Cues, patterns

_CUES = Cues("checkin", "cues")
_SENTENCE_END = re.compile(r"\n|(?<=[.!?]) |[,/;] ")
_UP_TO_A_FIGURE = re.compile(r"\D*\d\S*(?: (?:kg|lbs?|k?cals?|calories)\b\S*)? ")
_PORTION = re.compile(r"[\d.]+ ?(?:g|ml|그램) ", re.IGNORECASE)
_MOST_ITEMS = 14


def note_of(text: str) -> str:
    """The sentences that say more than their items, as they were typed."""
    sentences = [fold(sentence) for sentence in _SENTENCE_END.split(text)]
    remarks = {
        sentence: _after_items(sentence) for sentence in set(sentences) if _says_more(sentence)
    }
    return " ".join(remarks[sentence] for sentence in sentences if sentence in remarks)


def _after_items(sentence: str) -> str:
    """Without the items that it opens with. The 200g of 200g 닭가슴살 is none."""
    for _ in range(_MOST_ITEMS):
        item = _UP_TO_A_FIGURE.match(sentence)
        if not item or _PORTION.fullmatch(item[0]) or _says_more(item[0]):
            break
        if not _CUES.item_end.search(plain(item[0])):
            break
        sentence = sentence[item.end() :]
    return sentence


def _says_more(sentence: str) -> bool:
    words = respell(with_digits(without_date(plain(sentence))), "checkin")
    for quantity in reversed(quantities(words)):
        words = f"{words[: quantity.start]} 0 {words[quantity.end :]}"
    words = _CUES.macros.sub(" ", words)
    for section in ("exercise", "digestion", "labels", "stress"):
        for name, spelling in patterns("checkin", section).items():
            words = spelling.sub(" ", words) if name not in (FOREIGN, PASTIME) else words
    left = re.findall(r"[^\W\d]", _CUES.small_words.sub("", words))
    return len(left) > (2 if words.isascii() else 1)
