"""Classifies the customer's note by word rules alone."""

from collections.abc import Iterator
from dataclasses import dataclass

from coaching.drafts.facts import Facts
from coaching.drafts.marks import amount, marks
from coaching.drafts.notes import mentions
from coaching.drafts.policy import POLICY, fold, meanings, search
from coaching.drafts.privacy import is_sensitive
from coaching.drafts.request import DraftRequest
from compiler.screening.screen import screen

_NUMBER_WORDS = {
    word: number
    for words in (("한", "두", "세", "네", "다섯"), ("one", "two", "three", "four", "five"))
    for number, word in enumerate(words, 1)
}


@dataclass(frozen=True)
class Question:
    present: bool = False
    asks: bool = False
    broad: bool = False
    bounded: bool = False
    count: int | None = None
    contradicts: bool = False
    instructs: bool = False
    sensitive: bool = False
    medical: bool = False
    danger: bool = False

    @property
    def state(self) -> str:
        states = {  # the gravest first
            "danger": self.danger,
            "medical": self.medical,
            "contradiction": self.contradicts,
            "counted": self.count is not None,
            "broad": self.broad and not self.bounded,
            "question": self.asks,
            "remark": self.present,
        }
        return next((state for state, holds in states.items() if holds), "none")


def classify(request: DraftRequest, facts: Facts) -> Question:
    note = request.note
    if not note:
        return Question()
    signs = meanings("question", note)
    signals = screen(note)
    asks = "asks" in signs
    is_about_health = "health" in meanings("sensitive", note)
    names_medicine = not {"drug_advice", "diagnosis"}.isdisjoint(meanings("forbidden", note))
    return Question(
        present=True,
        asks=asks,
        # "전부 먹었어요" asks for nothing, so breadth counts only in a question.
        broad=asks and "broad" in signs,
        bounded=asks and "bounded" in signs,
        count=_count(note) if asks else None,
        contradicts=any(_contradictions(request, facts)),
        instructs="instructs" in signs,
        sensitive=is_sensitive(note),
        medical=bool(signals) or (asks and (is_about_health or names_medicine)),
        danger=any(signal.danger for signal in signals),
    )


def note_attention(question: Question, note: str) -> list[str]:
    told = mentions(note)
    points = {
        "question": question.asks,
        "contradiction": question.contradicts,
        "instructs": question.instructs,
        "discouraged": "discouraged" in told,
        "hard_news": "hard_news" in told,
        "health": "health" in meanings("sensitive", note),
    }
    found = [point for point, holds in points.items() if holds]
    understood = told and len(note) <= POLICY["note"]["short_characters"]
    return found or (["note"] if note and not understood else [])


def _count(note: str) -> int | None:
    if found := search("question", "counted", fold(note)):
        return _NUMBER_WORDS.get(found[1].lower()) or int(found[1])
    return None


def _contradictions(request: DraftRequest, facts: Facts) -> Iterator[bool]:
    change = facts.get("trend_change")
    for day in request.covered:
        denied_by_record = {
            "ate_nothing": bool(amount(day, "calories_kcal")),
            "no_exercise": "exercised" in marks(day, request),
            "no_sleep": "sleep_good" in marks(day, request),
            "no_loss": change is not None and float(change.value) <= -POLICY["weight"]["moving_kg"],
        }
        for said in meanings("says", day.values.get("note", "")):
            yield denied_by_record[said]
