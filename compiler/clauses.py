"""Cuts a scanned answer into clauses, for the readers of lists and of health."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from compiler.lexicon import UNKNOWN, Lexicon, Sense, Token
from compiler.spelling import respell
from compiler.vocabulary import phrases

Clause = list[Token]

COMMA, QUESTION_MARK = "comma", "question_mark"
NEGATIONS = frozenset({"no", "none", "not"})
_MARKS = {",": COMMA, "?": QUESTION_MARK} | dict.fromkeys(".!;()\n", "stop")
_CLOSERS = frozenset({"pause", "stop", "no", "ack", "but", COMMA, QUESTION_MARK})
_LONGEST_ENDING = 4  # in a row; more than that is an unknown word that happens to spell endings


def words_by_kind(listings: Mapping[str, str]) -> Iterator[tuple[str, Sense]]:
    for kind, listing in listings.items():
        sense = Sense(kind)
        yield from ((phrase, sense) for phrase in phrases(listing))


def tokens_of(words: str, lexicon: Lexicon) -> list[Token]:
    """Punctuation that ends a clause gets a kind, and the rest of it is left out."""
    tokens: list[Token] = []
    endings = 0
    for token in lexicon.scan(respell(words, "talk")):
        endings = endings + 1 if token.is_ending else 0
        if endings > _LONGEST_ENDING or _is_spelled_by_chance(tokens[-2:], token):
            tokens.append(token._replace(kind=UNKNOWN))
        elif token.kind != UNKNOWN or token.text[0].isalnum():
            tokens.append(token)
        elif token.text in _MARKS:
            tokens.append(token._replace(kind=_MARKS[token.text]))
    return tokens


def _is_spelled_by_chance(before: list[Token], token: Token) -> bool:
    """어지러워요 is not an interjection with endings, nor 오늘 two small words."""
    if before and before[-1].kind == "no" and before[-1].text in ("무", "노", "논"):
        is_joined = before[-1].end == token.start and token.text.isalpha()
        return is_joined and token.kind not in _CLOSERS  # 무좀, 노안
    if token.is_ending:
        return len(before) == 2 and before[0].kind == "aside" and before[1].is_ending
    is_small = token.kind in ("filler", "aside") and len(token.text) == 1
    return is_small and bool(before) and (before[-1].kind, before[-1].end) == ("aside", token.start)


def split(tokens: Sequence[Token], is_cut: Callable[[Token, Token], bool | None]) -> list[Clause]:
    """`is_cut` may overrule the usual answer between two neighbours, or return None."""
    clauses: list[Clause] = []
    is_closed = True
    for at, token in enumerate(tokens):
        trails = bool(clauses) and (token.is_ending or token.kind in _MARKS.values())
        overruled = is_cut(tokens[at - 1], token) if clauses and not trails else None
        if not trails:
            if is_closed if overruled is None else overruled:
                clauses.append([])
            is_closed = False
        clauses[-1].append(token)
        # In 먹고는 and 먹어도 the particle takes the clause on.
        is_closed = token.kind in _CLOSERS or (is_closed and not token.is_ending)
    return clauses


def kinds(clause: Sequence[Token]) -> set[str]:
    return {token.kind for token in clause}


def is_korean(token: Token) -> bool:
    return not token.text.isascii()


def covers(negations: list[Token], term: Token) -> bool:
    """Korean denies what came before, and English what follows."""
    return any(
        (negation.start > term.start) == (is_korean(negation) or negation.kind == "no")
        for negation in negations
    )
