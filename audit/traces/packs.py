"""The checker's own loader of rule packs."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from audit.canonical import digest
from audit.findings import Check, Report, show
from audit.shapes import DECIMAL, TEXT, Kind, pattern
from audit.traces.formulas import BadFormula, Formula

PACK_ID = pattern("a pack id", "[a-z0-9-]{1,64}")
RULE_ID = pattern("a rule id", "[a-z0-9_]{1,64}")
_STEP = Kind("a positive decimal string", lambda value: DECIMAL.test(value) and Fraction(value) > 0)
_RULE = {
    "gives": TEXT,
    "formula": TEXT,
    "table?": {"*": DECIMAL},
    "round_to": _STEP,
    "source": TEXT,
    "note?": TEXT,
}
_PACK = {"pack_id": PACK_ID, "sources": {"*": TEXT}, "rules": {"*": _RULE}}


@dataclass(frozen=True)
class Pack:
    digest: str
    rules: dict[str, Formula]


def load_packs(folder: Path, report: Report) -> dict[str, Pack]:
    """Every valid pack, by id. The others are findings."""
    files = sorted(folder.glob("*.json"))
    report.at("the packs' folder").that(files, "its packs", "at least one", "none")
    loaded = {file.stem: _load(file, report.at(file.name)) for file in files}
    return {pack_id: pack for pack_id, pack in loaded.items() if pack}


def _load(file: Path, check: Check) -> Pack | None:
    before = check.report.total_findings
    pack = check.parse("pack", file.read_bytes(), _PACK)
    if not pack:
        return None
    check.equal("pack_id", file.stem, pack["pack_id"])
    check.that(pack["rules"], "rules", "at least one", "none")
    rules = {}
    for rule_id, rule in pack["rules"].items():
        what = f"rule {show(rule_id)}"
        check.fits(what, rule_id, RULE_ID)
        check.that(rule["source"] in pack["sources"], what, "a listed source", show(rule["source"]))
        try:
            rules[rule_id] = Formula(rule["formula"], rule.get("table", {}), rule["round_to"])
        except BadFormula as error:
            check.fail(what, "a formula", str(error))
    return Pack(digest(pack), rules) if check.report.total_findings == before else None
