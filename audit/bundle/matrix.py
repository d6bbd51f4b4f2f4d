"""The adversarial matrix: all 13 branches are there, and each is backed by its runs."""

from collections.abc import Callable

from audit.bundle import fault_branches, intake_branches
from audit.bundle.files import Bundle
from audit.bundle.formats import FIXTURE, MATRIX, TRANSCRIPTS
from audit.bundle.golden import ANSWER, first_answers
from audit.bundle.run import Run
from audit.bundle.trial import Trial
from audit.canonical import Json, digest, sha256
from audit.findings import Check, Report
from audit.shapes import ANY, TEXT

# In the matrix's order, with their numbers of runs. A function's name is its branch's.
_BRANCHES: list[tuple[Callable[..., None], int]] = [
    (intake_branches.model_questions, 1),
    (intake_branches.ambiguous_height, 1),
    (intake_branches.goal_against_target, 2),
    (intake_branches.holds, 4),
    (intake_branches.stale_digests, 1),
    (intake_branches.later_field, 1),
    (intake_branches.crash_after_reconciliation, 1),
    (fault_branches.failed_generation, 1),
    (fault_branches.failed_card_edit, 1),
    (fault_branches.unknown_delivery, 1),
    (fault_branches.failed_cleanup, 1),
    (fault_branches.two_cleanups, 1),
    (intake_branches.preview, 1),
]
_WITH_ANSWERS = range(2, 11)


def check_citations(bundle: Bundle, report: Report) -> None:
    matrix = bundle.documents[MATRIX]
    cited = "(as the matrix cites it)"
    found = digest(bundle.documents[FIXTURE])
    report.at(FIXTURE).equal(f"its digest {cited}", matrix["fixture"], found)
    found = sha256(bundle.files[TRANSCRIPTS])
    report.at(TRANSCRIPTS).equal(f"its SHA-256 {cited}", matrix["transcripts"], found)


def check_matrix(bundle: Bundle, runs: dict[str, Run], report: Report) -> None:
    branches, fixture = bundle.documents[MATRIX]["branches"], bundle.documents[FIXTURE]
    if not _lists_every_run(report.at(MATRIX), branches, list(runs)):
        return
    for (prove, count), branch in zip(_BRANCHES, branches, strict=True):
        number = branch["branch"]
        check = report.at(f"{MATRIX}, branch {number} ({branch['name']})")
        cases = fixture["cases"].get(str(number), [None])
        if not check.equal("the fixture's cases", count, len(cases)):
            continue
        with report.stopping(check.where):
            trials = [
                _trial(check, runs[window["lifecycle"]], window, case, fixture)
                for window, case in zip(branch["runs"], cases, strict=True)
            ]
            for trial in trials:
                if trial.case:
                    _check_case(trial)
                if number in _WITH_ANSWERS:
                    _check_answers(trial)
            prove(*trials)


def _lists_every_run(check: Check, branches: list[Json], lifecycles: list[str]) -> bool:
    expected = [
        {"branch": number, "name": prove.__name__, "runs": count}
        for number, (prove, count) in enumerate(_BRANCHES, 1)
    ]
    listed = [window["lifecycle"] for branch in branches for window in branch["runs"]]
    return (
        check.equal("branches", expected, [row | {"runs": len(row["runs"])} for row in branches])
        and check.equal("the run of branch 1 (the golden pass)", lifecycles[0], listed[0])
        and check.equal("the runs, sorted", sorted(lifecycles), sorted(listed))
    )


def _trial(check: Check, run: Run, window: Json, case: Json, fixture: Json) -> Trial:
    before, after = window["before"], window["after"]
    inside = before <= after <= len(run.events)
    check.that(inside, "the window", f"one within {len(run.events)}", f"{before} to {after}")
    check.equal("events", run.types(before, after), window["events"])
    check.equal("head", run.events[-1]["digest"], window["head"])
    return Trial(check, run, before, after, case, fixture)


def _check_case(trial: Trial) -> None:
    run, shown, change = trial.run, trial.case["shown"], trial.case["revise"]
    if shown:
        calls = run.showing(shown, "coach") + run.showing(shown, "customer")
        run.first("calls with the case's text", calls)
    if change:
        made = []
        for event in run.all("revise"):
            answer = run.blob(event, "answer", ANSWER | {"*": ANY})
            after = next(e for e in run.all("reconcile") if e["revision"] > event["revision"])
            value = run.blob(after, "reconciliation")["record"]["canonical"].get(answer["field"])
            made.append({"field": answer["field"], "text": answer["text"], "value": value})
        trial.check.that(change in made, "the case's revise", "a revision like it", "none")


def _check_answers(trial: Trial) -> None:
    check, run, case = trial.check, trial.run, trial.case
    answers = trial.fixture["answers"] | case["answers"]
    check.agrees("the first answers", "the case's", answers, first_answers(check, run))
    reconcile = run.first("reconcile events", run.all("reconcile"))
    holds = [{"field": TEXT, "reason": TEXT, "*": ANY}]
    shape = {"record": {"holds": holds, "*": ANY}, "*": ANY}
    record = run.blob(reconcile, "reconciliation", shape)["record"]
    check.equal("issues", case["issues"], [issue["id"] for issue in record["issues"]])
    found = [{"field": hold["field"], "reason": hold["reason"]} for hold in record["holds"]]
    check.equal("holds", case["holds"], found)
    check.equal("missing answers", 0, len(record["missing"]))
