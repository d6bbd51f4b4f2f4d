"""Imported food lists as they are kept: one JSON Lines file a list, in the folder `foods`."""

import json
import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from coaching.foods.food import Food, Nutrients
from coaching.foods.names import key
from compiler.digests import digest


class Entry(NamedTuple):
    name: str
    brand: str
    serving_grams: float | None
    calories_kcal: float  # like the rest, per 100 g
    carbs_g: float | None
    protein_g: float | None
    fat_g: float | None

    @property
    def label(self) -> str:
        name = self.name.replace("_", " ")
        return f"{name} ({self.brand})" if self.brand else name

    def spellings(self) -> set[str]:
        """The government's `김밥_참치` is what people call 참치김밥."""
        general, _, specific = self.name.partition("_")
        said = specific if key(general) in key(specific) else specific + general
        return {key(self.name), key(said), key(self.brand + said)}

    def food(self) -> Food:
        portions = {"serving": self.serving_grams} if self.serving_grams else {}
        return Food(
            id=f"imported:{digest(repr(self))[:12]}",
            ko=(self.label,),
            en=(self.label,),
            per_100g=Nutrients(*self[3:]),
            portions=portions | {"gram": 100},
        )


@dataclass(frozen=True)
class FoodList:
    name: str
    own: bool  # the coach's own list, whose names win over every other
    entries: list[Entry]


def save(food_list: FoodList, folder: Path) -> None:
    """Replaces the list of the same name, all at once."""
    for each in (folder.parent, folder):
        each.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"{digest(food_list.name)[:16]}.jsonl"
    draft = path.with_suffix(".tmp")
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        for line in ({"name": food_list.name, "own": food_list.own}, *food_list.entries):
            file.write(json.dumps(line, ensure_ascii=False).encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def saved(folder: Path) -> Iterator[FoodList]:
    """A damaged list is reported and passed over: meals can still be logged without it."""
    shared: dict[Any, Any] = {}  # brands and figures repeat, and need be held only once
    for path in sorted(folder.glob("*.jsonl")):
        try:
            with path.open("rb") as file:
                about, rows = json.loads(file.readline()), map(json.loads, file)
                entries = [Entry._make(shared.setdefault(x, x) for x in row) for row in rows]
            yield FoodList(about["name"], about["own"], entries)
        except (OSError, ValueError, TypeError, KeyError):
            logging.getLogger(__name__).warning("%s cannot be read; import that list again", path)
