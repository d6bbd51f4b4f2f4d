"""What of a customer may leave for a model."""

import re

from coaching.drafts.policy import VOCABULARY, fold, meanings, patterns
from compiler.digests import Json
from compiler.screening.screen import screen

# An allow-list, so that a field added later stays home until someone decides otherwise.
_SHARED_FIELDS = (
    "height_cm",
    "weight_kg",
    "activity_category",
    "activity_rationale",
    "goal_type",
    "target_weight_kg",
    "target_date",
    "allergies",
    "intolerances",
    "disliked_foods",
    "dietary_preferences",
    "cooking_access",
    "budget_band",
    "meal_count",
    "schedule_constraints",
)
_FREE_TEXT = ("activity_rationale", "cooking_access", "schedule_constraints")


def is_sensitive(text: str) -> bool:
    return bool(meanings("sensitive", text) or screen(text))


def redact(text: str) -> str:
    """Blanks contact details, and names where the sentence announces one."""
    text = fold(text)
    for kind in VOCABULARY["identifying"]:
        for pattern in patterns("identifying", kind):
            text = pattern.sub("…", text)
    return text


def without_name(written: Json, name: str) -> Json:
    """A profile, a day or a message, with the customer's own name blanked in its free text."""
    parts = {name, *name.split()}
    if re.fullmatch("[가-힣]{3}", name):
        parts.add(name[1:])  # the given name
    spellings = [re.escape(part) for part in sorted(parts, key=len, reverse=True) if len(part) > 1]
    if not spellings:
        return written
    pattern = re.compile(rf"(?<![a-z])(?:{'|'.join(spellings)})(?![a-z])", re.IGNORECASE)
    texts = written.keys() & {*_FREE_TEXT, "note", "text"}
    return written | {key: pattern.sub("…", written[key]) for key in texts}


def shared_profile(profile: Json) -> Json:
    """An innocent question can get a sensitive answer: "Tuesdays I have dialysis"."""
    shared = {field: profile[field] for field in _SHARED_FIELDS if field in profile}
    for field, value in list(shared.items()):
        if isinstance(value, dict):
            shared[field] = [redact(item) for item in value["items"] if not is_sensitive(item)]
        elif field in _FREE_TEXT:
            shared[field] = None if is_sensitive(value) else redact(value)
    return shared
