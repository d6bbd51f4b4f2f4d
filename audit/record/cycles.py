"""What must hold for a cycle's moves: only the approved text is sent, and only once."""

from collections.abc import Callable

from audit.canonical import Json, digest
from audit.record.engagement import needs_model_consent
from audit.record.runs import check_run
from audit.record.scratch import Cycle
from audit.record.state import Step


def _queue(step: Step, cycle: Cycle) -> None:
    step.check.equal("the engagement", "ACTIVE", step.life.phase)
    stage_of = step.life.scratch.cycle
    for replaced in step.data.get("replaces", ()):
        what = f"the cycle {replaced} that it replaces"
        step.check.that(stage_of(replaced).stage, what, "a cycle of this lifecycle", "none")
    if repeats := step.data.get("repeats"):
        cycle.repeats = repeats
        step.check.equal("the cycle that it repeats", "UNDELIVERED", stage_of(repeats).stage)


def _run(step: Step, shapes: tuple[str, ...]) -> Json:
    """The run record, if it could be read."""
    step.check.fits("data.shape", step.data["shape"], shapes)
    run: Json = step.blobs.get("run")
    if "run" in step.blobs and check_run(step.check, run):
        step.check.report.runs += 1
        step.check.equal("data", {"root": run["root"], "shape": run["shape"]}, step.data)
        answered = any(stage["name"] == "raw_output" for stage in run["stages"])
    else:
        run, answered = None, step.data["shape"] == "model"
    if answered:
        needs_model_consent(step)
    return run


def _draft(step: Step, cycle: Cycle) -> None:
    cycle.text = step.refs["text"]
    run, text = _run(step, ("model", "built_in")), step.blobs.get("text")
    if run and text:
        step.check.agrees("text.text", "the run record's", run["text"], text["text"])


def _fail_generation(step: Step, cycle: Cycle) -> None:
    cycle.text = None
    ran = "root" in step.data
    step.check.equal("run records", int(ran), len(step.refs))
    if ran:
        _run(step, ("refused", "failed"))


def _edit(step: Step, cycle: Cycle) -> None:
    cycle.text = step.refs["text"]


def _copy(step: Step, cycle: Cycle) -> None:
    cycle.text = step.refs["text"]
    original = step.life.scratch.cycle(cycle.repeats).text if cycle.repeats else None
    step.check.equal("blobs.text (that of the cycle it repeats)", original, cycle.text)


def _way_is_clear(step: Step) -> bool:
    obstacle = step.life.obstacle()
    return step.check.that(not obstacle, "the way", "clear", str(obstacle))


def _approve(step: Step, cycle: Cycle) -> None:
    step.check.equal("blobs.text (the last draft, edit or copy)", cycle.text, step.refs["text"])
    step.check.equal("blobs.profile", step.life.reconciliation, step.refs["profile"])
    _way_is_clear(step)
    cycle.approved, cycle.approval = step.refs["text"], step.revision


def _is_approved_text(step: Step, cycle: Cycle) -> None:
    step.check.equal("blobs.text (the approved text)", cycle.approved, step.refs["text"])


def _is_for_the_customer(step: Step) -> None:
    bound = step.life.bindings[-1] if step.life.bindings else None
    step.check.equal("blobs.recipient (the binding)", bound, step.refs["recipient"])


def _issue_capability(step: Step, cycle: Cycle) -> None:
    _is_approved_text(step, cycle)
    _is_for_the_customer(step)
    step.check.equal("data.approval", cycle.approval, step.data["approval"])
    terms = {"cycle": cycle.id, "issued": step.revision, "approval": step.data["approval"]}
    cycle.capability = step.data["capability"]
    step.check.equal("data.capability", digest(terms | step.refs), cycle.capability)


def _attempt(step: Step, cycle: Cycle) -> None:
    _is_approved_text(step, cycle)
    _is_for_the_customer(step)
    what = "data.capability (issued and not yet used)"
    step.check.equal(what, cycle.capability, step.data["capability"])
    cycle.capability = None
    revision, obstacle = step.life.last_obstacle
    if _way_is_clear(step):
        expected = f"clear since the approval at revision {cycle.approval}"
        found = f"{obstacle} at revision {revision}"
        step.check.that(revision < cycle.approval, "the way", expected, found)


def _receipt(step: Step, cycle: Cycle) -> None:
    cycle.receipts += 1
    step.check.report.deliveries += 1
    step.check.equal(f"deliveries of cycle {cycle.id}", 1, cycle.receipts)


def _revoke(step: Step, cycle: Cycle) -> None:
    cycle.approved = cycle.capability = None


RULES: dict[str, Callable[[Step, Cycle], None]] = {
    "queue": _queue,
    "draft": _draft,
    "fail_generation": _fail_generation,
    "edit": _edit,
    "copy": _copy,
    "approve": _approve,
    "project": _is_approved_text,
    "issue_capability": _issue_capability,
    "attempt": _attempt,
    "receipt": _receipt,
    "revoke": _revoke,
}
