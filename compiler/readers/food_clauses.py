"""Works out which of the foods in an answer are to be avoided.

A food that is named stays, unless the words around it have one of a few shapes that clear it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby

from compiler.clauses import COMMA, Clause, is_korean, kinds, split, tokens_of, words_by_kind
from compiler.knowledge import DIET, DISH, FOOD, PRODUCT, ending_words, food_words, with_short_foods
from compiler.lexicon import UNKNOWN, Lexicon, Sense, Token
from compiler.text import respell
from compiler.vocabulary import Cues, phrases, table

UNLISTED = "sort_of_food"
FOODS = frozenset({FOOD, DIET, PRODUCT, DISH, UNLISTED})

_SHAPES = Cues("food_talk", "shapes")
_LINKS = frozenset({"filler", "plain", "joins", "also", "aside", "number", "such", COMMA})
_SILENT = _LINKS | {"contrast", "only", "stop", "pause", "me", "but", "now", "rest", "ack"}
_CERTIFIED = (("halal",), ("kosher",))
_NEGATIONS = frozenset({"no", "none", "not"})


@dataclass
class Said:
    kept: list[Token] = field(default_factory=list)
    cleared: list[Token] = field(default_factory=list)
    doubtful: list[Token] = field(default_factory=list)  # 땅콩 in 땅콩, 우유는 괜찮아요
    denies: bool = False  # says that there is nothing, or nothing more
    affirms: bool = False  # says that there is something, in a clause that names no food


def food_tokens(words: str) -> list[Token]:
    return with_short_foods(tokens_of(respell(words, "homonyms"), _lexicon()))


def own_clauses(tokens: list[Token]) -> list[Clause]:
    """A clause about someone else is left out only when the writer also speaks for themselves."""
    clauses = split(_with_list_commas(tokens), _is_cut)
    theirs = [_is_about_others(clause) for clause in clauses]
    own = [clause for clause, is_theirs in zip(clauses, theirs, strict=True) if not is_theirs]
    for clause in own:
        said = kinds(clause)
        if "me" in said and "also" not in said and said & {*_NEGATIONS, *FOODS, "fine"}:
            return own
    return clauses


def interpret(clauses: list[Clause]) -> Said:
    said = Said()
    last: list[Token] = []
    speaks_well = any(kinds(clause) & {"fine", "fine_with", "like", "eat"} for clause in clauses)
    for clause in clauses:
        if kinds(clause) & FOODS:
            _sort_foods(clause, said, speaks_well=speaks_well)
            said.denies |= kinds(clause) >= {"such", "eat"} and not said.kept  # 고기 다 먹어요
            last = [token for token in clause if token.kind in FOODS]
        elif "nonfood" in kinds(clause):
            last = []
        else:
            _remark(clause, last, said)
    return said


def _is_about_others(clause: Clause) -> bool:
    """In 호밀, 땅콩은 아들이 있고 the first food may be the writer's own."""
    for token in clause:
        if token.text == "," or token.kind in ("other", "child"):
            return token.text != ","
    return False


def _with_list_commas(tokens: list[Token]) -> list[Token]:
    """A comma between two foods ends no clause."""
    marked = list(tokens)
    for at in range(1, len(tokens) - 1):
        if tokens[at].kind == COMMA and {tokens[at - 1].kind, tokens[at + 1].kind} <= FOODS:
            marked[at] = tokens[at]._replace(kind="filler")
    return marked


def _is_cut(before: Token, token: Token) -> bool | None:
    if before.kind == "contrast" and token.kind in ("other", "child"):
        return None  # 땅콩은 아들이 있고
    if token.kind in ("me", "other", "child", "rest", "nonfood", "correction"):
        return (
            before.kind not in (*_NEGATIONS, "topic", "filler", "only") or is_korean(token) or None
        )
    return True if token.kind in ("only", "except") and not is_korean(token) else None


def _remark(clause: Clause, last: list[Token], said: Said) -> None:
    """A clause with no food in it speaks of the foods before it, or of all food."""
    words = kinds(clause)
    is_general = bool(words & {"rest", "such"})
    if last and ("outgrown" in words or ("now" in words and _is_denial(clause) and not is_general)):
        _move(last, said.kept, said.cleared)
    elif _is_denial(clause):
        said.denies = True
    elif words & {"bad", "exists", "yes", "not", "except", "topic"}:
        # 알레르기요? and 싫어해서 only lead up to the answer.
        is_lead_in = clause[-1].text.endswith(("서", "?")) or (
            not words & {"bad", "exists", "not", "except"} and "pause" in words
        )
        is_lead_in = is_lead_in and "yes" not in words
        said.affirms |= not is_lead_in
        if not is_general:
            _move(last, said.cleared, said.kept)  # 새우 좋아하는데 먹으면 가려워요


def _move(foods: list[Token], source: list[Token], destination: list[Token]) -> None:
    moved = set(foods).intersection(source)
    destination += [food for food in foods if food in moved]
    source[:] = [food for food in source if food not in moved]


