"""A small notation for the shape of JSON, whose complaints never quote a person's data.

A shape is one of these:
  a `Kind`                      any value that passes its test
  a string, number, bool, None  exactly that
  a tuple of shapes             any one of them
  `[shape]`                     a list of them
  a dict                        an object with those keys and no others; `"key?"` may be absent,
                                and `"*"` gives the shape of all further keys
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

from audit.canonical import Json, same

Shape: TypeAlias = Any


@dataclass(frozen=True)
class Kind:
    name: str
    test: Callable[[Json], object]


class Misfit(NamedTuple):
    path: str
    expected: str
    found: str


def pattern(name: str, expression: str) -> Kind:
    matches = re.compile(expression, re.ASCII).fullmatch
    return Kind(name, lambda value: isinstance(value, str) and matches(value))


def _is_moment(value: Json) -> bool:
    try:
        return datetime.fromisoformat(value).tzinfo is not None
    except (TypeError, ValueError):
        return False


ANY = Kind("any value", lambda value: True)
TEXT = Kind("a string", lambda value: isinstance(value, str))
FLAG = Kind("true or false", lambda value: isinstance(value, bool))
INTEGER = Kind("an integer", lambda value: type(value) is int)
COUNT = Kind("a count", lambda value: type(value) is int and value >= 0)
MOMENT = Kind("a time with its zone", _is_moment)
DIGEST = pattern("a digest", "[0-9a-f]{64}")
CODE = pattern("a code", r"[\w.:+-]{1,128}")
DATE = pattern("a date", r"\d{4}-\d\d-\d\d")
DECIMAL = pattern("a decimal string", r"-?\d{1,40}(\.\d{1,40})?")


def misfit(value: Json, shape: Shape, path: str = "") -> Misfit | None:
    """The first place where the value departs from the shape."""
    if isinstance(shape, dict) and isinstance(value, dict):
        return _object_misfit(value, shape, path)
    if isinstance(shape, list) and isinstance(value, list):
        misfits = (misfit(item, shape[0], f"{path}[{index}]") for index, item in enumerate(value))
        return next(filter(None, misfits), None)
    if isinstance(shape, tuple):
        misfits = (misfit(value, choice, path) for choice in shape)
        deepest = None
        for found in misfits:
            if found is None:
                return None
            deepest = deepest or (found if found.path != path else None)
        if deepest:
            return deepest
    elif shape.test(value) if isinstance(shape, Kind) else same(value, shape):
        return None
    return Misfit(path, _name(shape), kind_of(value))


def _object_misfit(value: dict[str, Json], shape: dict[str, Shape], path: str) -> Misfit | None:
    for written, part in shape.items():
        key = written.removesuffix("?")
        if key in value and key != "*":
            if found := misfit(value[key], part, f"{path}.{key}"):
                return found
        elif written == key != "*":
            return Misfit(f"{path}.{key}", _name(part), "no such key")
    for key in value:
        if key.endswith(("?", "*")) or (key not in shape and f"{key}?" not in shape):
            inner = f"{path}.{key if _PLAIN_KEY.fullmatch(key) else '…'}"
            if "*" not in shape:
                return Misfit(inner, "no such key", kind_of(value[key]))
            if found := misfit(value[key], shape["*"], inner):
                return found
    return None


_PLAIN_KEY = re.compile(r"[a-z_][a-z0-9_./-]{0,80}")


def _name(shape: Shape) -> str:
    if isinstance(shape, Kind):
        return shape.name
    if isinstance(shape, tuple):
        return " or ".join(dict.fromkeys(map(_name, shape)))
    return str(shape) if type(shape) in (str, int) else kind_of(shape)


def kind_of(value: Json) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    kinds: dict[type, str] = {
        str: "some other string",
        dict: "an object",
        list: "a list",
        bytes: "bytes",
    }
    return kinds.get(type(value), "a number")
