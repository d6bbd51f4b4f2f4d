"""JSON that has one meaning, and its digests."""

import hashlib
import hmac
import json
from pathlib import Path
from typing import Any, TypeAlias

import rfc8785

Json: TypeAlias = Any


class NotJson(ValueError):
    """Its text says why, and quotes nothing of the input."""


def parse(raw: object) -> Json:
    return parse_canonical(raw)[0]


def parse_canonical(raw: object) -> tuple[Json, bytes]:
    """The value and its RFC 8785 form. Whatever this returns can be digested."""
    if not isinstance(raw, bytes):
        raise NotJson("no text")
    try:
        value = json.loads(raw.decode(), object_pairs_hook=_without_repeats)
        _limit_depth(value, raw)
        return value, rfc8785.dumps(value)
    except NotJson:
        raise
    except UnicodeDecodeError:
        raise NotJson("bytes that are not UTF-8") from None
    except json.JSONDecodeError as error:
        raise NotJson(f"text that stops being JSON at character {error.pos}") from None
    except RecursionError:
        raise NotJson(_TOO_DEEP) from None
    except ValueError:
        raise NotJson("a number or a character that RFC 8785 cannot write") from None


def digest(value: Json) -> str:
    return sha256(rfc8785.dumps(value))


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def ref_of(secret: bytes, content: bytes) -> str:
    return hmac.digest(secret, content, "sha256").hex()


def canonical(value: Json) -> bytes:
    return rfc8785.dumps(value)


def pretty(value: Json) -> str:
    return json.dumps(value, indent=1) + "\n"


def same(one: Json, other: Json) -> bool:
    """Equal as JSON. To Python, `true` equals 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


_DEEPEST = 64
_TOO_DEEP = f"JSON nested more than {_DEEPEST} deep"


def _without_repeats(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    # Readers disagree on which of two equal keys counts, so one of them would be bound by nothing.
    value = dict(pairs)
    if len(value) != len(pairs):
        raise NotJson("an object with the same key twice")
    return value


def _limit_depth(value: Json, raw: bytes) -> None:
    if raw.count(b"[") + raw.count(b"{") <= _DEEPEST:
        return
    level = [value]
    for _ in range(_DEEPEST):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
        if not level:
            return
    raise NotJson(_TOO_DEEP)
