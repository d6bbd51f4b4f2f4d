"""The four sensitive fields. A no is accepted only when every word is accounted for as one."""

from collections.abc import Callable
from functools import cache

from compiler.clauses import (
    COMMA,
    NEGATIONS,
    Clause,
    is_korean,
    kinds,
    split,
    tokens_of,
    words_by_kind,
)
from compiler.knowledge import OTHER, ending_words, listing
from compiler.lexicon import UNKNOWN, Lexicon, Sense, Token
from compiler.readers.denials import Says, what_it_says
from compiler.readers.harmless import with_harmless_words
from compiler.reading import Answer, Reading, Setting
from compiler.reasons import Hold
from compiler.text import fold
from compiler.vocabulary import Cues, phrases, table

_CUES = Cues("health", "cues")
_YES_OR_NO = (Hold.PREGNANCY, Hold.EATING_DISORDER)


def denial_or_hold(field: str, reason: Hold) -> Callable[[Answer, Setting], Reading]:
    def read(answer: Answer, setting: Setting) -> Reading:
        tokens = _in_their_parts(tokens_of(answer.words, _lexicon()), _parts(field))
        with_remarks = _in_their_parts(with_harmless_words(tokens), _parts(field))
        taken = _if_denied(with_remarks, reason) if answer.statement == answer.words else None
        if taken is None:
            return _held(answer, tokens, reason)
        return Reading(False if reason in _YES_OR_NO else listing(taken))

    return read


def _in_their_parts(tokens: list[Token], parts: dict[str, str]) -> list[Token]:
    """Each word takes the part that its kind plays in this field, and keeps its kind as its id."""
    cast: list[Token] = []
    for token in tokens:
        kind = token.kind
        if kind == "form" and cast and cast[-1].kind == "supplement":
            kind = "dose"  # the tablets in "vitamin D tablets" are no medicine
        cast.append(token._replace(kind=parts.get(kind, kind), ids=token.ids or (kind,)))
    return cast


def _held(answer: Answer, tokens: list[Token], reason: Hold) -> Reading:
    said = kinds(tokens)
    if "declined" in said:
        return Reading(understood=False, hold=Hold.DECLINED)
    if "unsure" in said:
        return Reading(understood=False, hold=Hold.UNSURE)
    names = "named" in said or any(
        _CUES.medical.search(t.text[-24:]) for t in tokens if t.kind == UNKNOWN
    )
    is_question = answer.statement != answer.words
    affirms = not said.isdisjoint({"yes", "ack", "have"}) and said.isdisjoint(NEGATIONS)
    if reason in _YES_OR_NO:
        # "Not pregnant, I hope" names it too, and must not be recorded as a yes.
        clauses = split(tokens, _is_cut)
        denied = {t.ids for c in clauses if kinds(c) & NEGATIONS for t in c if t.kind == "named"}
        is_yes = (names or affirms) and any(
            _affirms(clause) and denied.isdisjoint(token.ids for token in clause)
            for clause in clauses
        )
        if is_yes and not is_question:
            return Reading(True, hold=reason)
    elif names or (affirms and not is_question):
        return Reading(listing([OTHER + fold(answer.text)]), hold=reason)
    return Reading(understood=False, hold=reason if names else Hold.UNCLEAR)


def _affirms(clause: Clause) -> bool:
    said = kinds(clause)
    return bool(said & {"named", "yes", "ack", "have"}) and not said & {*NEGATIONS, "other"}


def _if_denied(tokens: list[Token], reason: Hold) -> list[str] | None:
    """The everyday supplements, if the answer is a no to all else. None if it is anything more."""
    own = _own_clauses(split(tokens, _is_cut))
    if own is None:
        return None
    verdicts = [what_it_says(clause) for clause in own]
    words = [token for clause in own for token in clause]
    taken = [
        OTHER + token.text if token.ids == ("other",) else token.ids[0]
        for clause, says in zip(own, verdicts, strict=True)
        for token in clause
        if says is Says.SUPPLEMENTS and token.kind == "supplement"
    ]
    is_no = Says.NO in verdicts
    if Says.MORE in verdicts or (kinds(words) & {"except", "rest"} and not (taken and is_no)):
        return None
    if taken:
        return None if _trails_off(words) else taken
    if Says.DOSE in verdicts:
        return None
    return [] if is_no or (reason is Hold.PREGNANCY and _is_not_pregnant(words)) else None


def _trails_off(words: list[Token]) -> bool:
    """비타민이랑 그거 lists something that it does not name."""
    last_and = max((at for at, token in enumerate(words) if token.kind == "joins"), default=0)
    return not kinds(words[last_and:]) & {"supplement", "benign", *NEGATIONS}


def _is_not_pregnant(words: list[Token]) -> bool:
    """A plain "not pregnant" answers the question. 임신은 아니에요 hints at the other half."""
    denied = {token.ids[0] for token in words}
    return "pregnancy" in denied and ("nursing" in denied or not kinds(words) & {"ack", "contrast"})


def _is_cut(before: Token, token: Token) -> bool | None:
    if token.kind == "me" and before.kind in ("supplement", "dose") and not is_korean(token):
        return False  # "only vitamins I am taking"
    if token.kind in ("me", "other", "rest"):
        return before.kind not in ("not", "none") or token.kind != "rest"
    if token.kind in ("only", "except") or token.text in ("and", "plus", "also"):
        return not is_korean(token) or None
    if is_korean(before) and before.kind in ("only", "except"):
        return token.kind != "have" or None
    if token.kind == "topic" and before.text.endswith(("며", "면서")):
        return True  # 비타민을 섭취 중이며 처방약은 없습니다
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
        speaks_for_self |= not is_theirs and "me" in said and what_it_says(clause) is Says.NO
    said = {token.kind for clause in theirs for token in clause}
    is_shared = any(
        first.kind == "other" and second.kind == "joins" and third.kind != "other"
        for clause in theirs
        for first, second, third in zip(clause, clause[1:], clause[2:], strict=False)
    )
    ids = {token.ids[0] for clause in theirs for token in clause}
    is_shared |= "child" in ids and "nursing" in ids
    may_be_own_baby = "child" in ids and bool(said & {"have", "named"})  # 아기 가졌어요
    is_plain = len(theirs) <= 1 and said.isdisjoint((UNKNOWN, "chat")) and not may_be_own_baby
    if is_shared or said & {"reports", "unsure"} or not (is_plain or speaks_for_self):
        return None
    return own


def _runs_on(clause: Clause) -> bool:
    return clause[-1].kind not in ("stop", "but") and not kinds(clause) & NEGATIONS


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
