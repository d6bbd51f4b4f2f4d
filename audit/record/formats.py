"""The shape of every event and blob in docs/formats.md."""

from typing import NamedTuple

from audit.shapes import ANY, CODE, COUNT, DATE, DIGEST, FLAG, INTEGER, MOMENT, TEXT, Shape

EVENT = {
    "lifecycle": CODE,
    "revision": COUNT,
    "prev": (DIGEST, None),
    "at": MOMENT,
    "type": CODE,
    "cycle": (CODE, None),
    "from": (CODE, None),
    "to": (CODE, None),
    "data": {"*": ANY},
    "blobs": {"*": DIGEST},
}
SEAL = {"observer": CODE, "revision": COUNT, "head": DIGEST, "membership": DIGEST}
RUN_SHAPES = ("model", "built_in", "refused", "failed")


class Form(NamedTuple):
    data: Shape
    blobs: Shape


def _form(blobs: str = "", data: Shape = None, /, **keys: Shape) -> Form:
    return Form(data or keys, dict.fromkeys(blobs.split(), DIGEST))


_KIND = {"kind": ("daily", "weekly", "plan", "shopping")}
_RUN = {"root": DIGEST, "shape": RUN_SHAPES}
_BARE = (
    "invite reissue collect finalize postpone generate requeue audit vouch_arrived vouch_lost"
    " skip supersede close resume unreachable reachable nudge"
)

FORMS: dict[str, Form] = dict.fromkeys(_BARE.split(), _form()) | {
    # The engagement
    "prepare": _form("binding", build=CODE),
    "observe": _form(observer=CODE, source=CODE, starting_revision=COUNT, cursor=COUNT),
    "receipt_invite": _form(message=COUNT),
    "lose_invite": _form(reason=CODE),
    "refuse_invite": _form(reason=CODE),
    "join": _form("binding", update=INTEGER),
    "reconcile": _form("reconciliation", issues=COUNT, missing=COUNT),
    "attest": _form("reconciliation"),
    "approve_profile": _form("reconciliation"),
    "plan_activation": _form("reconciliation"),
    "activate": _form("start"),
    "prepare_cleanup": _form(cause=CODE),
    "archive": _form("manifest"),
    "disable": _form("disabled"),
    "quiesce": _form("quiesced"),
    "complete_cleanup": _form("final_seal", SEAL),
    "seal": _form("receipt"),
    # A cycle
    "queue": _form("checkin?", (_KIND | {"replaces": [CODE]}, _KIND | {"repeats": CODE})),
    "draft": _form("run text plan?", _RUN),
    "fail_generation": _form("run?", (_RUN, {"reason": CODE})),
    "edit": _form("text"),
    "copy": _form("text"),
    "approve": _form("text profile", author=CODE, warnings=COUNT),
    "project": _form("text", card=COUNT),
    "issue_capability": _form("text recipient", capability=DIGEST, approval=COUNT),
    "attempt": _form("text recipient", capability=DIGEST),
    "receipt": _form(message=COUNT),
    "prove_unsent": _form(reason=("no_connection", "flood", "token")),
    "refuse_delivery": _form(reason=CODE),
    "lose_receipt": _form(reason=CODE),
    "revoke": _form(cause=CODE),
    # Events that move nothing
    "consent": _form(name=("general", "health", "model"), given=FLAG, notice=DIGEST),
    "answer": _form("answer", field=CODE),
    "confirm_answer": _form(field=CODE),
    "revise": _form("answer replaces", field=CODE, by=CODE),
    "accept_reviews": _form("reconciliation"),
    "hold": _form("ground", hold=CODE),
    "refer": _form("decision", hold=CODE),
    "clear": _form("decision", hold=CODE),
    "set_targets": _form("targets", by=CODE, below_floor=FLAG),
    "propose_targets": _form("adjustment"),
    "set_limits": _form("limits"),
    "set_preference": _form("preference", name=CODE),
    "pause": _form("pause", by=CODE),
    "customer_message": _form("message"),
    "coach_message": _form("message"),
    "attempt_message": _form(written=COUNT),
    "settle_message": _form(written=COUNT, result=CODE),
    "store_advice": _form("advice"),
    "store_proposal": _form("proposal", accepted=FLAG),
    "note": _form("note"),
    "import_days": _form("days"),
    "restore": _form(backup_at=ANY),
    "seal_events": _form("seal", SEAL),
    "fail_cleanup": _form(phase=CODE, cause=CODE),
    "erase": _form(cause=CODE),
}

MODEL_BLOBS = ("advice", "proposal")

_BINDING = {"coach": INTEGER, "customer": (INTEGER, None), "name": TEXT}
_RECONCILIATION = {
    "digest": DIGEST,
    "answers_digest": DIGEST,
    "record": {
        "canonical": {"*": ANY},
        "missing": [ANY],
        "issues": [{"id": TEXT, "field": TEXT, "reason": TEXT, "source": "compiler", "*": ANY}],
        "visible": [TEXT],
        "holds": [ANY],
        "reviews": [ANY],
        "reference_date": DATE,
        "planned_starts_on": DATE,
        "policy_digest": DIGEST,
        "knowledge_digest": DIGEST,
    },
}
_MANIFEST = {"file": TEXT, "sha256": DIGEST, "events": COUNT, "blobs": COUNT, "head": DIGEST}
_DISABLED = {"ingress": "frozen", "delivery": "disabled", "dropped": [CODE]}
_QUIESCED = {"queues": {"outbox": 0, "jobs": 0}, "tasks_ended": COUNT}

# A blob that is not listed here is bound by its ref, and may hold any JSON.
BLOBS: dict[str, Shape] = {
    "binding": _BINDING,
    "recipient": _BINDING,
    "text": {"text": TEXT},
    "reconciliation": _RECONCILIATION,
    "profile": _RECONCILIATION,
    "replaces": _RECONCILIATION,
    "seal": SEAL,
    "final_seal": SEAL,
    "manifest": _MANIFEST,
    "disabled": _DISABLED,
    "quiesced": _QUIESCED,
    "receipt": _QUIESCED
    | {
        "retained": {"events": COUNT, "blobs": COUNT},
        "archived": _MANIFEST,
        "deleted": {"*": COUNT},
        "still_present": [TEXT],
        "undelivered": [{"cycle": CODE, "stage": CODE}],
        "disabled": _DISABLED,
        "final_seal": SEAL,
        "published": DIGEST,
    },
}
