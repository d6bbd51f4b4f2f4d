"""The few shapes of the words around a food that say it is no problem."""

from collections.abc import Iterator

from compiler.clauses import COMMA, Clause, is_korean, kinds
from compiler.lexicon import UNKNOWN
from compiler.vocabulary import Cues

_SHAPES = Cues("food_talk", "shapes")
LINKS = frozenset({"filler", "plain", "joins", "also", "aside", "number", "such", COMMA})
_SILENT = LINKS | {"contrast", "only", "stop", "pause", "me", "but", "now", "rest", "ack"}


def shape_of(gap: Clause) -> str:
    return "".join(f"{kind} " for kind in _telling(gap))


def _telling(gap: Clause) -> Iterator[str]:
    """아니 and "not" say that it is not the food. 안, 못 and "can't" more often refuse it."""
    for token in gap:
        if token.kind == "not" and (token.text == "not" or token.text[0] == "아"):
            yield "isnt"
        elif token.kind not in _SILENT:
            yield "doesnt" if token.text == "않" else token.kind


def is_cleared_after(after: Clause, following: list[Clause]) -> bool:
    """`following` holds the words after the next food, if there is one."""
    is_last = not following
    shape = shape_of(after)
    if not any(map(is_korean, after)):
        return bool(_SHAPES.cleared_after_english.fullmatch(shape)) and (
            is_last or "is " in shape or "fine" in shape
        )
    if after[0].kind == "only":
        return False  # 새우만 아니면, 새우만 없으면
    if shape == "except ":
        is_added = is_last or "also" in kinds(following[0])
        return after[-1].text in ("말고", "말구") and not is_added  # 우유 말고 계란
    is_marked = after[0].kind in ("contrast", "also") or "such" in kinds(after)
    is_marked = is_marked or (shape == "eat " and after[-1].kind == "stop")  # 고기 먹어요
    if is_marked and _SHAPES.cleared_after_contrast.fullmatch(shape):
        return True
    return bool(_SHAPES.cleared_after_korean.fullmatch(shape))


def is_set_apart(after: Clause, *, is_last: bool) -> bool:
    """Something is said of this food alone, and it is not known to be good or bad."""
    said = kinds(after)
    if is_last and shape_of(after) == "none " and not any(map(is_korean, after)):
        return True  # "fish no" refuses the fish, or the allergy
    is_topic = any(token.kind in ("contrast", "is") for token in after[:2])
    is_unread = bool(said & {UNKNOWN, "fine", "like"}) or (
        "eat" in said and "condition" not in said
    )
    is_unread |= any(token.kind == "filler" and is_korean(token) for token in after)
    return is_topic and is_unread and said.isdisjoint(("bad", "not", "exists", "topic", "only"))


def is_cleared_before(before: Clause, after: Clause) -> bool:
    if any(map(is_korean, before)) or "only" in kinds(before):
        return False
    if _SHAPES.cleared_around_english.fullmatch(f"{shape_of(before)}| {shape_of(after)}"):
        return True
    is_cleared = _SHAPES.cleared_before_english.fullmatch(shape_of(before))
    return bool(is_cleared and _SHAPES.harmless_after_english.fullmatch(shape_of(after)))
