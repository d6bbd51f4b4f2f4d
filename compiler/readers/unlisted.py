"""Finds the unknown words that stand where a food would, so that they are kept as foods."""

from compiler.clauses import COMMA, is_korean
from compiler.lexicon import UNKNOWN, Token
from compiler.readers.food_clauses import FOODS, UNLISTED
from compiler.vocabulary import Cues

LONGEST_NAME = 3  # words

_CUES = Cues("food_talk", "unlisted")
_PARTICLES = frozenset({"plain", "contrast", "also"})
_LIST_MARKS = frozenset({"joins", COMMA})
_BARE = frozenset({"stop", "filler", "aside", "ack", "yes", "only", *_PARTICLES, *_LIST_MARKS})


def with_unlisted_foods(tokens: list[Token]) -> list[Token]:
    tokens = _merged(tokens)
    said = {token.kind for token in tokens}
    is_bare_list = said - {UNKNOWN, "degree"} <= _BARE | FOODS
    return [
        token._replace(kind=UNLISTED)
        if _is_noun(tokens, at)
        and (_is_in_place(tokens, at) or (is_bare_list and _is_alone(tokens, at)))
        else token
        for at, token in enumerate(tokens)
    ]


def _merged(tokens: list[Token]) -> list[Token]:
    merged: list[Token] = []
    for token in tokens:
        if merged and token.kind == merged[-1].kind == UNKNOWN:
            last = merged.pop()
            gap = " " * (last.end < token.start)
            token = last._replace(text=last.text + gap + token.text, end=token.end)
        merged.append(token)
    return merged


def _is_noun(tokens: list[Token], at: int) -> bool:
    token = tokens[at]
    is_long = token.text.count(" ") >= LONGEST_NAME or len(token.text) > 30
    if token.kind != UNKNOWN or token.is_ending or is_long:
        return False
    ending = ""
    for following in tokens[at + 1 : at + 4]:
        if not following.is_ending:
            break
        ending += following.text
    return not _CUES.no_name.search(token.text) and not _CUES.verb_ending.match(ending)


def _is_alone(tokens: list[Token], at: int) -> bool:
    """The whole of an item in a list, with no other word beside it."""
    beside = [*tokens[max(at - 1, 0) : at], *tokens[at + 1 : at + 2]]
    is_phrase = is_korean(tokens[at]) and " " in tokens[at].text
    return not is_phrase and not any(t.kind == "filler" and not is_korean(t) for t in beside)


def _is_in_place(tokens: list[Token], at: int) -> bool:
    before = [_kind(token) for token in tokens[max(at - 3, 0) : at]]
    after = [_kind(token) for token in tokens[at + 1 : at + 6] if token.kind not in _PARTICLES]
    shape = " ".join([*before, "|", *after])
    places = _CUES.korean_place if is_korean(tokens[at]) else _CUES.english_place
    return bool(places.search(shape))


def _kind(token: Token) -> str:
    return "food" if token.kind in FOODS else token.kind
