"""A portion in words: 반 공기, 1½ cups, 150 g."""

from coaching.foods.food import WORDING
from compiler.catalogue import Language

_FRACTIONS = {0: "", 0.25: "¼", 0.33: "⅓", 0.5: "½", 0.67: "⅔", 0.75: "¾"}


def portion_text(count: float, unit: str, language: Language) -> str:
    one, _, several = WORDING.text(language, f"unit.{unit}").partition("|")
    whole, part = int(count), round(count % 1, 2)
    if unit == "gram":
        return f"{max(round(count), 1):,}{one}"
    name = several if several and count > 1 else one
    if part == 0.5:
        return WORDING.text(
            language, "count.and_half" if whole else "count.half", n=whole, unit=name
        )
    return WORDING.text(language, "count.plain", n=number_text(count), unit=name)


def number_text(count: float) -> str:
    fraction = _FRACTIONS.get(round(count % 1, 2))
    return f"{count:.2g}" if fraction is None else f"{int(count) or ''}{fraction}" or "0"
