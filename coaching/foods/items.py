"""One food of a logged meal. It carries its own figures, so it outlives any table."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import NamedTuple, Self

from coaching.foods.amounts import Amount, weigh
from coaching.foods.food import WORDING, Food, Nutrients, add_up
from coaching.foods.pantry import Pantry
from coaching.foods.portions import portion_text
from coaching.foods.table import built_in
from compiler.catalogue import Language
from compiler.digests import Json

STATED = "stated"  # in place of a food's id: the customer gave the calories themselves


class Option(NamedTuple):
    food_id: str
    name: str


@dataclass(frozen=True)
class Item:
    words: str  # as the customer wrote them, in lower case
    food_id: str | None = None  # None: not counted, until one of the options is chosen
    name: str | None = None
    grams: float | None = None
    options: tuple[Option, ...] = ()
    nutrients: Nutrients = field(default_factory=Nutrients)
    amount: Amount = field(default_factory=Amount)
    called: str | None = None  # the customer's name for it, if it was counted under another

    def to_json(self) -> Json:
        lists = {"options": list(map(list, self.options)), "nutrients": list(self.nutrients)}
        return asdict(self) | lists

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        parts: Json = {
            "options": tuple(Option(*option) for option in stored["options"]),
            "nutrients": Nutrients(*stored["nutrients"]),
            "amount": Amount(**stored["amount"]),
        }
        return cls(**stored | parts)


def counted(words: str, food: Food, amount: Amount, language: Language) -> Item | None:
    """None if the amount says nothing of this food, as in "3 slices of soup"."""
    if not (weighed := weigh(food, amount)):
        return None
    grams, unit = round(weighed[0], 1), weighed[1]
    shown = Amount(amount.count or 1, unit, size=amount.size) if unit else Amount(grams=grams)
    return Item(words, food.id, food.name(language), grams, (), food.nutrients(grams), shown)


def choose(item: Item, option: Option | str, pantry: Pantry, language: Language) -> Item:
    """The item as one of its options (or that option's food id), in the usual portion at worst."""
    food_id = option if isinstance(option, str) else option[0]
    food = built_in().get(food_id)
    for label in (name for id, name in item.options if id == food_id and not food):
        food = next((each for each in pantry.labelled(label) if each.id == food_id), None)
    if food is None:  # its list has been replaced since
        return replace(item, options=tuple(o for o in item.options if o.food_id != food_id))
    amounts = (item.amount, Amount(), Amount(grams=100))
    return next(filter(None, (counted(item.words, food, each, language) for each in amounts)))


def scale(item: Item, factor: float) -> Item:
    if factor <= 0:
        raise ValueError("a portion is more than nothing")
    grams = item.grams and round(item.grams * factor, 1)
    nutrients = item.nutrients.times(factor)
    return replace(item, grams=grams, nutrients=nutrients, amount=item.amount.times(factor))


def totals(items: Iterable[Item]) -> tuple[Json, bool]:
    """Check-in values, and whether some food is missing from them.

    A macronutrient that is unknown for one of the counted foods is unknown for the day.
    """
    listed = list(items)
    known = [item.nutrients for item in listed if item.food_id]
    values = {
        name: round(total)
        for name, total in add_up(known).items()
        if known and all(getattr(each, name) is not None for each in known)
    }
    return values, len(known) < len(listed)


def describe_item(item: Item, language: Language, numbers: bool = True) -> str:
    """Without `numbers`: no calories, and grams only if the customer gave them."""
    if item.food_id == STATED:
        kcal = round(item.nutrients.calories_kcal or 0)
        return (
            WORDING.text(language, "item.stated", name=item.name, kcal=kcal)
            if numbers
            else str(item.name)
        )
    if item.grams is None:
        return WORDING.text(language, "unclear" if item.options else "unknown", words=item.words)
    portion = weight = portion_text(item.grams, "gram", language)
    if (amount := item.amount).unit:
        portion = portion_text((amount.count or 1) * amount.size, amount.unit, language)
    name = item.name
    if item.called:
        name = WORDING.text(language, "item.counted_as", called=item.called, name=name)
    if not numbers:
        return WORDING.text(language, "item.plain", name=name, portion=portion)
    return WORDING.text(
        language,
        "item.weighed" if portion == weight else "item.counted",
        name=name,
        portion=portion,
        weight=weight,
        kcal=round(item.nutrients.calories_kcal or 0),
    )
