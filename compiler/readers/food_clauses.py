"""Works out which of the foods in an answer are to be avoided.

A food that is named stays, unless the words around it have one of a few shapes that clear it.
"""

from dataclasses import dataclass, field
from functools import cache
from itertools import groupby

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
from compiler.knowledge import DIET, DISH, FOOD, PRODUCT, ending_words, food_words, with_short_foods
from compiler.lexicon import UNKNOWN, Lexicon, Sense, Token
from compiler.readers.clearing import (
    LINKS,
    is_cleared_after,
    is_cleared_before,
    is_set_apart,
    shape_of,
)
from compiler.spelling import respell
from compiler.vocabulary import phrases, table

UNLISTED = "sort_of_food"
FOODS = frozenset({FOOD, DIET, PRODUCT, DISH, UNLISTED})

_SHARING = frozenset({"me", "like", "too", "both", "처럼", "둘 다"})
_CERTIFIED = (("halal",), ("kosher",))


@dataclass
class Said:
    kept: list[Token] = field(default_factory=list)
    cleared: list[Token] = field(default_factory=list)
    doubtful: list[Token] = field(default_factory=list)  # 땅콩 in 땅콩, 우유는 괜찮아요
    denies: bool = False  # says that there is nothing, or nothing more
    affirms: bool = False  # says that there is something, in a clause that names no food
    has_more: bool = False  # says that there are others


def food_tokens(words: str) -> list[Token]:
    words = respell(respell(words, "food_answers"), "homonyms")
    return with_short_foods(tokens_of(words, _lexicon()))


def own_clauses(tokens: list[Token]) -> list[Clause]:
    """A clause about someone else is left out only when the writer also speaks for themselves."""
    clauses = split(_with_list_commas(tokens), _is_cut)
    theirs = [_is_about_others(clause) for clause in clauses]
    own = [clause for clause, is_theirs in zip(clauses, theirs, strict=True) if not is_theirs]
    for clause in own:
        said = kinds(clause)
        if "me" in said and "also" not in said and said & {*NEGATIONS, *FOODS, "fine"}:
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
    """Not 호밀, 땅콩은 아들이 있고 or "shrimp, like my dad", where a food may be the writer's."""
    if kinds(clause).isdisjoint(("other", "child")):
        return False
    person = next(at for at, token in enumerate(clause) if token.kind in ("other", "child"))
    is_shared = any(token.text in _SHARING for token in clause)
    return not is_shared and not any(t.text == "," or t.kind == "me" for t in clause[:person])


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
            before.kind not in (*NEGATIONS, "topic", "filler", "only") or is_korean(token) or None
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
        only_names_it = "pause" in words and not words & {"bad", "exists", "not", "except"}
        is_lead_in = only_names_it or clause[-1].text.endswith(("서", "?"))
        said.affirms |= "yes" in words or not is_lead_in
        said.has_more |= {"rest", "exists"} <= words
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
        shape = shape_of([*before, *after]).split()
        if len(run) == 2 and run[0].ids in _CERTIFIED and not {"not", "none", "bad"} & {*shape}:
            foods = foods[:1]  # halal chicken
        if _only_looks_cleared(foods[-1], shape, speaks_well=speaks_well):
            said.kept += foods
        elif is_cleared_after(after, following):
            is_all = "such" in kinds(after) and "contrast" not in kinds(after)
            is_all = is_all or any(food.kind == DIET for food in said.kept)
            near = set(foods) if is_all else _joined(run[::-1])
            is_governed = bool(kinds(before) & {"topic", "bad", "except"})
            (said.kept if is_governed else said.doubtful).extend(f for f in foods if f not in near)
            said.cleared += [food for food in foods if food in near]
        elif is_cleared_before(before, after):
            near = _joined(run)
            said.kept += [food for food in foods if food not in near]
            said.cleared += [food for food in foods if food in near]
        elif is_set_apart(after, is_last=not following):
            near = _joined(run[::-1])
            said.kept += [food for food in foods if food not in near]
            said.doubtful += [food for food in foods if food in near]
        else:
            said.kept += foods


def _only_looks_cleared(food: Token, shape: list[str], *, speaks_well: bool) -> bool:
    if food.kind == DIET:
        return "eat" in shape and "fine" not in shape  # "I eat halal"
    return shape == ["isnt"] and speaks_well  # "fish is fine, but not shrimp"


def _runs(clause: Clause) -> tuple[list[Clause], list[Clause]]:
    """Lists of foods, and the words before, between and after them."""
    gaps: list[Clause] = [[]]
    runs: list[Clause] = []
    for is_food, group in groupby(clause, lambda token: token.kind in FOODS):
        tokens = list(group)
        if not is_food:
            gaps[-1] += tokens
        elif runs and kinds(gaps[-1]) <= LINKS:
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


@cache
def _lexicon() -> Lexicon:
    # 밀도 is density in a draft, but "wheat too" in an answer about food.
    listed = phrases(table("dishes")["lookalikes"])
    lookalikes = [
        (word, Sense(UNKNOWN)) for word in listed if not word.isascii() and word[-1] not in "도에는"
    ]
    talk = [*words_by_kind(table("talk")), *words_by_kind(table("food_talk")["words"])]
    return Lexicon([*lookalikes, *talk, *food_words()], ending_words())
