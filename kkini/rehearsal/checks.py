"""How a step of the rehearsal fails."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


class Broken(Exception):
    """The message is one line for the person who rehearses."""


def check(holds: object, complaint: str) -> None:
    if not holds:
        raise Broken(complaint)


def same(what: str, found: object, expected: object) -> None:
    check(found == expected, f"{what}: expected {expected!r}, found {found!r}")


def one(what: str, found: Iterable[T]) -> T:
    listed = list(found)
    same(what, len(listed), 1)
    return listed[0]