def _is_denial(clause: Clause) -> bool:
    order = [token.kind for token in clause]
    words = set(order)
    if words & {"degree", "except"} and "such" not in words:
        return False
    if "none" in words:
        return "not" not in order[order.index("none") :] or not is_korean(clause[0])
    if "not" in words and "no" not in words:
        return order.count("not") == 1 and not words & {"eat", "fine", "like"}
    is_easy = bool(words & {"fine", "fine_with"}) or (
        "such" in words and bool(words & {"eat", "like"})
    )
    return "no" in words or (is_easy and "bad" not in words)


def _sort_foods(clause: Clause, said: Said, *, speaks_well: bool) -> None:
    gaps, runs = _runs(clause)
    for at, run in enumerate(runs):
        before, after, following = gaps[at], gaps[at + 1], gaps[at + 2 : at + 3]
        foods = [token for token in run if token.kind in FOODS]
        shape = _shape([*before, *after]).split()
        if len(run) == 2 and run[0].ids in _CERTIFIED and not {"not", "none", "bad"} & {*shape}:
            foods = foods[:1]  # halal chicken
        is_diet = foods[-1].kind == DIET
        # After "fish is fine", "not shrimp" means that shrimp is not. And a diet is what one eats.
        if (shape == ["isnt"] and speaks_well and not is_diet) or (
            is_diet and "eat" in shape and "fine" not in shape
        ):
            said.kept += foods
        elif _is_cleared_after(after, following):
            is_all = "such" in kinds(after) and "contrast" not in kinds(after)
            is_all = is_all or any(food.kind == DIET for food in said.kept)
            near = set(foods) if is_all else _joined(run[::-1])
            is_governed = bool(kinds(before) & {"topic", "bad", "except"})
            (said.kept if is_governed else said.doubtful).extend(f for f in foods if f not in near)
            said.cleared += [food for food in foods if food in near]
        elif _is_cleared_before(before, after):
            near = _joined(run)
            said.kept += [food for food in foods if food not in near]
            said.cleared += [food for food in foods if food in near]
        else:
            said.kept += foods


def _runs(clause: Clause) -> tuple[list[Clause], list[Clause]]:
    """Lists of foods, and the words before, between and after them."""
    gaps: list[Clause] = [[]]
    runs: list[Clause] = []
    for is_food, group in groupby(clause, lambda token: token.kind in FOODS):
        tokens = list(group)
        if not is_food:
            gaps[-1] += tokens
        elif runs and kinds(gaps[-1]) <= _LINKS:
            runs[-1] += [*gaps[-1], *tokens]
            gaps[-1] = []
        else:
            runs.append(tokens)
            gaps.append([])
    return gaps, runs


def _joined(run: Clause) -> set[Token]:
    """The first food, and those that an "and" ties to it. A comma or a space ties nothing."""
    near, is_tied = set[Token](), True
    for token in run:
        if token.kind in FOODS:
            if not is_tied:
                break
            near.add(token)
        is_tied = token.kind in ("joins", "also") or (is_tied and token.kind not in FOODS)
    return near


def _shape(gap: Clause) -> str:
    return "".join(f"{kind} " for kind in _telling(gap))


def _telling(gap: Clause) -> Iterator[str]:
    """아니 and "not" say that it is not the food. 안, 못 and "can't" more often refuse it."""
    for token in gap:
        if token.kind == "not" and (token.text == "not" or token.text[0] == "아"):
            yield "isnt"
        elif token.kind not in _SILENT:
            yield "doesnt" if token.text == "않" else token.kind


def _is_cleared_after(after: Clause, following: list[Clause]) -> bool:
    """`following` holds the words after the next food, if there is one."""
    is_last = not following
    shape = _shape(after)
    if not any(map(is_korean, after)):
        return bool(_SHAPES.cleared_after_english.fullmatch(shape)) and (
            is_last or "is " in shape or "fine" in shape
        )
    if after[0].kind == "only":
        return False  # 새우만 아니면, 새우만 없으면
    if shape == "except ":
        is_added = is_last or "also" in kinds(following[0])
        return after[-1].text in ("말고", "말구") and not is_added  # 우유 말고 계란
    is_set_apart = after[0].kind in ("contrast", "also") or "such" in kinds(after)
    if is_set_apart and _SHAPES.cleared_after_contrast.fullmatch(shape):
        return True
    return bool(_SHAPES.cleared_after_korean.fullmatch(shape))


def _is_cleared_before(before: Clause, after: Clause) -> bool:
    if any(map(is_korean, before)) or "only" in kinds(before):
        return False
    if _SHAPES.cleared_around_english.fullmatch(f"{_shape(before)}| {_shape(after)}"):
        return True
    is_cleared = _SHAPES.cleared_before_english.fullmatch(_shape(before))
    return bool(is_cleared and _SHAPES.harmless_after_english.fullmatch(_shape(after)))


@cache
def _lexicon() -> Lexicon:
    lookalikes = [
        (word, Sense(UNKNOWN))
        for word in phrases(table("dishes")["lookalikes"])
        if not word.isascii()
    ]
    talk = [*words_by_kind(table("talk")), *words_by_kind(table("food_talk")["words"])]
    return Lexicon([*lookalikes, *talk, *food_words()], ending_words())
