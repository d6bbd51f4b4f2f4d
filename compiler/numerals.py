"""Rewrites numbers as plain digits: 백칠십오, 세 끼, seventy two point five, 2,200 and 93,5."""

import re
from decimal import Decimal

from compiler.spelling import respell
from compiler.vocabulary import Cues, table

_WORDS = table("numerals")
_CUES = Cues("numerals", "cues")
_SINO: dict[str, int] = _WORDS["sino"]
_POWERS: dict[str, int] = _WORDS["powers"]
_NATIVE: dict[str, int] = _WORDS["native"]
_NATIVE_TENS: dict[str, int] = _WORDS["native_tens"]
_ENGLISH: dict[str, int] = _WORDS["english"]


def _any_of(words: dict[str, int]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_DIGIT = f"[{''.join(_SINO)}]"
_ONES = rf"(?:(?!{_CUES.no_digit.pattern}){_DIGIT})"
_UNIT = _CUES.sino_unit.pattern
_COUNTER = _CUES.counter.pattern
_FACTOR = r"[일이삼사오육칠팔구1-9]?"

_SINO_NUMBER = re.compile(
    rf"(?<![\d.])(?={_FACTOR}[천백십])(?P<whole>(?:{_FACTOR}천 ?)?(?:{_FACTOR}백 ?)?"
    rf"(?:{_FACTOR}십(?![니시]))?"
    rf"(?:(?<=[천백])\d{{1,3}}|(?<=십)\d(?!\d)|{_ONES}| {_ONES}(?={_UNIT}|요|점|$))?)"
    rf"(?: ?[점쩜] ?(?P<fraction>{_ONES}))?"
)
_SINO_DIGITS = re.compile(rf"(?<![가-힣\d]){_DIGIT}{{2,8}}?(?=이?요|입니|년|{_UNIT}|[^가-힣]|$)")
_SINO_SINGLE = re.compile(
    rf"(?<![^\s년월])({_DIGIT})(?: ?[점쩜] ?({_DIGIT}))?(?= ?(?:{_UNIT})|(?<=월 .)일|(?<=월.)일)"
)
_SINO_SCORE = re.compile(rf"((?:컨디션|질)[은는]? )({_DIGIT})(?= ?점|$|[ ,.]|이?요)")
_NATIVE_NUMBER = re.compile(
    rf"({_any_of(_NATIVE_TENS)})(?: ?({_any_of(_NATIVE)}))?"
    rf"|(?:(?<![가-힣])|(?<=[루에통시은는개총]))({_any_of(_NATIVE)})(?= ?(?:{_COUNTER}))"
    rf"|({_any_of(_NATIVE)})(?=끼|시간)"
)
# 칠십둘 counts its tens in one system and its ones in the other.
_MIXED_ONES = re.compile(
    rf"(?<=[십백])(?!네|세|한|석|넉)(?:{_any_of(_NATIVE)})"
    r"|(?<=십)[한세네](?= ?[키킬])"
)
_ENGLISH_WORD = rf"(?:{_any_of(_ENGLISH)})\b"
_ENGLISH_NUMBER = re.compile(
    rf"\b{_ENGLISH_WORD}(?:(?: |(?<=hundred) and |(?<=thousand) and ){_ENGLISH_WORD})*"
)
_HAS_DIGIT = re.compile(r"\d")
_HAS_NUMBER_WORD = re.compile(f"{_DIGIT}|[천백십]")


def with_digits(text: str) -> str:
    """`text` is plain. A number that could be read two ways comes out as a range."""
    text = spelled_out(text)
    return respell(text, "digits") if _HAS_DIGIT.search(text) else text


def spelled_out(text: str) -> str:
    """Only the words, for dates, whose commas and points are no decimals."""
    text = respell(text, "number_words")
    if not text.isascii():
        text = _MIXED_ONES.sub(lambda match: str(_NATIVE[match[0]]), text)
        text = _NATIVE_NUMBER.sub(_native, text)
        if _HAS_NUMBER_WORD.search(text):
            text = _SINO_NUMBER.sub(_sino, text)
            text = _SINO_DIGITS.sub(_digit_by_digit, text)
            text = _SINO_SINGLE.sub(_single, text)
            text = _SINO_SCORE.sub(lambda match: f"{match[1]}{_SINO[match[2]]}", text)
    return _ENGLISH_NUMBER.sub(_english, text)


def decimal_text(value: Decimal) -> str:
    """The canonical form: no exponent and no trailing zeros."""
    return format(value.normalize(), "f")


def _sino(match: re.Match[str]) -> str:
    word, rest = match["whole"].strip(), match.string[match.end() : match.end() + 12]
    gap = " " * match[0].endswith(" ")
    is_short = len(word) == 1 or (len(word) == 2 and word[0] in "천백")
    if not word or (is_short and "십" not in word and not _stands_alone(match, rest)):
        return match[0]
    # In 이월 이십일 the last syllable is the word for "day".
    if word.endswith("십일") and "월" in match.string[: match.start()][-2:] and rest[:1] != "일":
        return f"{_sino_value(word[:-1])}일"
    value = _sino_value(word)
    if match["fraction"]:
        return f"{value}.{_SINO[match['fraction']]}"
    if word.endswith("십") and _CUES.two_or_copula.match(rest):
        return f"{value}~{value + 2}"
    return f"{value}{gap}"


def _stands_alone(match: re.Match[str], rest: str) -> bool:
    starts_word = not match.string[match.start() - 1 : match.start()].isalpha()
    return starts_word and bool(_CUES.sino_unit.match(rest) or _CUES.number_end.match(rest))


def _sino_value(word: str) -> int:
    total = pending = 0
    for part in re.findall(r"\d+|\S", word):
        if part in _POWERS:
            total, pending = total + (pending or 1) * _POWERS[part], 0
        else:
            pending = int(part) if part.isdigit() else _SINO[part]
    return total + pending


def _digit_by_digit(match: re.Match[str]) -> str:
    if _CUES.no_number.fullmatch(match[0]):
        return match[0]
    return "".join(str(_SINO[syllable]) for syllable in match[0])


def _single(match: re.Match[str]) -> str:
    return ".".join(str(_SINO[digit]) for digit in match.groups() if digit)


def _native(match: re.Match[str]) -> str:
    tens, ones = match[1], match[2] or match[3] or match[4]
    if tens in ("열", "쉰") and not ones and not _CUES.after_ten.match(match.string, match.end()):
        return match[0]
    return str(_NATIVE_TENS.get(tens, 0) + _NATIVE.get(ones, 0))


def _english(match: re.Match[str]) -> str:
    groups: list[int] = []
    for value in (_ENGLISH[word] for word in match[0].split() if word != "and"):
        if not groups:
            groups.append(value)
        elif value >= 100:
            below = groups[-1] % 1000
            groups[-1] += below * value - below
        elif groups[-1] % (10 if value < 10 else 100) == 0 and groups[-1] >= 20:
            groups[-1] += value
        else:
            groups.append(value)
    # "One seventy five" and "nineteen ninety" are said in two halves.
    is_halves = len(groups) == 2 and groups[0] in (1, 2, 19, 20) and 10 <= groups[1] < 100
    return ("" if is_halves else " ").join(map(str, groups))
