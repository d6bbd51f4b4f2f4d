"""When harmless words beside a no are only a remark, and when they take something back."""

from compiler.clauses import NEGATIONS, Clause, covers, is_korean, kinds

_EVERYDAY = frozenset({"chat", "good", "fit"})
_GOOD_NEWS = frozenset({"well", "benign"})
_TELLING = frozenset({"named", "topic", "degree"})


def is_more_than_a_remark(clause: Clause) -> bool:
    said = kinds(clause)
    negations = sum(token.kind in NEGATIONS for token in clause)
    if "vice" in said:
        return negations != 1 or bool(said & _TELLING)
    if denies_chat(clause):  # "no meds at work", 회사를 못 다녀요
        return bool(said & {*_TELLING, *_GOOD_NEWS, "not", "have"})
    if negations or "supplement" in said:
        return False
    words = {token.ids[0] for token in clause}
    if said & _GOOD_NEWS and _is_qualified(clause, words):
        return True
    return bool(words & _EVERYDAY) and not _is_a_statement(clause, said, words)


def denies_chat(clause: Clause) -> bool:
    reaching = [token for token in clause if token.kind in ("none", "not")]
    return any(covers(reaching, token) for token in clause if token.kind == "chat")


def _is_qualified(clause: Clause, words: set[str]) -> bool:
    """예전엔 건강했어요, 기운이 좀."""
    is_over = "past" in words and not any(token.text in ("부터", "도") for token in clause)
    return is_over or (clause[-1].kind == "degree" and is_korean(clause[-1]))


def _is_a_statement(clause: Clause, said: set[str], words: set[str]) -> bool:
    """A bare noun after a no may be the very thing that is disclosed: "no, just tennis"."""
    if any(map(is_korean, clause)):
        is_had = "have" in said and not said & _GOOD_NEWS
        return bool(said & {"stop", "pause", "well"}) and not is_had
    if words & {"chat", "fit"} or "chat" in said:
        return bool(said & {"me", "well"}) and ("have" not in said or "chat" not in said)
    return True
