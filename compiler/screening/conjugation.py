"""The shapes that a Korean verb stem takes, worked out from its jamo."""

import unicodedata

_FINALS = ("", "\u11ab", "\u11af", "\u11b7", "\u11b8")  # none, ㄴ, ㄹ, ㅁ, ㅂ
_PAST = "\u11bb"  # ㅆ
_RIEUL = "\u11af"
# What a stem's last vowel becomes before 어 or 아: 지 져, 우 워, 오 와, 프 퍼 or 파, 되 돼.
_MERGED = {
    unicodedata.normalize("NFD", stem)[1]: [unicodedata.normalize("NFD", s)[1] for s in merged]
    for stem, merged in {"이": "여", "우": "워", "오": "와", "으": "어아", "외": "왜"}.items()
}


def conjugate(stem: str) -> list[str]:
    """How the stem's last syllables are written before any ending: 아프, 아픈, 아파, 아팠, ..."""
    head = stem[:-1]
    initial, vowel, *final = list(unicodedata.normalize("NFD", stem[-1]))
    if final not in ([], [_RIEUL]):
        raise ValueError(f"{stem!r} ends in a consonant that no ending merges with: drop the '-'")
    shapes = [head + initial + vowel + ending for ending in _FINALS]
    if stem[-1] == "하":
        merged = [head + "해"]
    elif stem[-1] == "르" and head:
        merged = [head + _RIEUL + "러", head + _RIEUL + "라"]
    else:
        merged = [] if final else [head + initial + v for v in _MERGED.get(vowel, [vowel])]
    shapes += [shape + ending for shape in merged for ending in ("", _PAST)]
    return sorted({unicodedata.normalize("NFC", shape) for shape in shapes})
