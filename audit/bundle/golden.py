"""The golden pass, from invite to cleanup, against the fixture."""

from audit.bundle.formats import COUNTS_LEFT
from audit.bundle.run import Run
from audit.canonical import Json, digest
from audit.findings import Check
from audit.shapes import ANY, TEXT

ANSWER = {"field": TEXT, "text": TEXT}
QUESTIONS = 22
DELIVERY = ["approve", "project", "issue_capability", "attempt", "receipt", "audit"]
CLEANUP = [
    *("prepare_cleanup", "seal_events", "archive", "disable", "quiesce", "complete_cleanup"),
    "seal",
]
_PASS = [
    *("prepare", "observe", "invite", "receipt_invite", "join", "collect", "reconcile", "attest"),
    *("approve_profile", "finalize", "plan_activation", "activate", "queue", "generate", "draft"),
    *DELIVERY,
    *CLEANUP,
]
_BESIDE = ("answer", "consent", "store_advice", "set_targets")
_FIXTURE = "the fixture's"


def check_golden(check: Check, run: Run, fixture: Json) -> None:
    check.equal("its moves", _PASS, [kind for kind in run.types() if kind not in _BESIDE])
    consents = {event["data"]["name"]: event["data"]["given"] for event in run.all("consent")}
    check.equal("consents", dict.fromkeys(("general", "health", "model"), True), consents)
    offered = {label for call in run.find("call") for label in call["buttons"]}
    for button, label in fixture["buttons"].items():
        check.that(label in offered, f"the button {button}", "a call that offers it", "none")
    _check_profile(check, run, fixture)
    _check_reply(check, run, fixture)
    _check_residue(check, run)


def first_answers(check: Check, run: Run) -> dict[str, str]:
    """By field. Each must have come through the adapter, before it was committed."""
    answers: dict[str, str] = {}
    updates = run.find("update", chat=run.chat("customer"))
    for event in run.all("answer"):
        answer, what = run.blob(event, "answer", ANSWER), f"the answer at {event['revision']}"
        check.agrees(what, "its event's field", event["data"]["field"], answer["field"])
        earlier = (update["text"] for update in updates if update["revision"] < event["revision"])
        check.that(answer["text"] in earlier, what, "an update with its text", "none")
        answers.setdefault(answer["field"], answer["text"])
    return answers


def _check_profile(check: Check, run: Run, fixture: Json) -> None:
    answers = fixture["answers"]
    check.equal("answer events", QUESTIONS, len(run.all("answer")))
    check.equal("the fixture's answers", QUESTIONS, len(answers))
    check.agrees("the answers", _FIXTURE, answers, first_answers(check, run))
    blob = run.blob(run.event("reconcile"), "reconciliation")
    found = {"answers_digest": blob["answers_digest"], "reconciliation_digest": blob["digest"]}
    check.equal("expected", fixture["expected"], found)
    check.equal("answers_digest", digest(answers), blob["answers_digest"])
    for key in ("canonical", "reference_date", "planned_starts_on"):
        check.agrees(f"the reconciliation's {key}", _FIXTURE, fixture[key], blob["record"][key])
    for key in ("issues", "holds", "reviews", "missing"):
        check.equal(f"the reconciliation's {key}", 0, len(blob["record"][key]))
    start = run.blob(run.event("activate"), "start")
    check.agrees("the start", _FIXTURE, {"on": fixture["planned_starts_on"]}, start)


def _check_reply(check: Check, run: Run, fixture: Json) -> None:
    checkin = run.blob(run.event("queue"), "checkin", {"values": ANY, "*": ANY})
    check.agrees("the check-in", _FIXTURE, fixture["checkin"], checkin["values"])
    wizard = run.find("update", chat=run.chat("customer"), revision=run.revision("queue") - 1)
    typed = {update["text"] or update["button"] for update in wizard}
    missed = set(fixture["checkin_inputs"].values()) - typed
    check.equal("the fixture's check-in inputs that no update holds", 0, len(missed))
    check.equal("jobs committed with it", 1, run.commit_of("queue")["jobs"].count("generate"))
    draft = run.event("draft")
    check.equal("the draft's shape", "model", draft["data"]["shape"])
    language = run.blob(draft, "run")["stages"][0]["payload"]["language"]
    check.equal("the draft's language", fixture["language"], language)
    check.equal("model_calls", ["advice", "draft"], run.end["model_calls"])


def _check_residue(check: Check, run: Run) -> None:
    receipt = run.blob(run.event("seal"), "receipt")
    for key in ("still_present", "undelivered"):
        check.equal(f"residue: {key}", 0, len(receipt[key]))
    explained = {"lifecycles": 1, "archives": [run.archive], "jobs": ["expire"]}
    check.equal("residue: left", dict.fromkeys(COUNTS_LEFT, 0) | explained, run.end["left"])
