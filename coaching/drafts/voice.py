"""The coach's style, as a few measurements. No word of their texts is carried over."""

import re
from collections.abc import Sequence
from statistics import median

from coaching.drafts.policy import POLICY
from compiler.digests import Json

_HABITS = {
    "emoji": re.compile("[☀-➿🌀-🫿]"),
    "exclamation_marks": re.compile("!"),
    "tildes_and_smileys": re.compile(r"~|\^\^|ㅎㅎ|:\)"),
    "opens_with_greeting": re.compile(r"(?i)\A\W*(안녕|좋은 (아침|저녁)|h(i|ello|ey)\b|good m)"),
    "ends_with_question": re.compile(r"\?\W*\Z"),
    "short_paragraphs": re.compile("\n"),
}
_FORMAL_ENDING = re.compile(r"(니다|십시오|니까)(?![가-힣])")
_POLITE_ENDING = re.compile(r"(?<!안녕하세)[요죠](?![가-힣])")
_LENGTH_STEP = 50


def voice_of(edits: Sequence[str]) -> Json:
    """A habit is the coach's if at least half of their texts show it."""
    if not edits:
        return {}
    voice: Json = {
        habit: 2 * sum(bool(pattern.search(text)) for text in edits) >= len(edits)
        for habit, pattern in _HABITS.items()
    }
    everything = "\n".join(edits)
    formal, polite = (len(end.findall(everything)) for end in (_FORMAL_ENDING, _POLITE_ENDING))
    if formal or polite:
        voice["korean_register"] = "합니다체" if formal > polite else "해요체"
    length = _LENGTH_STEP * round(median(map(len, edits)) / _LENGTH_STEP)
    voice["characters"] = min(max(length, 2 * _LENGTH_STEP), POLICY["model"]["longest_text"] // 2)
    return voice
