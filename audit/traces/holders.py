"""Where traces are kept, and that each stored figure is the result of its trace."""

from fractions import Fraction

from audit.canonical import Json
from audit.findings import Check, show
from audit.shapes import ANY, DECIMAL, DIGEST, INTEGER, TEXT

TRACE = {
    "figure": TEXT,
    "pack_id": TEXT,
    "pack_digest": DIGEST,
    "steps": [{"rule": TEXT, "inputs": {"*": (TEXT, [TEXT])}, "result": DECIMAL}],
}
_TRACED = ("target", "average", "total", "difference")
_UNTRACED = ("logged", "estimated", "profile", "count", "trend")
_UNITS = ("kcal", "g", "kg", "l", "hours", "minutes", "days", "score")
EVIDENCE = {
    "facts": {"*": {"value": DECIMAL, "unit": _UNITS, "source": _TRACED + _UNTRACED}},
    "traces": [TRACE],
    "topics?": [TEXT],
    "plan?": ANY,
}

_DAILY = ("calories_kcal", "protein_g", "carbs_g", "fat_g")
_FIGURES = (*_DAILY, "resting_kcal", "expenditure_kcal", "floor_kcal")
_TARGET_FACTS = {f"{figure.partition('_')[0]}_target": figure for figure in _DAILY}
_HOLDER = {"traces": [TRACE], "*": ANY}
_TARGETS = dict.fromkeys(_FIGURES, INTEGER) | {"per_meal": dict.fromkeys(_DAILY, INTEGER)}


def check_targets(check: Check, targets: Json) -> None:
    if check.fits("targets", targets, _HOLDER | _TARGETS):
        figures = {name: targets[name] for name in _FIGURES}
        figures |= {f"meal_{name}": targets["per_meal"][name] for name in _DAILY}
        _check_figures(check, figures, targets["traces"])


def check_adjustment(check: Check, adjustment: Json) -> None:
    if check.fits("adjustment", adjustment, _HOLDER | {"calories_kcal": INTEGER}):
        _check_figures(check, {"calories_kcal": adjustment["calories_kcal"]}, adjustment["traces"])


def check_evidence(check: Check, evidence: Json) -> None:
    if check.fits("run.evidence", evidence, EVIDENCE):
        figures = {
            _TARGET_FACTS.get(name, name) if fact["source"] == "target" else name: fact["value"]
            for name, fact in evidence["facts"].items()
            if fact["source"] in _TRACED
        }
        _check_figures(check, figures, evidence["traces"])


def _check_figures(check: Check, figures: dict[str, Json], traces: list[Json]) -> None:
    for name, value in figures.items():
        own = [trace["steps"] for trace in traces if trace["figure"] == name]
        if check.equal(f"traces of the figure {show(name)}", 1, len(own)):
            agrees = own[0] and Fraction(own[0][-1]["result"]) == Fraction(value)
            check.that(agrees, f"the figure {show(name)}", "its trace's result", "another value")
