"""The four sensitive fields. A no is accepted only when every word is accounted for as one."""

from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from itertools import pairwise

from compiler.clauses import (
    COMMA,
    QUESTION_MARK,
    Clause,
    is_korean,
    kinds,
    split,
    tokens_of,
    words_by_kind,
)
from compiler.knowledge import OTHER, ending_words, listing
from compiler.lexicon import UNKNOWN, Lexicon, Sense, Token
from compiler.reading import Answer, Reading, Setting
from compiler.reasons import Hold
from compiler.text import fold
from compiler.vocabulary import Cues, phrases, table

_CUES = Cues("health", "cues")
_YES_OR_NO = (Hold.PREGNANCY, Hold.EATING_DISORDER)
_NEGATIONS = frozenset({"no", "none", "not"})
_TERMS = frozenset({"named", "topic"})
_NEVER_IN_A_NO = frozenset({UNKNOWN, "unsure", "declined", "yes"})


class _Says(Enum):
    NO = auto()
    NO_TO_SOME = auto()  # 당뇨는 없어요 leaves everything else open
    SUPPLEMENTS = auto()
    DOSE = auto()  # how much or when, which must be said of a supplement
    NOTHING = auto()
    MORE = auto()


def denial_or_hold(field: str, reason: Hold) -> Callable[[Answer, Setting], Reading]:
    def read(answer: Answer, setting: Setting) -> Reading:
        parts = _parts(field)
        tokens = [
            token._replace(kind=parts.get(token.kind, token.kind), ids=token.ids or (token.kind,))
            for token in tokens_of(answer.words, _lexicon())
        ]
        taken = _if_denied(tokens, reason) if answer.statement == answer.words else None
        if taken is None:
            return _held(answer, tokens, reason)
        return Reading(False if reason in _YES_OR_NO else listing(taken))

    return read


def _held(answer: Answer, tokens: list[Token], reason: Hold) -> Reading:
    said = kinds(tokens)
    if "declined" in said:
        return Reading(understood=False, hold=Hold.DECLINED)
    if "unsure" in said:
        return Reading(understood=False, hold=Hold.UNSURE)
    names = "named" in said or any(
        _CUES.medical.search(t.text) for t in tokens if t.kind == UNKNOWN
    )
    is_question = answer.statement != answer.words
    affirms = not said.isdisjoint({"yes", "ack", "have"}) and said.isdisjoint(_NEGATIONS)
    if reason in _YES_OR_NO:
        # "Not pregnant, I hope" names it too, and must not be recorded as a yes.
        is_yes = (names or affirms) and any(_affirms(clause) for clause in split(tokens, _is_cut))
        if is_yes and not is_question:
            return Reading(True, hold=reason)
    elif names or (affirms and not is_question):
        return Reading(listing([OTHER + fold(answer.text)]), hold=reason)
    return Reading(understood=False, hold=reason if names else Hold.UNCLEAR)


def _affirms(clause: Clause) -> bool:
    said = kinds(clause)
    return bool(said & {"named", "yes", "ack", "have"}) and not said & {*_NEGATIONS, "other"}


def _if_denied(tokens: list[Token], reason: Hold) -> list[str] | None:
    """The everyday supplements, if the answer is a no to all else. None if it is anything more."""
    own = _own_clauses(split(tokens, _is_cut))
    if own is None:
        return None
    verdicts = [_says(clause) for clause in own]
    words = [token for clause in own for token in clause]
    taken = [
        OTHER + token.text if token.ids == ("other",) else token.ids[0]
        for clause, says in zip(own, verdicts, strict=True)
        for token in clause
        if says is _Says.SUPPLEMENTS and token.kind == "supplement"
    ]
    is_no = _Says.NO in verdicts
    if _Says.MORE in verdicts or (kinds(words) & {"except", "rest"} and not (taken and is_no)):
        return None
    if taken:
        return None if _trails_off(words) else taken
    if _Says.DOSE in verdicts:
        return None
    return [] if is_no or (reason is Hold.PREGNANCY and _is_not_pregnant(words)) else None


def _trails_off(words: list[Token]) -> bool:
    """비타민이랑 그거 lists something that it does not name."""
    last_and = max((at for at, token in enumerate(words) if token.kind == "joins"), default=0)
    return not kinds(words[last_and:]) & {"supplement", "benign", *_NEGATIONS}


def _is_not_pregnant(words: list[Token]) -> bool:
    """A plain "not pregnant" answers the question. 임신은 아니에요 hints at the other half."""
    denied = {token.ids[0] for token in words}
    return "pregnancy" in denied and ("nursing" in denied or not kinds(words) & {"ack", "contrast"})


def _is_cut(before: Token, token: Token) -> bool | None:
    if token.kind in ("me", "other", "rest"):
        return before.kind not in ("not", "none") or token.kind != "rest"
    if token.kind in ("only", "except") or token.text in ("and", "plus", "also"):
        return not is_korean(token) or None
    if is_korean(before) and before.kind in ("only", "except"):
        return token.kind != "have" or None
    if before.kind == COMMA and token.kind == "named" and is_korean(token):
        return False  # 임신, 수유 둘 다 아니에요
    return None


