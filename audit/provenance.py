"""`provenance`: works every stored figure out again from the rule pack on the disk."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from audit.bundle.candidate import INSTALLED
from audit.bundle.files import open_bundle
from audit.bundle.loading import load_runs
from audit.canonical import Json, ref_of
from audit.findings import Check, Report, place
from audit.folder import open_folder
from audit.record.formats import EVENT
from audit.record.runs import RUN
from audit.record.state import Stored
from audit.shapes import ANY
from audit.traces.holders import check_adjustment, check_evidence, check_targets
from audit.traces.packs import Pack, load_packs
from audit.traces.steps import check_trace
from audit.verify import holds_bundle

PACKS = Path("coaching", "packs")  # under the installed packages
_HOLDERS = {"targets": check_targets, "adjustment": check_adjustment, "run": check_evidence}
_STATUSES = ("validated", "refused", "no_trace", "erased", "violated")


def provenance(path: Path, packs_folder: Path = INSTALLED / PACKS) -> Json:
    """The report. It names no time and no path of its own, so it is the same on every run."""
    report = Report()
    packs: dict[str, Pack] = {}
    cases: list[Json] = []
    rules: set[str] = set()
    with report.stopping():
        packs = load_packs(packs_folder, report)
        for stored in _lifecycles(path, report):
            for event in _events(stored, report):
                for holder in _HOLDERS:
                    if holder in event["blobs"]:
                        cases.append(_case(stored, event, holder, packs, rules))
    traces = sum(case["traces"] for case in cases if case["status"] == "validated")
    statuses = Counter(case["status"] for case in cases)
    if report.ok and not statuses["violated"]:
        report.at("the record").that(traces, "validated traces", "at least one", "none")
    return {
        "format": "kkini.provenance/1",
        "ok": report.ok and not statuses["violated"],
        "problems": [str(finding) for finding in report.findings],
        "packs": {pack_id: pack.digest for pack_id, pack in packs.items()},
        "total": {status: statuses[status] for status in _STATUSES}
        | {"traces_validated": traces, "rules_seen": sorted(rules)},
        "cases": cases,
    }


def complaints(result: Json) -> list[str]:
    return [*result["problems"], *(line for case in result["cases"] for line in case["violations"])]


def _lifecycles(path: Path, report: Report) -> Iterator[Stored]:
    if holds_bundle(path):
        runs = load_runs(open_bundle(path, report), report)
        yield from (run.stored(path) for run in runs.values())
    else:
        with open_folder(path) as folder:
            yield from (stored for stored, _ in folder.lifecycles(report))


def _events(stored: Stored, report: Report) -> Iterator[Json]:
    for revision, (_, body) in enumerate(stored.events(), 1):
        if event := report.at(place(stored.id, revision)).parse("event", body, EVENT):
            yield event


def _case(stored: Stored, event: Json, holder: str, packs: dict[str, Pack], seen: set[str]) -> Json:
    report = Report()
    check = report.at(place(stored.id, event["revision"]))
    status = "erased"
    traces: list[Json] = []
    rules: set[str] = set()
    if not stored.erased:
        with report.stopping():
            status, traces = _traces(check, _blob(check, stored, event["blobs"][holder]), holder)
            rules = {rule for trace in traces for rule in check_trace(check, trace, packs)}
    seen |= rules
    return {
        "lifecycle": stored.id,
        "revision": event["revision"],
        "holder": holder,
        "status": status if report.ok else "violated",
        "traces": len(traces),
        "rules": len(rules),
        "violations": [str(finding) for finding in report.findings],
    }


def _blob(check: Check, stored: Stored, ref: str) -> Json:
    body = stored.blob(ref)
    blob = check.parse("the blob", body, {"*": ANY}, stop=True)
    if isinstance(body, bytes):
        check.equal("the ref of its body", ref, ref_of(stored.secret or b"", body))
    return blob


def _traces(check: Check, blob: Json, holder: str) -> tuple[str, list[Json]]:
    """The case's status if nothing is violated, and its traces."""
    if holder == "run":
        check.fits("run", blob, RUN, stop=True)
        stages = {stage["name"]: stage["payload"] for stage in blob["stages"]}
        if blob["shape"] == "refused" and "evidence" not in stages:
            return "refused", []
        blob = stages.get("evidence")
    _HOLDERS[holder](check, blob)
    traces = blob.get("traces") if isinstance(blob, dict) else None
    return ("validated", traces) if traces and isinstance(traces, list) else ("no_trace", [])
