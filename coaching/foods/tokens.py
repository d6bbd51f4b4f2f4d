"""Cuts a clause into foods, amounts and the small words between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from coaching.foods.amounts import Amount, amounts_at
from coaching.foods.food import Food, data
from coaching.foods.names import key, letters
from coaching.foods.pantry import Pantry
from coaching.foods.table import built_in
from compiler.vocabulary import pattern

_LONGEST_NAME = 40
_WORD = re.compile(r"[^\W\d_]+|\d+|\S")
_SHORTEST_MENDED = 6  # letters; a shorter word is one slip away from too many others


@dataclass(frozen=True)
class Token:
    kind: str  # food, amount, stop, unknown, or a kind of word in words.toml
    start: int
    end: int
    foods: tuple[Food, ...] = ()
    amount: Amount | None = None


@cache
def cues(section: str) -> dict[str, re.Pattern[str]]:
    return {name: pattern(lines) for name, lines in data("words")[section].items()}


@cache
def _small_words() -> list[tuple[str, re.Pattern[str]]]:
    return [(kind, pattern([line])) for kind, of in data("words")["words"].items() for line in of]


class Clause:
    def __init__(self, text: str, pantry: Pantry, slips: dict[str, str] | None = None) -> None:
        self.text = text
        self._slips = slips or {}  # what was typed, by the word that took its place
        self._pantry = pantry
        self._read: dict[int, list[Token] | None] = {}

    @cached_property
    def tokens(self) -> list[Token]:
        found: list[Token] = []
        while word := _WORD.search(self.text, found[-1].end if found else 0):
            found += self._word_from(word.start()) or self._unknown(word)
        return found

    @cached_property
    def kinds(self) -> set[str]:
        """In "a shake after the gym", the gym does not make it talk."""
        aside = next(
            (token.start for token in self.tokens if token.kind == "aside"), len(self.text)
        )
        return {token.kind for token in self.tokens if token.kind != "talk" or token.start < aside}

    def mended(self) -> "Clause":
        """With each slip of one key put right, where only one food can have been meant."""
        text, slips = self.text, {}
        for token in reversed(self.tokens):
            if token.kind in ("unknown", "talk") and (
                right := _mend(text[token.start : token.end])
            ):
                slips[right] = text[token.start : token.end]
                text = text[: token.start] + right + text[token.end :]
        return Clause(text, self._pantry, slips) if slips else self

    def as_typed(self, words: str) -> str:
        for right, typed in self._slips.items():
            words = words.replace(right, typed)
        return words

    def _word_from(self, start: int) -> list[Token] | None:
        """A word counts only if all of it can be read: 김치냉장고 holds no kimchi."""
        if start not in self._read:
            self._read[start] = None
            for token in sorted(self._candidates(start), key=lambda token: -token.end):
                if self._ends_word(token.end):
                    self._read[start] = [token]
                elif not self._glues(token) or not (rest := self._word_from(token.end)):
                    continue
                else:
                    self._read[start] = [token, *rest]
                break
        return self._read[start]

    def _candidates(self, start: int) -> Iterator[Token]:
        text = self.text
        inside = start > 0 and text[start - 1].isalnum()
        words = [
            Token(kind, start, found.end())
            for kind, said in _small_words()
            if (found := said.match(text, start)) and (inside or kind != "particle")
        ]
        yield from (word for word in words if word.kind == "particle")
        for end in range(start + 1, min(start + _LONGEST_NAME, len(text)) + 1):
            if text[end - 1] in ",+/(\n":
                break
            named = text[start].isalnum() and text[end - 1].isalnum()
            if named and (foods := self._pantry.names.get(key(text[start:end]))):
                # 밥 김치 is two words, and must not be read as a name that ends inside the second.
                last_word = text[start:end].rpartition(" ")[2]
                if " " not in text[start:end] or len(last_word) > 1 or self._closes(end):
                    yield Token("food", start, end, foods)
        for end, amount in amounts_at(text, start):
            yield Token("amount", start, end, amount=amount)
        for word in words:
            # One syllable inside a longer word is too likely to be chance.
            if word.end - start > 1 or word.kind not in ("filler", "not_food") or not inside:
                yield replace(word, end=start + len(text[start : word.end].rstrip()))

    def _closes(self, end: int) -> bool:
        return self._ends_word(end) or bool(cues("shapes")["ending"].match(self._rest(end)))

    def _rest(self, start: int) -> str:
        return self.text[start:].split(maxsplit=1)[0]

    def _ends_word(self, end: int) -> bool:
        before, after = self.text[end - 1], self.text[end : end + 1]
        return not (before.isalnum() and after.isalnum()) or before.isalpha() != after.isalpha()

    def _glues(self, token: Token) -> bool:
        """Whether more may follow in the same word. English words stand apart."""
        last, following = self.text[token.end - 1], self.text[token.end]
        if last.isascii() and following.isascii():
            return False
        short = token.end - token.start == 1
        if short and token.kind in ("filler", "not_food", "amount") and not last.isdigit():
            return self._closes(token.end) or last == "반"
        return True

    def _unknown(self, word: re.Match[str]) -> list[Token]:
        start, end = word.span()
        if not word[0].isalnum():
            return [Token("filler" if word[0] in "()'\"~-" else "stop", start, end)]
        # 마라샹궈랑, 마라샹궈먹었어요: what can be read is split off the end.
        for cut in range(start + 2, end) if not word[0].isascii() else ():
            rest = self._word_from(cut)
            plain_rest = rest and all(token.kind not in ("food", "filler") for token in rest)
            if rest and plain_rest and (self._closes(cut) or rest[0].kind in ("ate", "amount")):
                if cues("shapes")["talk"].search(word[0]) and rest[-1].kind == "particle":
                    break
                role = cues("shapes")["role"].match(self.text, cut)
                return [Token("filler" if role else "unknown", start, cut), *rest]
        is_talk = cues("shapes")["talk"].search(word[0]) and not self._pantry.named(word[0])
        return [Token("talk" if is_talk else "unknown", start, end)]


def _mend(word: str) -> str | None:
    if len(typed := letters(word)) < _SHORTEST_MENDED + (not word.isascii()):
        return None
    near = process.extract(typed, _spellings(), scorer=OSA.distance, score_cutoff=1, limit=None)
    meant = {frozenset(_owners()[right]) for _, _, right in near}
    if len(meant) != 1 and not (near and word.isascii()):
        return None
    right = near[0][2]
    # "better" is not butter: in a short English word, only a letter lost, added or swapped.
    replaced = len(right) == len(word) < 8 and sorted(right) != sorted(word)
    return None if right == word or right[0] != word[0] or (word.isascii() and replaced) else right


@cache
def _owners() -> dict[str, set[str]]:
    owners: dict[str, set[str]] = {}
    for food in built_in().values():
        for word in (*map(key, food.ko), *" ".join(food.en).lower().split()):
            owners.setdefault(word, set()).add(food.id)
    return owners


@cache
def _spellings() -> dict[str, str]:
    return {word: letters(word) for word in _owners()}
