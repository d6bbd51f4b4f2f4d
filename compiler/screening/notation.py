"""The notation of the vocabulary: regular expressions, with a few marks of its own.

    {name}  a concept             ~   a few words of the same sentence, none of them a denial
    space   a space, or none      ~~  the same, but further
    _       a real space          *   the rest of an English word
    -       after a Korean stem, any of its conjugations: 조이- is also 조인, 조여, 조였, 조임

An English word only ever matches whole.
"""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby

from compiler.screening.conjugation import conjugate

EDGE = r"(?!(?<=[a-z])[a-z])"  # anywhere but inside an English word

_CONCEPT = re.compile(r"\{([a-z_]+)\}")
_MARK = re.compile(r"\[[^\]]*\]|\((?!\?)|~~|[~ _*]")
_STEP = r"(?:(?!(?:not|no|never|fine)\b|괜찬|멀쩡)(?:[a-z]++|[^a-z.?]))"  # 괜찮, blurred
_NOT_AFTER_DENIAL = r"(?<! 안 )(?<![ 은는도]안)"
_MARKS = {
    "(": "(?:",
    " ": " ?",
    "_": " ",
    "*": "[a-z]*+",
    "~": f"{EDGE}{_STEP}{{0,14}}?{_NOT_AFTER_DENIAL}",
    "~~": f"{EDGE}{_STEP}{{0,32}}?{_NOT_AFTER_DENIAL}",
}
_STEM = re.compile(r"\[[^\]]*\]|([가-힣]르|[가-힣])-")
_PIECE = re.compile(r"\[[^\]]*\]|.")


def with_concepts(pattern: str, concepts: Mapping[str, str]) -> str:
    return _CONCEPT.sub(lambda name: f"({with_concepts(concepts[name[1]], concepts)})", pattern)


def with_conjugations(pattern: str) -> str:
    return _STEM.sub(_conjugations, pattern) if "-" in pattern else pattern


def _conjugations(found: re.Match[str]) -> str:
    return f"({'|'.join(conjugate(found[1]))})" if found[1] else found[0]


def to_regex(pattern: str) -> str:
    return "(?:" + _MARK.sub(lambda mark: _MARKS.get(mark[0], mark[0]), pattern) + ")"


def spell_out(pattern: str) -> set[str]:
    """Every text that a pattern of letters, `(a|b)`, `[ab]` and `?` stands for."""
    return _spell_group(_PIECE.findall(pattern)[::-1])


def _spell_group(pieces: list[str]) -> set[str]:
    """Consumes `pieces` from the end, up to the bracket that closes the group."""
    finished: set[str] = set()
    growing = {""}
    while pieces and (piece := pieces.pop()) != ")":
        if piece == "|":
            finished |= growing
            growing = {""}
            continue
        choices = _spell_group(pieces) if piece == "(" else _spell_piece(piece)
        if pieces[-1:] == ["?"]:
            pieces.pop()
            choices.add("")
        growing = {head + tail for head in growing for tail in choices}
    return finished | growing


def _spell_piece(piece: str) -> set[str]:
    if piece in "~*+.{\\?":
        raise ValueError(f"{piece!r} has no place among plain words: put it after the '>'")
    return {" ", ""} if piece == " " else set(piece.strip("[]").replace("_", " "))


def any_of(words: Iterable[str]) -> str:
    """A regex for the longest of `words`, nested by prefix so that their number hardly matters."""
    ordered = sorted(set(words))
    branches = [
        re.escape(first) + any_of(word[1:] for word in group)
        for first, group in groupby(filter(None, ordered), key=lambda word: word[0])
    ]
    if not branches:
        return ""
    if ordered[0] == "":
        return f"(?:{'|'.join(branches)})?"
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
