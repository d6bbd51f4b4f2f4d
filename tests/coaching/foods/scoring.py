"""Scores the meal reader against labelled lines. docs/foods.md describes the labels."""

import json
from pathlib import Path

from coaching.foods.meals import read_meal
from coaching.foods.names import forms, key
from coaching.foods.table import built_in

LINES = Path(__file__).parent / "lines"
SILENT = ("wrong food", "wrong portion", "dropped", "invented")


def score(path, pantry):
    """(verdict, text, detail) for each labelled food, and for each item that has no label."""
    for line in map(json.loads, path.read_text("utf-8").splitlines()):
        meal = read_meal(line["text"], pantry, line["language"])
        items = list(meal.items) if meal else []
        for label in line["foods"]:
            item = next((i for i in items if _is_named(i, label) and _overlap(i, label)), None)
            item = item or next((i for i in items if _overlap(i, label)), None)
            item = item or next((i for i in items if _is_named(i, label)), None)
            if item:
                items.remove(item)
                yield _verdict(item, label), line["text"], f"{label}: {item.name} {item.grams}"
            elif not meal:
                yield "taken for chat", line["text"], label["words"]
            else:
                kept = any(not i.food_id and _overlap(i, label) for i in meal.items)
                yield "kept as words" if kept else "dropped", line["text"], label["words"]
        for item in items:
            yield "invented" if item.food_id else "stray words", line["text"], item.words


def _verdict(item, label):
    if not item.food_id:
        return "choices" if item.options else "kept as words"
    if not _is_named(item, label):
        return "wrong food"
    lowest, highest = label["grams"]
    return "right" if lowest <= item.grams <= highest else "wrong portion"


def _overlap(item, label):
    ours, theirs = key(item.words), key(label["words"])
    return theirs in ours or ours in theirs


def _is_named(item, label):
    food = built_in().get(item.food_id)
    names = (*food.ko, *food.en) if food else (item.name or "",)
    return not {form for name in names for form in forms(name)}.isdisjoint(map(key, label["names"]))
