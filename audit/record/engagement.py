"""What must hold for the engagement's moves before cleanup, and for events that move nothing."""

from audit.canonical import digest
from audit.record.state import Rule, Step
from audit.traces.holders import check_adjustment, check_targets

_VISIBLE_ISSUES = 3


def _prepare(step: Step) -> None:
    step.life.bindings.append(step.refs["binding"])
    if binding := step.blobs.get("binding"):
        step.check.fits("binding.customer", binding["customer"], None)


def _observe(step: Step) -> None:
    step.check.equal("data.starting_revision", step.revision - 1, step.data["starting_revision"])


def _join(step: Step) -> None:
    step.life.bindings.append(step.refs["binding"])
    if binding := step.blobs.get("binding"):
        step.check.that(binding["customer"], "binding.customer", "a Telegram id", "none")


def _consent(step: Step) -> None:
    step.life.consents[step.data["name"]] = step.data["given"]
    step.life.model_allowed |= step.life.consents.get("model", False)


def _collect(step: Step) -> None:
    for name in ("general", "health"):
        step.check.that(step.life.consents.get(name), f"the {name} consent", "given", "not given")


def _reconcile(step: Step) -> None:
    life, check = step.life, step.check
    life.reconciliation, life.revised_at = step.refs["reconciliation"], 0
    life.unsettled = step.data["issues"] + step.data["missing"]
    life.attested = life.approved = False
    if blob := step.blobs.get("reconciliation"):
        record = blob["record"]
        # Unkeyed, so a finding that quoted it would let the answers be guessed.
        check.agrees("reconciliation.digest", "its record's", digest(record), blob["digest"])
        for name in ("issues", "missing"):
            check.equal(f"data.{name}", len(record[name]), step.data[name])
        first = [issue["id"] for issue in record["issues"][:_VISIBLE_ISSUES]]
        check.agrees("reconciliation.record.visible", "the first issues", first, record["visible"])


def _is_current(step: Step, name: str = "reconciliation") -> None:
    what = f"blobs.{name} (the last reconciliation)"
    step.check.equal(what, step.life.reconciliation, step.refs[name])


def _no_hold(step: Step) -> None:
    step.check.equal("open holds", 0, len(step.life.holds))


def _attest(step: Step) -> None:
    _is_current(step)
    step.check.equal("open issues and missing answers", 0, step.life.unsettled)
    step.life.attested = True


def _approve_profile(step: Step) -> None:
    _is_current(step)
    _no_hold(step)
    step.check.that(step.life.attested, "the profile", "attested", "not attested")
    step.life.approved = True


def _plan_activation(step: Step) -> None:
    _is_current(step)
    _no_hold(step)
    step.check.that(step.life.approved, "the profile", "approved", "not approved")


def _revise(step: Step) -> None:
    _is_current(step, "replaces")
    step.life.revised_at = step.revision


def _hold(step: Step) -> None:
    step.life.holds.add(step.data["hold"])


def _refer(step: Step) -> None:
    hold = step.data["hold"]
    step.check.that(hold in step.life.holds, f"hold {hold}", "an open hold", "none")


def _clear(step: Step) -> None:
    _refer(step)
    step.life.holds.discard(step.data["hold"])


def _set_targets(step: Step) -> None:
    if "targets" in step.blobs:
        check_targets(step.check, step.blobs["targets"])


def _propose_targets(step: Step) -> None:
    if "adjustment" in step.blobs:
        check_adjustment(step.check, step.blobs["adjustment"])


def _sets(flag: str, value: bool) -> Rule:
    return lambda step: setattr(step.life, flag, value)


def _coach_message(step: Step) -> None:
    step.life.scratch.keep_message(step.revision, "not_sent")


def _move_message(step: Step, before: str, after: str) -> None:
    written, scratch = step.data["written"], step.life.scratch
    found = scratch.message(written) or "no such message"
    step.check.that(found == before, f"the message of revision {written}", before, found)
    scratch.keep_message(written, after)


def needs_model_consent(step: Step) -> None:
    step.check.that(step.life.model_allowed, "the model consent", "given earlier", "none")


RULES: dict[str, Rule] = {
    "prepare": _prepare,
    "observe": _observe,
    "join": _join,
    "consent": _consent,
    "collect": _collect,
    "reconcile": _reconcile,
    "attest": _attest,
    "approve_profile": _approve_profile,
    "plan_activation": _plan_activation,
    "activate": _no_hold,
    "revise": _revise,
    "accept_reviews": _is_current,
    "hold": _hold,
    "refer": _refer,
    "clear": _clear,
    "set_targets": _set_targets,
    "propose_targets": _propose_targets,
    "pause": _sets("paused", True),
    "resume": _sets("paused", False),
    "unreachable": _sets("unreachable", True),
    "reachable": _sets("unreachable", False),
    "coach_message": _coach_message,
    "attempt_message": lambda step: _move_message(step, "not_sent", "attempted"),
    "settle_message": lambda step: _move_message(step, "attempted", step.data["result"]),
    "store_advice": needs_model_consent,
    "store_proposal": needs_model_consent,
}