def _own_clauses(clauses: list[Clause]) -> list[Clause] | None:
    """Without what is said of other people. None unless that is safely apart from the writer."""
    own: list[Clause] = []
    theirs: list[Clause] = []
    is_theirs = speaks_for_self = False
    for clause in clauses:
        said = kinds(clause)
        is_theirs = "other" in said or (is_theirs and "me" not in said and _runs_on(theirs[-1]))
        (theirs if is_theirs else own).append(clause)
        speaks_for_self |= not is_theirs and "me" in said and _says(clause) is _Says.NO
    said = {token.kind for clause in theirs for token in clause}
    is_shared = any(
        first.kind == "other" and second.kind == "joins" and third.kind != "other"
        for clause in theirs
        for first, second, third in zip(clause, clause[1:], clause[2:], strict=False)
    )
    is_plain = len(theirs) <= 1 and UNKNOWN not in said
    if is_shared or said & {"reports", "unsure"} or not (is_plain or speaks_for_self):
        return None
    return own


def _runs_on(clause: Clause) -> bool:
    return clause[-1].kind not in ("stop", "but") and not kinds(clause) & _NEGATIONS


def _says(clause: Clause) -> _Says:
    said = kinds(clause)
    if said & _NEVER_IN_A_NO:
        return _Says.MORE
    if said & _NEGATIONS:
        return _negated(clause, said)
    if said & _TERMS:
        is_echo = clause[-1].kind == QUESTION_MARK and "have" not in said
        return _Says.NOTHING if is_echo else _Says.MORE
    if "vague" in said or _is_spelled_by_chance(clause):
        return _Says.MORE
    if "supplement" in said:
        return _Says.SUPPLEMENTS
    if "well" in said:
        return _Says.NO
    if "dose" in said:
        return _Says.DOSE
    return _Says.MORE if "have" in said and "benign" not in said else _Says.NOTHING


def _is_spelled_by_chance(clause: Clause) -> bool:
    """중이염 and 요요 fall apart into small words that say nothing."""
    words = [token for token in clause if not token.is_ending and token.text[0].isalpha()]
    is_small = all(token.kind == "filler" and len(token.text) == 1 for token in words)
    return is_small and sum(token.text.isalpha() and is_korean(token) for token in clause) > 1


def _negated(clause: Clause, said: set[str]) -> _Says:
    negations = [token for token in clause if token.kind in _NEGATIONS]
    terms = [token for token in clause if token.kind in _TERMS]
    is_counted = "number" in said and "have" in said  # 안 먹은 지 3일
    if "degree" in said:
        return _Says.MORE
    if (said & {"well", "benign", "dose"} and not _is_beside(clause)) or is_counted:
        return _Says.MORE
    if _is_double(clause) or not all(_covers(negations, term) for term in terms):
        return _Says.MORE
    named = [term for term in terms if term.kind == "named"]
    if not named or ("such" in said and is_korean(named[0])):
        return _Says.NO
    if any(_may_stand_alone(clause, first, second) for first, second in pairwise(terms)):
        return _Says.MORE
    if (len(terms) > 1 and (len(named) > 1 or "joins" in said)) or "such" in said:
        return _Says.NO
    # Without its comma, "no, breastfeeding" looks like a denial.
    return _Says.MORE if negations[-1].text == "no" and len(terms) == 1 else _Says.NO_TO_SOME


def _is_beside(clause: Clause) -> bool:
    """Whether the negation leaves the good news alone: "no I am fine", 병 없이 건강해요."""
    last = max(at for at, token in enumerate(clause) if token.kind in _NEGATIONS)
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
        if token.kind in _NEGATIONS:
            if last and token.kind != "no" and (is_korean(token) or last.kind == "not"):
                return True
            last = token
        elif token.kind in (*_TERMS, "supplement", "joins") and last and last.text != "안":
            last = None
    return False


def _covers(negations: list[Token], term: Token) -> bool:
    """Korean denies what came before, and English what follows."""
    return any(
        (negation.start > term.start) == (is_korean(negation) or negation.kind == "no")
        for negation in negations
    )


def _may_stand_alone(clause: Clause, first: Token, second: Token) -> bool:
    """In 우울증, 당뇨는 없어요 and "not pregnant breastfeeding" one term may be a yes."""
    between = kinds([token for token in clause if first.end <= token.start < second.start])
    if between & {"joins", "also", *_NEGATIONS}:
        return False
    if not is_korean(second):
        return second.kind == "named"
    is_set_apart = any(token.kind == "contrast" and token.start == second.end for token in clause)
    return first.kind == "named" and (is_set_apart or "contrast" in between)


@cache
def _parts(field: str) -> dict[str, str]:
    parts = table("health")["parts"]
    return {**parts["all"], **parts[field]}


@cache
def _lexicon() -> Lexicon:
    health = table("health")
    supplements = [
        (phrase, Sense("supplement", (id,)))
        for id, words in health["supplements"].items()
        for phrase in phrases(words)
    ]
    words = [*words_by_kind(table("talk")), *words_by_kind(health["words"]), *supplements]
    telling = {kind: health["words"][kind] for kind in ("hedge", "reports", "degree")}
    endings = [entry for entry in words_by_kind(telling) if not entry[0].isascii()]
    return Lexicon(words, [*ending_words(), *endings])
