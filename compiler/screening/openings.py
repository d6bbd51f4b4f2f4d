"""Finds the plain letters that a pattern can begin with, so that one scan can look for them."""

import re

_LONGEST = 5
_PIECE = re.compile(r"\(\?<?[=!]|\[[^\]]*\]|\{[0-9,]+\}\??|\\.|.")
_PLAIN = re.compile(r"[\w,]|\[[\w,]+\]")
_STOP = "\0"  # ends an opening that cannot be spelled any further


def openings(pattern: str) -> set[str]:
    """Whatever the pattern matches begins with one of these."""
    found = {text.rstrip(_STOP) for text in _group(_PIECE.findall(pattern)[::-1])}
    if "" in found:
        raise ValueError(f"each alternative must begin with a plain letter: {pattern!r}")
    return {text for text in found if not any(text[:end] in found for end in range(len(text)))}


def _group(pieces: list[str]) -> set[str]:
    """Consumes `pieces` from the end, up to the bracket that closes the group."""
    finished: set[str] = set()
    growing = {""}
    while pieces and (piece := pieces.pop()) != ")":
        if piece == "|":
            finished |= growing
            growing = {""}
            continue
        choices = _choices(piece, pieces)
        if pieces and pieces[-1][0] in "{+":
            choices = {_STOP}
        elif pieces[-1:] == ["?"]:
            pieces.pop()
            choices.add("")
        ended = {head for head in growing if head.endswith(_STOP) or len(head) == _LONGEST}
        growing = ended | {(head + tail)[:_LONGEST] for head in growing - ended for tail in choices}
    return finished | growing


def _choices(piece: str, pieces: list[str]) -> set[str]:
    if piece.startswith("("):
        inside = _group(pieces)
        return inside if piece == "(" else {""}  # a lookaround takes no letter
    if piece == " ":
        return {" ", ""}
    return set(piece.strip("[]").replace("_", " ")) if _PLAIN.fullmatch(piece) else {_STOP}
