"""Digests: SHA-256 over RFC 8785 JSON."""

import hashlib
from typing import Any

import rfc8785

Json = dict[str, Any]


def canonical_json(value: Any) -> bytes:
    return rfc8785.dumps(value)


def digest(value: Any) -> str:
    return hashlib.sha256(canonical_json(value)).hexdigest()
