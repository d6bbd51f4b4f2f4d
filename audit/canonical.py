"""JSON that has one meaning, and its digests."""

import hashlib
import hmac
import json
from pathlib import Path
from typing import Any, TypeAlias

import rfc8785

Json: TypeAlias = Any

_COMPACT = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":"))
_DEEPEST = 64
_TOO_DEEP = f"JSON nested more than {_DEEPEST} deep"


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
        return value, canonical(value)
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
    return sha256(canonical(value))


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def ref_of(secret: bytes, content: bytes) -> str:
    return hmac.digest(secret, content, "sha256").hex()


def canonical(value: Json) -> bytes:
    # For plain JSON the standard encoder writes the same bytes, several times as fast.
    return _COMPACT.encode(value).encode() if _is_plain(value) else rfc8785.dumps(value)


def pretty(value: Json) -> str:
    return json.dumps(value, indent=1) + "\n"


def same(one: Json, other: Json) -> bool:
    """Equal as JSON. To Python, `true` equals 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def _without_repeats(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    # Readers disagree on which of two equal keys counts, so one of them would be bound by nothing.
    value = dict(pairs)
    if len(value) != len(pairs):
        raise NotJson("an object with the same key twice")
    return value


def _is_plain(value: Json) -> bool:
    """Whether it has no float, no huge integer and only ASCII keys. Refuses very deep JSON."""
    plain, level = True, [value]
    for _ in range(_DEEPEST):
        below: list[Json] = []
        for item in level:
            if isinstance(item, dict):
                plain &= "".join(item).isascii()
                below += item.values()
            elif isinstance(item, list):
                below += item
            elif isinstance(item, int | float):
                plain &= isinstance(item, int) and abs(item) < 2**53
        if not (level := below):
            return plain
    raise NotJson(_TOO_DEEP)
