"""Reads the runs out of a bundle's four JSON Lines files."""

from collections.abc import Iterator

from audit.bundle import formats
from audit.bundle.files import Bundle
from audit.bundle.run import Run
from audit.canonical import Json
from audit.findings import CannotCheck, Check, Report, place
from audit.shapes import ANY


def load_runs(bundle: Bundle, report: Report) -> dict[str, Run]:
    """By lifecycle, the golden pass first. Stops at a line that is not well-formed."""
    runs: dict[str, Run] = {}
    _load_chains(bundle, formats.GOLDEN_EVENTS, runs, report)
    if len(runs) != 1:
        raise CannotCheck(formats.GOLDEN_EVENTS, "its runs", "1", str(len(runs)))
    _load_chains(bundle, formats.BRANCH_EVENTS, runs, report)
    for check, line in _lines(bundle, formats.BLOBS, report):
        is_secret = "secret" in line
        check.fits("line", line, formats.SECRET_LINE if is_secret else formats.BLOB_LINE, stop=True)
        run = _run_of(check, line, runs)
        check.that(is_secret == (run.secret is None), "the run's secret", "one, first", "not so")
        if is_secret:
            run.secret = bytes.fromhex(line["secret"])
        else:
            check.that(line["blob"] not in run.blobs, "blob", "a new one", "an earlier one again")
            run.blobs[line["blob"]] = line["body"]
    for run in runs.values():
        if run.secret is None:
            raise CannotCheck(formats.BLOBS, place(run.id), "its secret", "none")
    return runs


def load_transcripts(bundle: Bundle, runs: dict[str, Run], report: Report) -> None:
    for check, line in _lines(bundle, formats.TRANSCRIPTS, report):
        check.fits("line.kind", line.get("kind"), tuple(formats.LINES), stop=True)
        shape = formats.LINE | formats.LINES[line["kind"]]
        if line["kind"] == "act":
            check.fits("line.act", line.get("act"), tuple(formats.ACTS), stop=True)
            shape |= formats.ACTS[line["act"]]
        check.fits("line", line, shape, stop=True)
        run = _run_of(check, line, runs)
        _check_order(check, line, run.lines[-1] if run.lines else {"n": 0, "revision": 0})
        run.lines.append(line)
    for run in runs.values():
        check = report.at(f"{formats.TRANSCRIPTS}, {place(run.id)}")
        if check.that(run.lines, "its lines", "some", "none"):
            check.equal("its last line", "end", run.end["kind"])
            check.equal("its last revision", len(run.events), run.end["revision"])


def _check_order(check: Check, line: Json, last: Json) -> None:
    check.equal("n", last["n"] + 1, line["n"])
    check.that(last.get("kind") != "end", "after the end", "no line", line["kind"])
    if line["kind"] == "commit":
        rises = line["revision"] > last["revision"]
        check.that(rises, "revision", f"over {last['revision']}", str(line["revision"]))
    else:
        check.equal("revision", last["revision"], line["revision"])
    if line["kind"] == "update":
        either = (line["text"] is None) != (line["button"] is None)
        check.that(either, "the update", "a text or a button", "both or neither")


def _load_chains(bundle: Bundle, name: str, runs: dict[str, Run], report: Report) -> None:
    run = None
    for check, line in _lines(bundle, name, report):
        if run and "seal" in line:
            check.fits("line", line, formats.SEAL_LINE, stop=True)
            last = run.events[-1]
            end = {"lifecycle": run.id, "revision": last["revision"], "head": last["digest"]}
            check.equal("seal", end, line["seal"])
            run = None
            continue
        check.fits("event", line, formats.EVENT_LINE, stop=True)
        if run is None:
            check.that(line["lifecycle"] not in runs, "the run", "a new one", line["lifecycle"])
            run = runs[line["lifecycle"]] = Run(line["lifecycle"])
        run.events.append(line)
    if run:
        report.at(name).fail(place(run.id), "its final seal", "the end of the file")


def _lines(bundle: Bundle, name: str, report: Report) -> Iterator[tuple[Check, Json]]:
    for number, raw in enumerate(bundle.files[name].splitlines(), 1):
        check = report.at(f"{name}, line {number}")
        yield check, check.parse("line", raw, {"*": ANY}, stop=True)


def _run_of(check: Check, line: Json, runs: dict[str, Run]) -> Run:
    if line["lifecycle"] not in runs:
        raise CannotCheck(check.where, "lifecycle", "one with a chain", line["lifecycle"])
    return runs[line["lifecycle"]]
