"""Applies the rewriting rules of spelling.toml, and tries only those that could match."""

import re
from collections import defaultdict
from functools import cache
from string import ascii_lowercase

from compiler.vocabulary import table

_ANY_TEXT = ""
_OPTIONAL = re.compile(r"\(\?<?[=!](?:[^()]|\([^()]*\))*\)|\\w[*+]")
_ONLY_KOREAN = re.compile(r"[가-힣ㄱ-ㅣ()\[\]|?: ]+")
# Of letters in a row, the first is needed as much as the rest.
_FIRST_OF_A_RUN = re.compile(r"(\[[^\]]*\])|([가-힣])[가-힣]*")


def respell(text: str, section: str, first: int = 0) -> str:
    """Applies one section in order, from its `first` rule."""
    rules, by_letter = _rules(section)
    likely = by_letter[_ANY_TEXT].union(*filter(None, map(by_letter.get, set(text))))
    for at in sorted(likely):
        wrong, right = rules[at]
        if at >= first and wrong.search(text):  # far quicker than a substitution that finds nothing
            return respell(wrong.sub(right, text), section, at + 1)
    return text


@cache
def _rules(section: str) -> tuple[list[tuple[re.Pattern[str], str]], dict[str, set[int]]]:
    rules = table("spelling")[section]
    by_letter: dict[str, set[int]] = defaultdict(set)
    for at, wrong in enumerate(rules):
        for letter in _needed(wrong) or (_ANY_TEXT,):
            by_letter[letter].add(at)
    return [(re.compile(wrong), right) for wrong, right in rules.items()], by_letter


def _needed(rule: str) -> list[str]:
    """Letters of which a text must have one for the rule to match. None, if that is not plain."""
    if rule.isascii():
        return list(ascii_lowercase if "\\b" in rule or "[a-z]" in rule else "")
    consumed = _OPTIONAL.sub("|", rule)
    if not _ONLY_KOREAN.fullmatch(consumed):
        return []
    if "?" not in consumed.replace("(?:", "").replace(" ?", ""):
        consumed = _FIRST_OF_A_RUN.sub(r"\1\2", consumed)
    return re.findall("[가-힣ㄱ-ㅣ]", consumed)
