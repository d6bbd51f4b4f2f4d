"""Checks a bundle in three rounds: its files, its chains, and what they are said to prove.

A round builds on the one before, so it begins only if that found nothing.
"""

from contextlib import closing

from audit.bundle import formats, receipts
from audit.bundle.candidate import check_candidate
from audit.bundle.files import Bundle
from audit.bundle.golden import check_golden
from audit.bundle.loading import load_runs, load_transcripts
from audit.bundle.matrix import check_citations, check_matrix
from audit.bundle.run import Run
from audit.findings import Report, place, show_key
from audit.record.chain import check_lifecycle
from audit.record.scratch import Scratch

_RECEIPTS = {
    formats.OBSERVER: receipts.observer_subscription,
    formats.TRANSPORT: receipts.transport_receipts,
    formats.CLEANUP: receipts.cleanup_receipt,
}


def check_bundle(bundle: Bundle, report: Report) -> None:
    optional = check_candidate(bundle, report)
    check_citations(bundle, report)
    if report.ok:
        runs = load_runs(bundle, report)
        check_chains(bundle, runs, report)
        load_transcripts(bundle, runs, report)
        _check_listing(bundle, optional, runs, report)
        if report.ok:
            check_claims(bundle, runs, report)


def check_chains(bundle: Bundle, runs: dict[str, Run], report: Report) -> None:
    build = bundle.documents[formats.CANDIDATE]["parts"]["inventory"]
    with closing(Scratch()) as scratch:
        for run in runs.values():
            life = check_lifecycle(run.stored(bundle.path), scratch, report)
            check = report.at(place(run.id, 1))
            check.equal(
                "build (the candidate's inventory)", build, run.events[0]["data"].get("build")
            )
            check.that(not life.erased, "the run", "no erasure", "one")


def _check_listing(
    bundle: Bundle, optional: set[str], runs: dict[str, Run], report: Report
) -> None:
    archives = {run.archive for run in runs.values() if run.all("seal")}
    expected = {*formats.REQUIRED, *optional, *archives}
    for name in sorted(expected ^ bundle.files.keys()):
        sides = ("it in the bundle", "none") if name in expected else ("no such file", "one")
        report.at(show_key(name)).fail("the file", *sides)


def check_claims(bundle: Bundle, runs: dict[str, Run], report: Report) -> None:
    golden, fixture = next(iter(runs.values())), bundle.documents[formats.FIXTURE]
    with report.stopping("the golden pass"):
        check_golden(report.at("the golden pass"), golden, fixture)
    for name, work_out in _RECEIPTS.items():
        with report.stopping(name):
            check = report.at(name)
            check.equal("its JSON", work_out(check, golden, fixture), bundle.documents[name])
    check_matrix(bundle, runs, report)
