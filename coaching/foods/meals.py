"""Reads a meal from a customer's words. What is unclear is asked about or kept, never guessed."""

import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Self

from coaching.foods.amounts import Amount
from coaching.foods.food import Food, data
from coaching.foods.items import Item, Option, choose, counted, describe_item, scale, totals
from coaching.foods.mentions import SLOTS, Mention, is_portion, mentions
from coaching.foods.names import forms, key
from coaching.foods.pantry import Pantry
from coaching.foods.stated import take_stated
from coaching.foods.tokens import Clause, cues
from compiler.catalogue import Language
from compiler.digests import Json
from compiler.numerals import with_digits
from compiler.text import plain

__all__ = ["Item", "Meal", "Option", "choose", "describe_item", "read_meal", "scale", "totals"]

LONGEST_TEXT = 600  # characters; a longer message is a letter, not a log
MOST_OPTIONS = 3
_MOST_STRANGE = 3  # unknown words that a meal may have, beyond one for each known food
_SMALL = ("filler", "particle", "stop")
_SPOKEN_WEIGHT = re.compile(
    r"(?:[이삼사오육칠팔구]?[백십] ?)+오? ?(?:그[램람]|미리|밀리|씨씨|cc|g|ml)"
    r"|\b(?:\w+ hundred(?: and)?(?: \w+ty)?|\w+ty)(?: five)? (?:grams?|ml)"
)
_SAME_FOOD = 1.15  # rows of one name whose calories differ by less than this need no choice


@dataclass(frozen=True)
class Meal:
    slot: str | None  # breakfast, lunch, dinner or snack; None if the text names none, or several
    items: tuple[Item, ...]
    repeat: bool = False  # "the same as yesterday", with `items` on top of that
    yesterday: bool = False  # it was eaten yesterday

    def to_json(self) -> Json:
        return vars(self) | {"items": [item.to_json() for item in self.items]}

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        items: Json = {"items": tuple(map(Item.from_json, stored["items"]))}
        return cls(**stored | items)


def read_meal(text: str, pantry: Pantry, language: Language) -> Meal | None:
    """None for chat: a question, a wish, a plan, a skipped meal."""
    if len(text) > LONGEST_TEXT:
        return None
    cue = cues("cues")
    items, slots, text = take_stated(re.sub(r"(?<=\d),(?=\d{3})", "", text), SLOTS)
    parts = [part.strip() for part in cue["clause_end"].split(_tidy(text))]
    told = [p for p in parts if not cue["not_eaten"].search(p) and not cue["another_day"].search(p)]
    same_as = " ".join(said[0] for part in told if (said := cue["repeat"].search(part)))
    repeat = bool(same_as)
    clauses = [Clause(cue["repeat"].sub(",", part), pantry).mended() for part in told]
    kinds = {kind for clause in clauses for kind in clause.kinds}
    mentioned = [mentions(clause) for clause in clauses]
    for earlier, found, clause in zip(mentioned, mentioned[1:], clauses[1:], strict=False):
        if earlier and not found and any(map(is_portion, clause.tokens)):
            earlier[-1].unsure = True  # 치킨 시켰는데 두 조각만 먹음
    for clause, found in zip(clauses, mentioned, strict=True):
        if _tells_of_eating(clause, found, pantry, listing=bool(items) or "talk" not in kinds):
            items += [
                _item(each, clause, pantry, language) for each in found if not _is_water(each)
            ]
            slots |= clause.kinds.intersection(SLOTS)
    if repeat and kinds & {"talk", "not_food"} and not kinds & {"ate", *SLOTS}:
        repeat = False  # 운동은 어제랑 같아요
    if [item.words for item in items] == ["밥"]:  # 밥 먹었어요 says only that there was a meal
        items = [Item("밥", options=(Option("rice", items[0].name or ""),))]
    if not items and not repeat:
        return None
    slots = Clause(same_as, pantry).kinds.intersection(SLOTS) or slots or kinds.intersection(SLOTS)
    yesterday = any(cue["yesterday"].search(clause.text) for clause in clauses)
    return Meal(slots.pop() if len(slots) == 1 else None, tuple(items), repeat, yesterday)


