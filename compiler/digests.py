"""Digests: SHA-256 over RFC 8785 JSON."""

import hashlib
import json
from typing import Any

import rfc8785

Json = dict[str, Any]

_LARGEST_INTEGER = 2**53 - 1
_encode = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, sort_keys=True, separators=(",", ":")
).encode


def canonical_json(value: Any) -> bytes:
    """For plain values the standard encoder gives the same bytes, several times faster."""
    return _encode(value).encode() if _is_plain(value) else rfc8785.dumps(value)


def _is_plain(value: Any) -> bool:
    """The two differ on floats, and on the order of keys beyond the basic plane."""
    if value is None or isinstance(value, str):
        return True
    if isinstance(value, dict):
        keys_are_plain = all(isinstance(key, str) and key.isascii() for key in value)
        return keys_are_plain and all(map(_is_plain, value.values()))
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    return isinstance(value, int) and abs(value) <= _LARGEST_INTEGER


def digest(value: Any) -> str:
    return hashlib.sha256(canonical_json(value)).hexdigest()
