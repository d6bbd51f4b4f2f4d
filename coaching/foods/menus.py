"""Picks the dishes of a day from the menus that suit one customer. Portions come later."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from coaching.foods.fit import answered, fits, go_together
from coaching.foods.food import Food, data
from coaching.foods.kitchen import appliances
from coaching.foods.plan import PlannedDay, servings
from coaching.foods.schedule import settings
from coaching.foods.table import built_in, groceries
from compiler.digests import Json
from compiler.restrictions import Profile

_OTHER_CUISINE = 0.12  # how much less often the cuisine that is not the customer's own comes up
_FITS = 20  # how much more often a menu comes up that is just what the schedule asks for
_KINDS = {"lunch": "main", "dinner": "main"}


class Pick(NamedTuple):
    food: Food
    pool: str
    optional: bool = False
    kept: float | None = None  # its amount in a plan that is being changed


class Draw(NamedTuple):
    slot: str
    picks: tuple[Pick, ...]


def slots(meal_count: int) -> list[str]:
    if meal_count == 1:  # no plate holds a whole day
        return ["dinner", "snack", "snack", "snack"]
    if meal_count == 2:
        return ["lunch", "dinner", "snack"]
    # Further meals are small ones: the afternoon first, then the morning, then the evening.
    afternoon, morning, evening = (["light"] * len(range(at, meal_count - 3, 3)) for at in range(3))
    return ["breakfast", *morning, "lunch", *afternoon, "dinner", *evening, "snack"]


class Cook:
    def __init__(self, profile: Profile, random: Random) -> None:
        self._profile = profile
        self._random = random
        # With one or two meals a day, nobody has said which they are.
        named = (profile.get("meal_count") or 0) >= 3
        self.settings = settings(profile.get("schedule_constraints") or "") if named else {}
        pools = {name: pool["foods"].split() for name, pool in data("menus")["pools"].items()}
        suited = {id for id in set().union(*pools.values()) if fits(built_in()[id], profile)}
        self._pools = {
            name: [built_in()[id] for id in ids if id in suited] for name, ids in pools.items()
        }
        self._pools["restaurant_rice"] = [built_in()["rice"]] * _eats_rice(profile)
        own = {
            _cuisine(profile): True,
            "meatless": _is_meatless(profile),
            "no_stove": "stove" not in appliances(profile.get("cooking_access") or ""),
        }
        belongs = data("menus")["belongs"].items()
        self._odd = {id for kind, ids in belongs if not own.get(kind) for id in ids.split()}
        self._menus = [
            (menu, weight)
            for menu in data("menus")["menus"].values()
            if (weight := self._weight(menu))
        ]

    def draw(
        self,
        slot: str,
        today: Sequence[Draw],
        earlier: Sequence[PlannedDay],
        lean: float,
        avoid: Collection[str] = (),
        setting: str | None = None,
    ) -> Draw | None:
        """`lean` above 0 favours foods rich in protein, and below 0 those that are not."""
        suited = [each for each in self._menus if each[0]["for"] == _KINDS.get(slot, slot)]
        if setting:  # for a meal away from home, one that can be taken along is second best
            fitting = [(m, w * _FITS) for m, w in suited if m.get(setting)]
            suited = fitting + [each for each in suited if each[0].get("quick")] or suited
        if not suited:
            return None
        menu = self._random.choices(*zip(*suited, strict=True))[0]
        picks: list[Pick] = []
        for role in menu["pools"].split():
            pool, taken = role.rstrip("?*"), [pick.food for pick in picks]
            foods = [
                food
                for food in self._stocked(pool, earlier, narrow=abs(lean) < 2)
                if food not in taken
                and ((picks and slot != "snack") or food.id not in avoid)
                and go_together([*taken, food], self._profile)
                and (role == pool or all(protein_source(food) != protein_source(t) for t in taken))
            ]
            if foods:
                weights = [_appeal(food, pool, today, earlier, lean) for food in foods]
                picks.append(Pick(self._random.choices(foods, weights)[0], pool, "?" in role))
            elif role == pool:
                return None
        return Draw(slot, tuple(picks))

    def serves(self, pick: Pick) -> bool:
        return pick.food in self._pools.get(pick.pool, ())

    def _stocked(self, pool: str, earlier: Sequence[PlannedDay], narrow: bool) -> list[Food]:
        """If the targets allow it: the familiar foods, and once enough are bought, only those."""
        if not narrow:
            return self._pools[pool]
        familiar = [food for food in self._pools[pool] if food.id not in self._odd]
        used = {serving.food for day in earlier for serving in servings(day)}
        bought = [food for food in familiar if food in used]
        enough = len(bought) >= data("menus")["pools"][pool].get("a_week", len(bought) + 1)
        return bought if enough else familiar or self._pools[pool]

    def _weight(self, menu: Json) -> float:
        needed = [role for role in menu["pools"].split() if role[-1] not in "?*"]
        # Nobody can vouch for what a restaurant puts in.
        risky = menu.get("out") and answered(self._profile, "allergies")
        if risky or not all(self._pools[pool] for pool in needed):
            return 0
        weight: float = menu["weight"]
        if menu.get("out") and not appliances(self._profile.get("cooking_access") or ""):
            weight *= 3
        foreign = menu["cuisine"] not in ("any", _cuisine(self._profile))
        # A menu with one dish left in it would bring that dish every day.
        breadth = min(1, len(self._pools[needed[0]]) / 3) if menu["for"] == "main" else 1
        return weight * breadth * (_OTHER_CUISINE if foreign else 1)


def staleness(day: Sequence[Draw], earlier: Sequence[PlannedDay]) -> float:
    """How much the dishes that give the meals their character repeat themselves."""
    meals = [draw for draw in day if draw.slot != "snack"]
    return sum(
        _repeats(draw.picks[0].food, meals[:at], earlier) * (1 if draw.slot in _KINDS else 0.3)
        for at, draw in enumerate(meals)
    )


@cache
def protein_source(food: Food) -> str:
    """Chicken breast and chicken thigh are both chicken, to someone who had one for lunch."""
    parts = groceries(food, food.usual_grams)
    main, _ = max(parts, key=lambda part: part[0].nutrients(part[1]).protein_g or 0)
    telling = (main.tags or frozenset()) & {"chicken", "pork", "beef", "egg", "milk"}
    return min(telling, default=main.id.removeprefix("soft_"))


def _repeats(food: Food, today: Sequence[Draw], earlier: Sequence[PlannedDay]) -> float:
    eaten = [pick.food for draw in today for pick in draw.picks if not pick.optional]
    days = [[serving.food for serving in servings(day)] for day in earlier]
    yesterday = [meal.servings[0].food for day in earlier[-1:] for meal in day]
    source = protein_source(food)
    return (
        4 * eaten.count(food)
        + 1.5 * sum(protein_source(other) == source for other in eaten)
        + 2 * (food in yesterday)
        + 0.4 * sum(protein_source(other) == source for other in yesterday)
        + sum(food in day for day in days)
    )


def _appeal(
    food: Food, pool: str, today: Sequence[Draw], earlier: Sequence[PlannedDay], lean: float
) -> float:
    protein_share = 4 * (food.per_100g.protein_g or 0) / (food.per_100g.calories_kcal or 1)
    fresh = 1.0
    if not data("menus")["pools"][pool].get("staple"):
        optional = sum(pick.food is food for draw in today for pick in draw.picks if pick.optional)
        fresh = 0.4 ** (_repeats(food, today, earlier) + 3 * optional)
    return float(fresh * (protein_share + 0.1) ** lean)


def _cuisine(profile: Profile) -> str:
    wishes = " ".join(answered(profile, "dietary_preferences")).lower()
    for cuisine, said in data("menus")["cuisines"].items():
        if re.search(said, wishes):
            return str(cuisine)
    own_words = f"{profile.get('cooking_access') or ''}{profile.get('activity_rationale') or ''}"
    return "western" if own_words and not re.search("[가-힣]", own_words) else "korean"


def _is_meatless(profile: Profile) -> bool:
    return not any(fits(built_in()[id], profile) for id in ("chicken_pack", "ham", "tuna"))


def _eats_rice(profile: Profile) -> bool:
    """A restaurant's rice needs no kitchen."""
    return fits(built_in()["rice"], {**profile, "cooking_access": ""})
