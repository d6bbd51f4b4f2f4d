"""Groups the tokens of a clause into mentions: a name, and how much of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from coaching.foods.amounts import Amount
from coaching.foods.food import Food
from coaching.foods.tokens import Clause, Token, cues

SLOTS = ("breakfast", "lunch", "dinner", "snack")

_BREAKS = ("stop", "and", "ate", "aside", "none", "without", "no", "left", *SLOTS)
# Korean ends with its verb, so an unknown word after one of these is a remark.
_FINAL_VERB = re.compile("[음심요다금]$")


@dataclass
class Mention:
    names: list[Token]  # several if they make up one name that no table has
    amount: Amount = field(default_factory=Amount)
    said: list[Token] = field(default_factory=list)  # the amounts
    unsure: bool = False  # of the amount

    @property
    def foods(self) -> tuple[Food, ...]:
        return self.names[0].foods if len(self.names) == 1 else ()

    def add(self, token: Token) -> None:
        self.amount = self.amount.then(token.amount or Amount())
        self.said.append(token)


def mentions(clause: Clause) -> list[Mention]:
    """What was eaten. Korean denies a food after naming it, and English before."""
    eaten: list[Mention] = []
    linked: list[Mention] = []  # the last foods named, as far back as "and" joins them
    before = "stop"
    for phrase, after in _phrases(clause):
        found = _phrase(phrase, clause.text)
        if not found and eaten and before not in ("no", "aside"):
            _add_afterthought(eaten[-1], phrase, before, after)
        if len(found) == 1 and before == "and" and _is_for_each(found[0], clause.text):
            for each in (each for each in linked if not each.said):
                each.amount = found[0].amount
        if before != "no":
            eaten += found
            linked = [*linked, *found] if before == "and" and len(found) == 1 else found[-1:]
        if after in ("none", "without"):
            denied = linked if after == "none" else found[-1:]
            eaten = [each for each in eaten if all(each is not one for one in denied)]
        if after == "left" and eaten and (found or any(token.amount for token in phrase)):
            _leave(eaten[-1], phrase)
            eaten = [each for each in eaten[:-1] if not _same_food(each, eaten[-1])] + eaten[-1:]
        if found or before != "no" or after == "stop":
            before = after
    return eaten


def _add_afterthought(last: Mention, phrase: list[Token], before: str, after: str) -> None:
    """As in "rice, about 200 g". An amount that cannot be placed puts the portion in doubt."""
    is_open = before in ("stop", "ate", "and") and not last.said
    for token in phrase:
        if not token.amount:
            continue
        if is_open and (len(phrase) == 1 or token.amount.grams or after == "left"):
            last.add(token)
        elif after != "left" and is_portion(token):
            last.unsure = True


def is_portion(token: Token) -> bool:
    """A bare "a" or "one" is said of too much else."""
    amount = token.amount
    return amount is not None and bool(amount.unit or amount.count not in (None, 1))


def _is_for_each(mention: Mention, text: str) -> bool:
    """계란이랑 고구마 두 개씩."""
    return bool(mention.said) and text.startswith(("씩", " each"), mention.said[-1].end)


def _same_food(one: Mention, other: Mention) -> bool:
    return bool(one.foods) and [f.id for f in one.foods] == [f.id for f in other.foods]


def _leave(mention: Mention, phrase: list[Token]) -> None:
    """밥은 1/3 남겼어요. Anything but a plain share is for the customer to settle."""
    last = next((token for token in reversed(phrase) if token.amount), None)
    share = last and last.amount and last.amount.count
    if not last or not share or share >= 1:
        mention.unsure = True
        return
    earlier, mention.amount = [token for token in mention.said if token is not last], Amount()
    for token in earlier:
        mention.amount = mention.amount.then(token.amount or Amount())
    mention.amount = mention.amount.times(1 - share)


def _phrases(clause: Clause) -> Iterator[tuple[list[Token], str]]:
    """The runs of names and amounts, each with the kind of word that ends it."""
    phrase: list[Token] = []
    aside = False
    fillings = [found.span() for found in cues("cues")["filled"].finditer(clause.text)]
    for token in clause.tokens:
        if token.kind == "and" and any(start < token.start < end for start, end in fillings):
            continue
        if token.kind in _BREAKS:
            yield phrase, token.kind
            phrase = []
        elif token.kind != "filler" and not (aside and token.kind == "unknown"):
            phrase.append(token)
        english_talk = token.kind == "talk" and clause.text[token.start].isascii()
        if token.kind not in ("unknown", "filler"):
            finished = token.kind == "ate" and _FINAL_VERB.search(clause.text[: token.end])
            aside = token.kind == "aside" or english_talk or bool(finished)
    yield phrase, "stop"


def _phrase(tokens: list[Token], text: str) -> list[Mention]:
    if [token.kind for token in tokens] == ["talk", "amount"]:
        # It looks like a verb, but it was counted.
        tokens = [replace(tokens[0], kind="unknown"), tokens[1]]
    found: list[Mention] = []
    waiting: list[Token] = []
    told = [token for token in tokens if token.kind in ("food", "unknown", "amount")]
    leading = bool(told) and told[0].kind == "amount" and text[told[-1].start].isascii()
    previous = None
    for at, token in enumerate(tokens):
        if token.kind == "amount":
            more = any(later.kind in ("food", "unknown") for later in tokens[at + 1 :])
            adjective = text[token.start : token.end] in ("작은", "큰", "미니")
            stray = found and not found[-1].foods and text[token.start].isascii()
            known_next = stray and tokens[at + 1 :] and tokens[at + 1].foods
            english = known_next and text[tokens[at + 1].start].isascii()
            if found and not (more and (leading or adjective or english)):
                found[-1].add(token)
            else:
                waiting.append(token)
        elif token.kind in ("food", "unknown"):
            if previous and _is_one_name(previous, token, text):
                found[-1].names.append(token)
            else:
                found.append(Mention([token]))
            for amount in waiting:
                found[-1].add(amount)
            waiting = []
        elif token.kind == "talk" and not text[token.start].isascii():
            while found and not found[-1].said and not _may_be_food(found[-1], text):
                found.pop()  # 출장 가서: the noun belongs to the verb
        previous = token if token.kind in ("food", "unknown") else None
    return found


def _may_be_food(mention: Mention, text: str) -> bool:
    """비지찌개 is in no table, but it ends as a dish does."""
    last = text[mention.names[-1].start : mention.names[-1].end]
    endings = (last[start:] for start in range(len(last) - 1))
    return any(name.foods for name in mention.names) or any(
        map(cues("cues")["heads"].fullmatch, endings)
    )


def _is_one_name(first: Token, second: Token, text: str) -> bool:
    """밥 김치 is two foods, but 연어 김밥 and "almond croissant" are one."""
    one, other = text[first.start : first.end], text[second.start : second.end]
    if one.isascii() and other.isascii():
        return True
    if first.end == second.start and min(len(one), len(other)) == 1:
        return one != "밥"
    ingredient = all(not food.recipe for food in first.foods) and not one.endswith(("밥", "김치"))
    if second.kind == "unknown":
        return ingredient
    return ingredient and bool(cues("cues")["heads"].fullmatch(other))
