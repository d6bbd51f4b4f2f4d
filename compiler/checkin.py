"""A day's check-in, from one line or item by item."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from compiler.asking_back import without_questions
from compiler.catalogue import Language
from compiler.checkin_day import day_of, without_date
from compiler.checkin_note import note_of
from compiler.digests import Json
from compiler.issues import Issue
from compiler.numerals import decimal_text, with_digits
from compiler.quantities import Quantity, quantities
from compiler.readers import day_words, figures
from compiler.readers.body import LIKELY_POUNDS
from compiler.readers.items import ITEMS, value_of
from compiler.readers.labels import REST
from compiler.readers.plans import before_question, without_plans
from compiler.reading import Unclear
from compiler.reasons import Ask
from compiler.spelling import respell
from compiler.text import fold, is_too_long, opening, plain
from compiler.vocabulary import Cues

CHECKIN_FIELDS = (
    "weight_kg",
    "calories_kcal",
    "carbs_g",
    "protein_g",
    "fat_g",
    "meal_count",
    "water_l",
    "sleep_hours",
    "sleep_quality",
    "condition",
    "digestion",
    "stress",
    "exercise_kind",
    "exercise_minutes",
    "note",
)
WEIGHT_JUMP = Decimal("0.05")  # from the nearest recent weight; water alone moves it by 2 or 3%

_CUES = Cues("checkin", "cues")


@dataclass(frozen=True)
class Checkin:
    values: Json
    day: date | None = None  # None for a single item
    issues: tuple[Issue, ...] = ()
    doubted: Json = field(default_factory=dict)  # what a confirmable issue would let stand


class _Sheet:
    def __init__(self, language: Language, recent_weights: Sequence[str]) -> None:
        self.language = language
        self.recent_weights = [Decimal(str(weight)) for weight in recent_weights]
        self.values: Json = {}
        self.doubted: Json = {}
        self.asks: dict[str, Ask] = {}

    def enter_figure(self, item: str, candidates: Sequence[Quantity]) -> None:
        try:
            value = value_of(item, candidates)
        except Unclear as unclear:
            self.asks[item] = unclear.reason
            return
        if item == "weight_kg" and (doubt := self._doubt(Decimal(value), candidates)):
            self.asks[item], self.doubted[item] = doubt, value
        else:
            self.values[item] = value

    def enter_word(self, item: str, value: str | None) -> None:
        if value is not None:
            self.values[item] = value
        if (item, value) == ("exercise_kind", "none"):
            self.values["exercise_minutes"] = 0

    def _doubt(self, weight: Decimal, candidates: Sequence[Quantity]) -> Ask | None:
        if any(abs(weight / recent - 1) <= WEIGHT_JUMP for recent in self.recent_weights):
            return None
        is_bare = self.language == "en" and all(q.unit is None for q in candidates)
        if is_bare and weight >= LIKELY_POUNDS:
            return Ask.UNIT_UNCLEAR
        return Ask.WEIGHT_JUMP if self.recent_weights else None

    def checkin(self, day: date | None) -> Checkin:
        issues = tuple(
            Issue.about(item, self.asks[item], [self.doubted.get(item)], checkin=True)
            for item in ("day", *CHECKIN_FIELDS)
            if item in self.asks
        )
        values = {item: self.values[item] for item in CHECKIN_FIELDS if item in self.values}
        return Checkin(values, day, issues, self.doubted)


def read_checkin(
    text: str, *, language: Language, today: date, recent_weights: Sequence[str] = ()
) -> Checkin:
    sheet = _Sheet(language, recent_weights)
    start, rest = opening(text)
    words = plain(start)
    _read_items(_record(without_date(words)), sheet)
    day = today
    if sheet.values or sheet.asks:
        try:
            day = day_of(words, language, today)
        except Unclear as unclear:
            # Figures filed under the wrong day would overwrite that day's own.
            sheet = _Sheet(language, recent_weights)
            sheet.asks["day"] = unclear.reason
    note = note_of(start) if sheet.values and not rest else text
    sheet.enter_word("note", fold(note) or None)
    return sheet.checkin(day)


def read_item(
    field: str, text: str, *, language: Language, recent_weights: Sequence[str] = ()
) -> Checkin:
    """The reply to one step of the wizard."""
    sheet = _Sheet(language, recent_weights)
    if field == "note":
        sheet.enter_word(field, fold(text) or None)
    elif is_too_long(text):
        sheet.asks[field] = Ask.TOO_LONG
    else:
        _read_one(field, _record(plain(text)), sheet)
    if field not in sheet.values:
        sheet.asks.setdefault(field, Ask.UNREADABLE)
    return sheet.checkin(None)


def _record(words: str) -> str:
    """The words that record the day: no note, no questions and no plans."""
    words = without_questions(_CUES.note.split(words, maxsplit=1)[0], before_question)
    return without_plans(respell(with_digits(words), "checkin"))


def _read_items(words: str, sheet: _Sheet) -> None:
    done = day_words.activities(words)
    labels = [label for kind, label in done if kind != "none"]
    labels += [replace(label, item=REST) for kind, label in done if kind == "none"]
    for item, candidates in figures.assign(words, labels).items():
        sheet.enter_figure(item, candidates)
    night = _CUES.sleep_word.search(words) and _CUES.bedtime.search(words)
    if night and "sleep_hours" not in sheet.values:
        half = Decimal("0.5") * (bool(night["uphalf"]) - bool(night["bedhalf"]))
        sheet.values["sleep_hours"] = decimal_text(
            (int(night["up"]) - int(night["bed"])) % 12 + half
        )
        sheet.asks.pop("sleep_hours", None)
    sheet.enter_word("digestion", day_words.digestion(words))
    sheet.enter_word("stress", day_words.stress(words))
    sheet.enter_word("exercise_kind", day_words.exercise_kind({kind for kind, _ in done}))
    if sheet.values.get("exercise_minutes") == 0:
        sheet.values.setdefault("exercise_kind", "none")
    if sheet.values or day_words.is_stress_scored(words):
        for item in day_words.topics(words) - sheet.values.keys():
            sheet.asks[item] = Ask.UNREADABLE


def _read_one(item: str, words: str, sheet: _Sheet) -> None:
    if item in ITEMS:
        units = ITEMS[item].units
        if candidates := [q for q in quantities(words) if q.kind in units]:
            sheet.enter_figure(item, figures.standing(item, candidates))
        elif item == "exercise_minutes" and _CUES.bare_no.search(words):
            sheet.values[item] = 0
    elif item == "digestion":
        is_normal = _CUES.bare_normal.search(words) and "않" not in words
        sheet.enter_word(item, day_words.digestion(words) or ("normal" if is_normal else None))
    elif item == "stress":
        sheet.enter_word(item, day_words.stress(words) or day_words.stress(f"스트레스 {words}"))
    else:
        kind = day_words.exercise_kind({kind for kind, _ in day_words.activities(words)})
        sheet.enter_word(item, kind or ("none" if _CUES.bare_no.search(words) else None))
