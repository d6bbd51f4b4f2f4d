"""The thresholds, vocabulary and prompts that drafts are written and checked by."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files

from compiler.digests import Json, digest


def _load(name: str) -> Json:
    return tomllib.loads((files("coaching.drafts") / name).read_text(encoding="utf-8"))


POLICY = _load("policy.toml")
VOCABULARY = _load("vocabulary.toml")
PROMPTS = _load("prompts.toml")
POLICY_DIGEST = digest({"policy": POLICY, "vocabulary": VOCABULARY, "prompts": PROMPTS})


def fold(text: str) -> str:
    """Full-width forms and invisible characters must not hide a word or a figure."""
    visible = (letter for letter in text if unicodedata.category(letter) != "Cf")
    return unicodedata.normalize("NFKC", "".join(visible)).replace("’", "'")


@cache
def patterns(group: str, meaning: str) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(source, re.IGNORECASE) for source in VOCABULARY[group][meaning])


def search(group: str, meaning: str, text: str) -> re.Match[str] | None:
    """The first sign of one meaning in folded text."""
    return next(filter(None, (pattern.search(text) for pattern in patterns(group, meaning))), None)


def meanings(group: str, text: str) -> list[str]:
    """Every meaning of a group that shows in the text, in the vocabulary's order."""
    folded = fold(text)
    return [meaning for meaning in VOCABULARY[group] if search(group, meaning, folded)]
