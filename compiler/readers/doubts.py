"""The figures of a check-in that cannot be taken as they stand. None is dropped in silence."""

from collections.abc import Iterator, Mapping, Sequence

from compiler.quantities import Quantity, is_now
from compiler.readers.items import ITEMS, fits, is_aim, is_total
from compiler.readers.labels import LONGEST_WORKOUT, Label, stands_alone
from compiler.vocabulary import Cues, patterns

ONE_MEAL = {"protein_g": 60, "carbs_g": 120, "fat_g": 40, "meal_count": 2}  # it holds less

_NEVER_PARTS = ("weight_kg", "sleep_quality", "condition")
_CUES = Cues("checkin", "cues")


def is_remark(quantity: Quantity) -> bool:
    """It is someone else's, another day's, a wish or an opinion."""
    place = quantity.place
    is_earlier = _CUES.earlier_before.search(place.before) or _CUES.earlier_after.match(place.after)
    return bool(
        place.is_theirs
        or place.is_rejected
        or is_aim(quantity)
        or ((is_earlier or place.is_past) and not is_now(quantity))
    )


def is_partial(item: str, quantity: Quantity) -> bool:
    """It is a shortfall, a bound or one part of the day, and the day's own figure is another."""
    if quantity.place.is_compared:
        return True
    if item in _NEVER_PARTS or is_total(quantity):
        return False
    if _CUES.partial_before.search(quantity.before) or _CUES.partial_after.match(quantity.after):
        return True
    if item == "water_l":
        return bool(_CUES.time_of_day.search(quantity.lead))
    return quantity.value < ONE_MEAL.get(item, 0) and bool(_CUES.one_meal.search(quantity.lead))


def is_added(item: str, quantity: Quantity) -> bool:
    """It changes an earlier figure. The same words beside another item's name are a remark."""
    if item in _NEVER_PARTS or is_total(quantity) or quantity.place.is_compared:
        return False
    name, before = patterns("checkin", "labels")[item], quantity.before
    if more := _CUES.more_of.match(quantity.after):
        return bool(name.match(quantity.after, more.end()))
    if before.endswith(" +") and name.search(before):
        return True
    return bool(_CUES.added_after.match(quantity.after) and not _CUES.than.search(before))


def unplaced(
    found: Sequence[Quantity], items: Mapping[int, str], unused: Sequence[Label]
) -> Iterator[str]:
    """The item to ask about for each figure that found none, and yet looks like one."""
    is_checkin = any(item in ITEMS for item in items.values())
    spoken_of = {label.item for label in unused} | ({"exercise_minutes"} & {*items.values()})
    left = [q for at, q in enumerate(found) if at not in items and not is_remark(q)]
    for quantity in left:
        clause_start = quantity.start - len(_CUES.part_end.split(quantity.before)[-1])
        named = [label.item for label in unused if clause_start <= label.start < quantity.start]
        if named and named[-1] in ITEMS and _may_be(named[-1], quantity):
            yield named[-1]
        elif is_checkin and (item := _by_look(quantity, spoken_of)):
            yield item
        elif quantity.kind == "minute" and any(_is_timed_by(label, quantity) for label in unused):
            yield "exercise_minutes"


def _is_timed_by(label: Label, duration: Quantity) -> bool:
    return label.item == "exercise_minutes" and duration.exact < LONGEST_WORKOUT


def _may_be(item: str, quantity: Quantity) -> bool:
    is_food = quantity.unit == "g" and _CUES.by_food.search(quantity.lead)
    return fits(item, quantity) and not is_food and bool(quantity.unit or _ends(quantity))


def _by_look(quantity: Quantity, named: set[str]) -> str | None:
    if quantity.kind == "minute":
        timed = named & {"exercise_minutes", "sleep_hours"}
        item = "exercise_minutes" if quantity.exact < LONGEST_WORKOUT else "sleep_hours"
        return item if item in timed or stands_alone(quantity) else None
    if quantity.kind == "litre":
        return "water_l" if "water_l" in named or quantity.value >= 1 else None
    if quantity.kind == "kcal":
        return None if _CUES.one_meal.search(quantity.lead) else "calories_kcal"
    if quantity.unit not in (None, "g") or not _ends(quantity) or _CUES.lift.search(quantity.lead):
        return None
    if quantity.unit is None and quantity.number > ITEMS["protein_g"].high:
        return "calories_kcal"
    if quantity.number < ITEMS["weight_kg"].low:
        return None
    return "protein_g" if stands_alone(quantity) else None if quantity.unit else "weight_kg"


def _ends(quantity: Quantity) -> bool:
    """No noun follows that it could be counting."""
    return bool(_CUES.alone_after.match(quantity.after))
