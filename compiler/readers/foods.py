"""Allergies, intolerances, exclusions and dislikes."""

from collections.abc import Callable, Iterator

from compiler.clauses import QUESTION_MARK, Clause, kinds, split
from compiler.knowledge import (
    DIET,
    DISH,
    OTHER,
    PRODUCT,
    all_covered,
    covered,
    declared_as,
    listing,
)
from compiler.lexicon import UNKNOWN, Token
from compiler.readers.food_clauses import FOODS, UNLISTED, Said, food_tokens, interpret, own_clauses
from compiler.readers.harmless import with_harmless_words
from compiler.readers.remarks import denies_chat
from compiler.readers.unlisted import with_unlisted_foods
from compiler.reading import Answer, Reading, Setting, Unclear
from compiler.reasons import Ask, Review
from compiler.restrictions import named_foods
from compiler.stance import Place
from compiler.text import fold, is_too_long
from compiler.vocabulary import Cues

ALLERGIES, INTOLERANCES, DISLIKES = "allergies", "intolerances", "disliked_foods"
_CUES = Cues("food_talk", "doubts")
_USUAL_CAUSE = {"milk": "lactose", "coffee": "caffeine"}  # of an intolerance


def food_list(field: str) -> Callable[[Answer, Setting], Reading]:
    def read(answer: Answer, setting: Setting) -> Reading:
        clauses = _clauses(answer)
        words = {token.kind for clause in clauses for token in clause}
        said = interpret(clauses)
        is_doubtful = _settle_doubts(said, words)
        if not said.kept:
            if QUESTION_MARK in words and _asks_whether(clauses):
                raise Unclear(Ask.UNREADABLE)
            return _nothing_kept(field, said, words)
        items = list(_items(field, said))
        is_doubtful |= field == ALLERGIES and _denies_every_allergy(clauses[-1])
        is_doubtful |= _goes_against_a_no(clauses[0], said, words)
        is_doubtful |= _may_not_be_theirs(answer.words, said)
        ask = Ask.UNSURE_ITEMS if is_doubtful or "unsure" in words else None
        return Reading(listing(items), ask=ask, reviews=tuple(_reviews(field, items, words)))

    return read


def read_long_list(field: str, text: str) -> Reading:
    """Too long to interpret: every food that it names is kept, and the coach reads the rest."""
    foods = list({food.text: food for food in named_foods(text)}.values())
    items = list(_items(field, Said(kept=foods))) or [OTHER + fold(text)]
    return Reading(listing(items), reviews=(Review.UNREAD_WORDS,))


def certain_words(text: str) -> list[str]:
    """The foods that an unclear answer named for certain. A reply to it does not remove them."""
    if is_too_long(text):
        return [text]  # nobody knows which of its words are foods
    clauses = [clause for clause in _clauses(Answer(text)) if "unsure" not in kinds(clause)]
    return [food.text for food in interpret(clauses).kept]


def _clauses(answer: Answer) -> list[Clause]:
    tokens = food_tokens(answer.words)
    # "새우도 포함되나요?" names a food. In any other question an unknown word is no food.
    if answer.statement != answer.words and not kinds(tokens) & FOODS:
        tokens = food_tokens(answer.statement)
    if kinds(tokens).isdisjoint(FOODS):  # beside a food, any word may say something of it
        tokens = _with_remarks(tokens)
    return own_clauses(with_unlisted_foods(tokens))


def _with_remarks(tokens: list[Token]) -> list[Token]:
    """Not if they narrow a no, as "nothing at home" does."""
    read = with_harmless_words(tokens)
    is_narrowed = any(map(denies_chat, split(read, lambda *_: None)))
    return tokens if is_narrowed or kinds(read) & {"only", "except", "vice"} else read


def _denies_every_allergy(clause: Clause) -> bool:
    """새우는 싫지만 알레르기는 없어요 names a food, and then takes it back."""
    words = kinds(clause)
    return (
        {"topic", "none", "contrast"} <= words
        and not words & {*FOODS, "rest", "except", "nonfood", "bad", "degree"}
        and clause[0].text == "알레르기"
    )


