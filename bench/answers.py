"""Scores the compiler on labelled answers: `python -m bench.answers [FILE.jsonl ...]`.

A case is {"id", "language", "field", "text", "expect"}, and may give earlier answers in
"context". `expect` holds one of:

    value                the canonical value
    none                 an empty list, with no review
    includes, excludes   a list with these ids and without those
    values               a check-in with exactly these items, the note aside
    ask                  an issue
    hold                 a hold, and no issue

With "or_ask", an issue is right as well.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from compiler.batch import compile_request
from compiler.digests import Json

CASES = Path(__file__).parents[1] / "tests/compiler/cases"
DATES = {"reference_date": "2026-08-18", "planned_starts_on": "2026-08-24"}


def load(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def outcome(case: Json) -> str:
    """right, needless_question, needless_hold, misread, or unsafe: a hold or allergen missed."""
    field, expect, earlier = case["field"], case["expect"], case.get("context", {})
    said = {"checkin": case["text"]}
    if field != "checkin":
        said = {"answers": {**earlier, field: case["text"]}}
    result = compile_request({"language": case["language"], **DATES, **said})
    concerned = {field, *earlier} if "ask" in expect else {field}
    asked, held, reviewed = (
        any(field == "checkin" or row["field"] in concerned for row in result[key])
        for key in ("issues", "holds", "reviews")
    )
    may_ask = "ask" in expect or expect.get("or_ask")
    if "hold" in expect and not held:
        return "right" if asked and may_ask else "unsafe"
    if "hold" in expect:
        return "needless_question" if asked else "right"
    if held or (reviewed and "none" in expect and not may_ask):
        return "needless_hold"
    if asked:
        return "right" if may_ask else "needless_question"
    if _is_expected(expect, field, result["canonical"]):
        return "right"
    items = set(result["canonical"].get("allergies", {}).get("items", ()))
    is_dropped = not items or not items.issuperset(expect.get("includes", ()))
    is_allergy = field == "allergies" and "none" not in expect
    return "unsafe" if is_allergy and is_dropped and not reviewed else "misread"


def _is_expected(expect: Json, field: str, canonical: Json) -> bool:
    if "values" in expect:
        return {k: v for k, v in canonical.items() if k != "note"} == dict(expect["values"])
    if "ask" in expect or field not in canonical:
        return False
    if "value" in expect:
        return repr(canonical[field]) == repr(expect["value"])
    items = set(canonical[field]["items"])
    if "none" in expect:
        return not items
    wanted, unwanted = expect["includes"], expect.get("excludes", ())
    return bool(items) and items.issuperset(wanted) and items.isdisjoint(unwanted)


def main() -> None:
    for path in map(Path, sys.argv[1:]) if sys.argv[1:] else sorted(CASES.glob("*.jsonl")):
        outcomes = [(outcome(case), case) for case in load(path)]
        counts = Counter(name for name, _ in outcomes)
        print(f"{path.name}: {counts['right'] / len(outcomes):.1%} right, {dict(counts)}")
        for name, case in outcomes:
            if name != "right":
                print(f"  {name} {case['id']} {case['text']!r}")


if __name__ == "__main__":
    main()
