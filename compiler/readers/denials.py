"""What one clause of an answer about health says."""

from enum import Enum, auto
from itertools import pairwise

from compiler.clauses import NEGATIONS, QUESTION_MARK, Clause, covers, is_korean, kinds
from compiler.lexicon import UNKNOWN, Token
from compiler.readers.remarks import denies_chat, is_more_than_a_remark

_TERMS = frozenset({"named", "topic"})
_DOING = frozenset("하해했되돼됐")  # these take many endings
_NEVER_IN_A_NO = frozenset({UNKNOWN, "unsure", "declined", "yes"})


class Says(Enum):
    NO = auto()
    NO_TO_SOME = auto()  # 당뇨는 없어요 leaves everything else open
    SUPPLEMENTS = auto()
    DOSE = auto()  # how much or when, which must be said of a supplement
    NOTHING = auto()
    MORE = auto()


def what_it_says(clause: Clause) -> Says:
    said = kinds(clause)
    if said & _NEVER_IN_A_NO:
        return Says.MORE
    if is_more_than_a_remark(clause):
        return Says.MORE
    if "vice" in said or denies_chat(clause):
        return Says.NOTHING
    if said & NEGATIONS:
        return _negated(clause, said)
    if said & _TERMS:
        is_echo = clause[-1].kind == QUESTION_MARK and "have" not in said
        return Says.NOTHING if is_echo else Says.MORE
    if "vague" in said or _is_spelled_by_chance(clause):
        return Says.MORE
    if "supplement" in said:
        return Says.SUPPLEMENTS
    if "well" in said:
        return Says.NO
    if "dose" in said:
        return Says.DOSE
    return Says.MORE if "have" in said and "benign" not in said else Says.NOTHING


def _is_spelled_by_chance(clause: Clause) -> bool:
    """중이염 and 요요 fall apart into small words that say nothing."""
    if all(_is_small(token) for token in clause if not token.is_ending and token.text[0].isalpha()):
        return sum(token.text.isalpha() and is_korean(token) for token in clause) > 1
    pieces, last_end = 0, -1
    for token in clause:
        pieces = pieces if token.start == last_end else 0
        goes_on = token.is_ending and pieces
        pieces = pieces + 1 if goes_on or (_is_small(token) and token.text not in _DOING) else 0
        last_end = token.end
        if pieces > 2:
            return True
    return False


def _is_small(token: Token) -> bool:
    return token.kind == "filler" and len(token.text) == 1


def _negated(clause: Clause, said: set[str]) -> Says:
    negations = [token for token in clause if token.kind in NEGATIONS]
    terms = [token for token in clause if token.kind in _TERMS]
    is_counted = "number" in said and "have" in said  # 안 먹은 지 3일
    if "degree" in said or ("dose" in said and "supplement" not in said):
        return Says.MORE
    if (said & {"well", "benign", "dose"} and not _is_beside(clause)) or is_counted:
        return Says.MORE
    if _is_double(clause) or not all(covers(negations, term) for term in terms):
        return Says.MORE
    named = [term for term in terms if term.kind == "named"]
    if not named or ("such" in said and is_korean(named[0])):
        return Says.NO
    if any(_may_stand_alone(clause, first, second) for first, second in pairwise(terms)):
        return Says.MORE
    if (len(terms) > 1 and (len(named) > 1 or "joins" in said)) or "such" in said:
        return Says.NO
    # Without its comma, "no, breastfeeding" looks like a denial.
    return Says.MORE if negations[-1].text == "no" and len(terms) == 1 else Says.NO_TO_SOME


def _is_beside(clause: Clause) -> bool:
    """Whether the negation leaves the good news alone: "no I am fine", 병 없이 건강해요."""
    last = max(at for at, token in enumerate(clause) if token.kind in NEGATIONS)
    first = min(at for at, token in enumerate(clause) if token.kind in ("well", "benign", "dose"))
    between = kinds(clause[last + 1 : first])
    if last < first:
        return clause[last].kind != "not" and (
            is_korean(clause[last]) or bool(between - {"filler"})
        )
    return clause[last].kind == "none" and "topic" in kinds(clause[first:last])


def _is_double(clause: Clause) -> bool:
    """없진 않아요 and "I can't say no". In "not pregnant not nursing" each has its own term."""
    last: Token | None = None
    for token in clause:
        if token.kind in NEGATIONS:
            is_second = last and token.kind != "no" and is_korean(token) == is_korean(last)
            if last and is_second and (is_korean(token) or last.kind == "not"):
                return True
            last = token
        elif token.kind in (*_TERMS, "supplement", "joins") and last and last.text != "안":
            last = None
    return False


def _may_stand_alone(clause: Clause, first: Token, second: Token) -> bool:
    """In 우울증, 당뇨는 없어요 and "not pregnant breastfeeding" one term may be a yes."""
    between = kinds([token for token in clause if first.end <= token.start < second.start])
    if between & {"joins", "also", *NEGATIONS}:
        return False
    if not is_korean(second):
        return second.kind == "named"
    is_set_apart = any(token.kind == "contrast" and token.start == second.end for token in clause)
    return first.kind == "named" and (is_set_apart or "contrast" in between)