def _asks_whether(clauses: list[Clause]) -> bool:
    """그것도 알레르기 아니에요? denies nothing."""
    said = [kinds(clause) for clause in clauses if "not" in kinds(clause)]
    is_asked = bool(said) and all({QUESTION_MARK, "topic"} <= clause for clause in said)
    return is_asked and not any(kinds(clause) & {"no", "none"} for clause in clauses)


def _goes_against_a_no(first: Clause, said: Said, words: set[str]) -> bool:
    """Beside a plain no, an unknown word may be no food, or may speak well of one."""
    if not said.denies or words & {"rest", "except", "only"}:
        return False
    is_unexplained = UNKNOWN in words and not words & {"bad", "not", "exists", "but"}
    opens_with_no = not kinds(first) & FOODS
    return all(food.kind == UNLISTED for food in said.kept) or (is_unexplained and opens_with_no)


def _may_not_be_theirs(words: str, said: Said) -> bool:
    """All that is kept is someone else's, or is a diet of the past, a wish or one with a hole."""
    found = {(words.find(food.text), len(food.text)) for food in said.kept}
    places = [Place.of(words, at, at + length) for at, length in found if at >= 0]
    if places and all(place.is_theirs for place in places) and not _CUES.shared.search(words):
        return True
    diets = [id for food in said.kept if food.kind == DIET for id in food.ids]
    eaten = [id for food in said.cleared for id in food.ids]
    if not all_covered(diets).isdisjoint(eaten):
        return True
    return bool(diets) and len(said.kept) <= 2 and bool(_CUES.not_yet_or_no_more.search(words))


def _settle_doubts(said: Said, words: set[str]) -> bool:
    """True if a doubt remains. The food then stays until the customer has answered."""
    certain = {id for food in said.kept for id in food.ids}
    is_open = any(not food.ids or not certain.issuperset(food.ids) for food in said.doubtful)
    remains = is_open and bool(said.kept or said.denies)
    said.kept += said.doubtful
    return remains or said.has_more or ("correction" in words and len(said.kept) > 1)


def _nothing_kept(field: str, said: Said, words: set[str]) -> Reading:
    if words & {"unsure", "outgrown"} or (said.cleared and not said.denies):
        raise Unclear(Ask.UNSURE_ITEMS)
    if said.affirms or (not said.denies and words & {"ack", "nonfood"}):
        raise Unclear(Ask.NEEDS_ITEMS)
    if not said.denies or "declined" in words:
        raise Unclear(Ask.UNREADABLE)
    is_plain_no = field != ALLERGIES and words & {"no", "none", "fine", "such", "bad", "topic"}
    if UNKNOWN in words and not is_plain_no:
        raise Unclear(Ask.UNSURE_ITEMS)
    return Reading(listing([]))


def _items(field: str, said: Said) -> Iterator[str]:
    cleared = {id for food in said.cleared for id in food.ids}
    for food in sorted(said.kept, key=lambda token: token.start):
        for id in _ids(field, food):
            yield id
            wider = declared_as(id) if field == ALLERGIES else None
            wider = _USUAL_CAUSE.get(id) if field == INTOLERANCES else wider
            if wider and wider not in cleared:
                yield wider


def _ids(field: str, food: Token) -> tuple[str, ...]:
    if food.kind == DISH and "alcohol" in food.ids and field not in (ALLERGIES, DISLIKES):
        return ("alcohol",)
    # Which part of a dish does the harm is not for us to guess, and to dislike cheese is not to
    # dislike milk.
    is_made_of = food.kind == PRODUCT and covered("meat").isdisjoint(food.ids)
    if food.kind in (DISH, UNLISTED) or (is_made_of and field == DISLIKES):
        return (OTHER + food.text,)
    return food.ids


def _reviews(field: str, items: list[str], words: set[str]) -> Iterator[Review]:
    if field != DISLIKES and any(item.startswith(OTHER) for item in items):
        yield Review.UNKNOWN_FOOD
    if field == ALLERGIES and UNKNOWN in words:
        yield Review.UNREAD_WORDS
