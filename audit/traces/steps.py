"""One trace, worked out again step by step."""

from fractions import Fraction

from audit.canonical import Json
from audit.findings import Check, show
from audit.shapes import DECIMAL
from audit.traces.formulas import NoResult
from audit.traces.holders import TRACE
from audit.traces.packs import RULE_ID, Pack


def check_trace(check: Check, trace: Json, packs: dict[str, Pack]) -> list[str]:
    """Returns the rules of the pack that it used. A finding may quote a result, never an input."""
    if not check.fits("trace", trace, TRACE):
        return []
    name, pack_id, steps = f"trace {show(trace['figure'])}", trace["pack_id"], trace["steps"]
    pack = packs.get(pack_id)
    if pack is None:
        check.fail(name, f"a valid pack {show(pack_id)}", "none")
        return []
    check.equal(f"{name}: pack_digest", pack.digest, trace["pack_digest"])
    check.that(steps, f"{name}: steps", "at least one", "none")
    used = []
    for index, step in enumerate(steps):
        what = f"{name}, step {index + 1}"
        if _check_step(check, what, step, pack_id, pack):
            used.append(step["rule"])
        check.that(step not in steps[:index], what, "a new step", "an earlier one again")
        later = steps[index + 1 :]
        feeds = not later or any(Fraction(step["result"]) in _values(other) for other in later)
        check.that(feeds, what, "a result that a later step takes", "none that does")
    return used


def _check_step(check: Check, what: str, step: Json, pack_id: str, pack: Pack) -> bool:
    """Says whether its rule exists."""
    prefix, _, rule_id = step["rule"].partition(":")
    if prefix != pack_id or not RULE_ID.test(rule_id):
        check.fail(f"{what}: rule", f"{pack_id}:<rule_id>", show(step["rule"]))
        return False
    formula = pack.rules.get(rule_id)
    if formula is None:
        check.fail(f"{what}: rule", f"a rule of {pack_id}", step["rule"])
        return False
    if formula.inputs != step["inputs"].keys():
        expected, found = (
            ", ".join(map(show, sorted(names))) or "none"
            for names in (formula.inputs, step["inputs"])
        )
        check.fail(f"{what}: inputs", expected, found)
        return True
    try:
        check.equal(f"{what}: result of {rule_id}", formula.result(step["inputs"]), step["result"])
    except NoResult as error:
        check.fail(f"{what}: {rule_id}", "inputs that give a result", str(error))
    return True


def _values(step: Json) -> set[Fraction]:
    lists = (value if isinstance(value, list) else [value] for value in step["inputs"].values())
    return {Fraction(value) for values in lists for value in values if DECIMAL.test(value)}
