"""Every food that can be looked up: the built-in table, and the lists that were imported."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Self

from rapidfuzz import fuzz, process

from coaching.foods.food import Food, data
from coaching.foods.imported import Entry, FoodList, saved
from coaching.foods.names import forms, key, letters
from coaching.foods.table import built_in, read_portions

_LEAST_LIKENESS = 72
_LONGEST_QUERY = 60


class Pantry:
    def __init__(self, lists: Iterable[FoodList] = ()) -> None:
        self._imported: dict[str, tuple[Entry, ...]] = {}
        own: dict[str, tuple[Food, ...]] = {}
        for food_list in lists:
            for entry in food_list.entries:
                for name in entry.spellings():
                    self._imported[name] = (*self._imported.get(name, ()), entry)
                    for form in forms(name) if food_list.own else ():
                        own[form] = (*own.get(form, ()), entry.food())
        # What is recognised in running text. Other imported names must make up a whole mention.
        self.names = _built_in_names() | own
        self._spellings = {name: letters(name) for name in self.names}

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        """`folder` is `foods` in the data folder. It need not exist."""
        return cls(saved(folder) if folder else ())

    def named(self, words: str) -> tuple[Food, ...]:
        """The foods that go by exactly this name."""
        return self.names.get(key(words)) or tuple(self._imports([key(words)]))

    def labelled(self, label: str) -> Iterator[Food]:
        """The imported foods that are shown under this name."""
        return self._imports([key(label), key(label.rpartition(" (")[0])])

    def search(self, words: str, limit: int = 10) -> list[Food]:
        """The exact name first, then names that hold it or are spelled like it."""
        if not (wanted := key(words)[:_LONGEST_QUERY]):
            return []
        pieces = [key(piece) for piece in words.split()] if len(words) <= _LONGEST_QUERY else []
        found = chain(
            self.names.get(wanted, ()),
            self._imports([wanted]),
            (food for name in _holding(pieces, self.names) for food in self.names[name]),
            (food for name in self._alike(wanted) for food in self.names[name]),
            self._imports(_holding(pieces, self._imported)),
            (food for name in self._within(wanted) for food in self.names[name]),
        )
        return list(islice(_distinct(found), limit))

    def _imports(self, names: Iterable[str]) -> Iterator[Food]:
        for name in names:
            entries = sorted(self._imported.get(name, ()), key=lambda entry: bool(entry.brand))
            yield from (entry.food() for entry in entries)

    def _alike(self, wanted: str) -> list[str]:
        found = process.extract(
            letters(wanted), self._spellings, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS
        )
        return [name for _, _, name in found]

    def _within(self, wanted: str) -> list[str]:
        """The last word of a name says what kind of food it is."""
        shortest = 4 if wanted.isascii() else 2
        endings = (wanted[start:] for start in range(1, len(wanted) - shortest + 1))
        return [ending for ending in endings if ending in self.names]


def _holding(pieces: list[str], names: Iterable[str]) -> Iterator[str]:
    for piece in pieces:
        names = [name for name in names if piece in name]
    yield from sorted(names, key=len) if pieces else ()


def _distinct(foods: Iterable[Food]) -> Iterator[Food]:
    """Nobody can choose between two foods of one name."""
    seen = set()
    for food in foods:
        if (label := (food.ko[0], food.tags is None)) not in seen:
            seen.add(label)
            yield food


@cache
def _built_in_names() -> dict[str, tuple[Food, ...]]:
    foods = built_in()
    listings = [((*food.ko, *food.en), (food,)) for food in foods.values()]
    unclear = [
        (tuple(names.split("|")), tuple(foods[id] for id in ids.split()))
        for names, ids in data("words")["unclear"].items()
    ]
    named = [(name, meant) for names, meant in (*listings, *unclear) for name in names]
    rows = dict(named)
    named += [
        (name, (replace(rows[name][0], portions=read_portions(portions)),))
        for names, portions in data("own_portions").items()
        for name in names.split("|")
    ]
    inflected = {form: meant for name, meant in named for form in forms(name)}
    return inflected | {key(name): meant for name, meant in named}