def _tidy(text: str) -> str:
    text = re.sub(r"(?<=\d)(?=[¼-¾⅓⅔])", " ", re.sub(r"(?<=\d),(?=\d{3})", "", text))
    text = plain("".join(" " if unicodedata.category(sign) == "So" else sign for sign in text))
    text = _SPOKEN_WEIGHT.sub(lambda said: f" {with_digits(said[0].strip())}", text)
    for said, meant in data("words")["rewrites"].items():
        text = re.sub(said, meant, text)
    return re.sub(" +", " ", text)


def _tells_of_eating(clause: Clause, found: list[Mention], pantry: Pantry, listing: bool) -> bool:
    """`listing`: the rest of the message gives no reason to doubt that this is a meal."""
    kinds = clause.kinds
    named = [token for mention in found for token in mention.names]
    known = sum(any(food.id != "water" for food in token.foods) for token in named)
    strange = sum(not token.foods for token in named)
    told = [token for token in clause.tokens if token.kind not in _SMALL]
    at_a_meal = not kinds.isdisjoint(SLOTS)
    if not known:
        if not strange or strange > _MOST_STRANGE or kinds & {"talk", "not_food"}:
            return False
        imported = any(pantry.named(_name(mention, clause)) for mention in found)
        ate = cues("cues")["surely_ate"].search(clause.text) and "ate" in kinds
        served = any(_is_helping(each.amount, at_a_meal) for each in found)
        return bool(ate) or (listing and (served or imported or told[0].kind in SLOTS))
    weighed = any(each.amount.unit or each.amount.grams for each in found if each.names[0].foods)
    if strange > known + _MOST_STRANGE:
        return False  # prose with a food in it
    ends_counted = [token.kind for token in told[-2:]] == ["food", "amount"] and told[-1].amount
    if "ate" in kinds or weighed or (ends_counted and ends_counted.count):
        return True
    if kinds & {"talk", "not_food"}:
        return at_a_meal and told[-1].kind in ("food", "amount")
    return at_a_meal or len(told) <= 3 or known >= strange


def _is_helping(amount: Amount, at_a_meal: bool) -> bool:
    """Whether a word that no table has was food, going by its amount. Pounds are body weight."""
    return bool(amount.count and (amount.unit or at_a_meal)) or 0 < (amount.grams or 0) < 450


def _is_water(mention: Mention) -> bool:
    """Water is the check-in's business."""
    return [food.id for food in mention.foods] == ["water"]


def _name(mention: Mention, clause: Clause) -> str:
    return clause.text[mention.names[0].start : mention.names[-1].end]


def _item(mention: Mention, clause: Clause, pantry: Pantry, language: Language) -> Item:
    name, tokens = _name(mention, clause), [*mention.names, *mention.said]
    words = clause.as_typed(clause.text[min(t.start for t in tokens) : max(t.end for t in tokens)])
    foods = mention.foods or pantry.named(name)
    if len(foods) == 1 and not mention.said and _is_plural(name, foods[0]):
        mention.amount = Amount(2)
    unsure = mention.unsure or cues("cues")["portion_unclear"].search(clause.text)
    if (
        _agree(foods)
        and not unsure
        and (item := counted(words, foods[0], mention.amount, language))
    ):
        called = clause.as_typed(name)
        same = any(form in key(item.name or "") for form in forms(called))
        return item if same else replace(item, called=called)
    heads = [food for token in reversed(mention.names) for food in token.foods][:1]
    likely = foods or [*pantry.search(name, MOST_OPTIONS - len(heads)), *heads]
    options = {food.name(language): food.id for food in reversed(likely[:MOST_OPTIONS])}
    return Item(
        words,
        options=tuple(Option(id, label) for label, id in reversed(options.items())),
        amount=Amount() if mention.unsure else mention.amount,
    )


def _is_plural(name: str, food: Food) -> bool:
    """With no count, "eggs" are taken for two."""
    singular = key(name).removesuffix("s")
    piece = food.portions.get("piece", 0)
    larger = piece <= food.usual_grams < 2 * piece  # "carrots" are a serving, and not two whole
    return key(name) != singular and larger and singular in map(key, food.en)


def _agree(foods: tuple[Food, ...]) -> bool:
    if len(foods) < 2 or any(food.tags is not None for food in foods):
        return len(foods) == 1
    calories = [food.per_100g.calories_kcal or 0 for food in foods]
    return max(calories) <= _SAME_FOOD * min(calories)
