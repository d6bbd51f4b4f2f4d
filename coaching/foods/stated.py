"""A meal whose calories the customer gives themselves: "점심 김밥 450kcal"."""

import re

from coaching.foods.food import Nutrients, data
from coaching.foods.items import STATED, Item
from coaching.foods.tokens import cues

_CALORIES = re.compile(r"(?<![\d.])(\d{2,4}) ?(?:kcal|칼로리|키로칼로리|cal(?:orie)?s?\b)")
_NOT_THE_MEALS = re.compile(
    "총|합[계쳐]|하루|목표|운동|태[움웠]|소모|남[았음]|total|goal|target|burn|left"
)


def take_stated(text: str, slots: tuple[str, ...]) -> tuple[list[Item], set[str], str]:
    """The meals that name their slot and one figure, those slots, and the rest of the text."""
    cue, said = cues("cues"), text.lower()
    eaten = not (cue["not_eaten"].search(said) or cue["another_day"].search(said) or "?" in said)
    if not (eaten and _CALORIES.search(said)):
        return [], set(), text
    text = said
    words = {slot: "|".join(data("words")["words"][slot]) for slot in slots}
    starts = list(
        re.finditer("|".join(f"(?P<{slot}>{names})" for slot, names in words.items()), text)
    )
    items, named, rest = [], set(), text
    for start, end in zip(
        starts, [*(later.start() for later in starts[1:]), len(text)], strict=False
    ):
        part = text[start.start() : end]
        if len(figures := list(_CALORIES.finditer(part))) == 1 and not _NOT_THE_MEALS.search(part):
            name, told = part[: figures[0].start()].strip(" ,:"), part[: figures[0].end()]
            items.append(Item(told, STATED, name, nutrients=Nutrients(int(figures[0][1]))))
            named.add(str(start.lastgroup))
            rest = rest.replace(told, ",", 1)
    return items, named, rest
