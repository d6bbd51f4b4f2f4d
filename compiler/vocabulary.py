"""Loads the words and patterns under `compiler/data/`; docs/compiler.md gives their notation."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from compiler.digests import Json

_CHOICE = re.compile(r"\{([^{}]*)\}")
_NOT_MID_WORD = "(?!(?<=[a-z])[a-z])"


@cache
def table(name: str) -> Json:
    return tomllib.loads((files("compiler") / "data" / f"{name}.toml").read_text("utf-8"))


def phrases(listing: str) -> list[str]:
    """`"egg {pine|tree}_nut"` is egg, pine nut and tree nut."""
    return [phrase.replace("_", " ") for item in listing.split() for phrase in _expand(item)]


def _expand(item: str) -> list[str]:
    if not (choice := _CHOICE.search(item)):
        return [item]
    head, tail = item[: choice.start()], item[choice.end() :]
    return [phrase for option in choice[1].split("|") for phrase in _expand(head + option + tail)]


def pattern(lines: list[str]) -> re.Pattern[str]:
    """Any of the lines. A space is optional, and an English line matches whole words only."""
    choices = [line for line in lines if not line.isascii()]
    if english := "|".join(line for line in lines if line.isascii()):
        choices.append(f"{_NOT_MID_WORD}(?:{english}){_NOT_MID_WORD}")
    return re.compile("|".join(choices).replace(" ", " ?"))


class Cues:
    """One section of a data file, with its patterns as attributes, compiled on first use."""

    def __init__(self, name: str, section: str) -> None:
        self._name = name
        self._section = section

    def __getattr__(self, cue: str) -> re.Pattern[str]:
        compiled = pattern(table(self._name)[self._section][cue])
        setattr(self, cue, compiled)
        return compiled


@cache
def patterns(name: str, section: str) -> dict[str, re.Pattern[str]]:
    """Every pattern of a section, by its key, in the order of the file."""
    return {key: pattern(lines) for key, lines in table(name)[section].items()}
