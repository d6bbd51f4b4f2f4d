"""The questions as they are asked, and canonical values in natural words."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from compiler.catalogue import Catalogue, Language
from compiler.checkin import CHECKIN_FIELDS
from compiler.knowledge import OTHER
from compiler.restrictions import food_name

CATALOGUE = Catalogue("compiler", "profile", "checkin", "reasons")


def key_of(part: str, field: str, checkin: bool) -> str:
    return f"{'checkin.' if checkin else ''}{field}.{part}"


def label(
    field: str, language: Language, checkin: bool = False, *, in_sentence: bool = False
) -> str:
    name = CATALOGUE.text(language, key_of("label", field, checkin))
    return name.lower() if in_sentence else name


def example(field: str, language: Language, checkin: bool = False) -> str:
    return CATALOGUE.text(language, key_of("example", field, checkin))


def prompt(field: str, language: Language, checkin: bool = False) -> str:
    question = CATALOGUE.text(language, key_of("prompt", field, checkin))
    has_example = key_of("example", field, checkin) in CATALOGUE.messages(language)
    if not has_example or len(choices(field, language, checkin)) > 1:
        return question
    sample = example(field, language, checkin)
    return CATALOGUE.text(language, "with_example", question=question, example=sample)


def choices(field: str, language: Language, checkin: bool = False) -> tuple[str, ...]:
    """Button labels. Each compiles when it is typed as the answer."""
    listed = CATALOGUE.messages(language).get(key_of("choices", field, checkin))
    return tuple(listed.split("|")) if listed else ()


def describe(field: str, value: Any, language: Language, checkin: bool = False) -> str:
    messages = CATALOGUE.messages(language)
    if value is None:
        return messages["value.unset"]
    if isinstance(value, bool):
        return messages["value.yes" if value else "value.no"]
    if isinstance(value, Mapping):
        names = [_item_name(item, language) for item in value["items"]]
        return ", ".join(names) or messages["value.none"]
    if field in ("date_of_birth", "target_date"):
        day = date.fromisoformat(value)
        month = messages["value.months"].split("|")[day.month - 1]
        return CATALOGUE.text(language, "value.date", year=day.year, month=month, day=day.day)
    if named := messages.get(key_of(f"value.{value}", field, checkin)):
        return named
    key = key_of("value", field, checkin)
    return CATALOGUE.text(language, key, value=value) if key in messages else str(value)


def describe_checkin(values: Mapping[str, Any], language: Language) -> str:
    """One line, in the order of the check-in. The note is left to the caller to quote."""
    shown = [field for field in CHECKIN_FIELDS if field in values and field != "note"]
    if values.get("exercise_kind") == "none" and "exercise_minutes" in shown:
        shown.remove("exercise_minutes")
    return " · ".join(
        f"{label(field, language, True)} {describe(field, values[field], language, True)}"
        for field in shown
    )


def describe_reason(reason: str, language: Language) -> str:
    """For the coach."""
    return CATALOGUE.text(language, f"reason.{reason}")


def _item_name(item: str, language: Language) -> str:
    if item.startswith(OTHER):
        return item.removeprefix(OTHER)
    return CATALOGUE.messages(language).get(f"item.{item}") or food_name(item, language)
