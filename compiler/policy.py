"""The digest of everything that decides how an answer is read and asked about."""

from functools import cache
from hashlib import sha256
from importlib.resources import files

from compiler.catalogue import LANGUAGES
from compiler.digests import digest

_SOURCES = (
    ("", ".py"),
    ("readers", ".py"),
    ("screening", "conjugation.py"),
    ("data", ".toml"),
    *((f"locales/{language}", ".po") for language in LANGUAGES),
)


@cache
def policy_digest() -> str:
    """Covers the compiler's code, vocabulary and templates, whatever their line endings."""
    return digest(
        {
            f"{folder}/{file.name}": sha256(file.read_text("utf-8").encode()).hexdigest()
            for folder, suffix in _SOURCES
            for file in (files("compiler") / folder).iterdir()
            if file.name.endswith(suffix) and file.name != "screening.po"
        }
    )
