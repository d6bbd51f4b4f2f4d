"""The 22 fields of a profile, in the order they are asked."""

from collections.abc import Callable
from dataclasses import dataclass

from compiler.readers import body, dates
from compiler.readers.choices import one_of
from compiler.readers.foods import food_list, read_long_list
from compiler.readers.free_text import read_free_text
from compiler.readers.health import denial_or_hold
from compiler.readers.meals import read_meal_count
from compiler.readers.preferences import read_preferences
from compiler.reading import Answer, Reading, Setting, Unclear
from compiler.reasons import Ask, Hold
from compiler.restrictions import RESTRICTING_FIELDS
from compiler.text import MAX_TEXT_LENGTH, fold, is_too_long


@dataclass(frozen=True)
class FieldSpec:
    name: str
    reader: Callable[[Answer, Setting], Reading]
    needs: tuple[str, ...] = ()  # earlier fields that the reader may lean on
    sensitive: bool = False  # never asked twice: whatever is not a clear no is a hold

    def read(self, text: str, setting: Setting) -> Reading:
        try:
            if is_too_long(text):
                if self.reader is read_free_text and len(text) <= MAX_TEXT_LENGTH:
                    return Reading(fold(text))
                if self.name in RESTRICTING_FIELDS:
                    return read_long_list(self.name, text)
                raise Unclear(Ask.TOO_LONG)
            return self.reader(Answer(text), setting)
        except Unclear as unclear:
            if self.sensitive:
                return Reading(understood=False, hold=Hold.UNCLEAR)
            return Reading(understood=False, ask=unclear.reason)


def _choice(name: str) -> FieldSpec:
    return FieldSpec(name, one_of(name))


def _foods(name: str) -> FieldSpec:
    return FieldSpec(name, food_list(name))


def _sensitive(name: str, hold: Hold) -> FieldSpec:
    return FieldSpec(name, denial_or_hold(name, hold), sensitive=True)


FIELDS = {
    spec.name: spec
    for spec in (
        FieldSpec("date_of_birth", dates.read_birth_date),
        _choice("equation_sex_basis"),
        FieldSpec("height_cm", body.read_height),
        FieldSpec("weight_kg", body.read_weight),
        _choice("activity_category"),
        FieldSpec("activity_rationale", read_free_text),
        _choice("goal_type"),
        FieldSpec("target_weight_kg", body.read_target_weight, needs=("weight_kg",)),
        FieldSpec("target_date", dates.read_target_date),
        _foods("allergies"),
        _foods("intolerances"),
        _foods("religious_ethical_exclusions"),
        _foods("disliked_foods"),
        FieldSpec("dietary_preferences", read_preferences),
        _sensitive("conditions", Hold.CONDITION),
        _sensitive("medications", Hold.MEDICATION),
        _sensitive("pregnancy_breastfeeding", Hold.PREGNANCY),
        _sensitive("eating_disorder_risk", Hold.EATING_DISORDER),
        FieldSpec("cooking_access", read_free_text),
        _choice("budget_band"),
        FieldSpec("meal_count", read_meal_count),
        FieldSpec("schedule_constraints", read_free_text),
    )
}
FIELD_NAMES = tuple(FIELDS)
SENSITIVE_FIELDS = tuple(name for name, spec in FIELDS.items() if spec.sensitive)
