"""Branches 1 to 7 and 13: questions, holds and revisions are the rules' alone."""

from collections.abc import Iterator

from audit.bundle.golden import ANSWER, QUESTIONS
from audit.bundle.trial import Trial
from audit.canonical import Json
from audit.shapes import ANY, TEXT

_HELD_FIELDS = ("conditions", "medications", "pregnancy_breastfeeding", "eating_disorder_risk")


def model_questions(trial: Trial) -> None:
    check, run = trial.check, trial.run
    trial.window_is("reconcile", "store_advice", "attest")
    stored = run.event("store_advice")
    questions = run.blob(stored, "advice", {"questions": [ANSWER], "*": ANY})["questions"]
    for field in ("date_of_birth", "equation_sex_basis"):
        asked = any(question["field"] == field for question in questions)
        check.that(asked, "the advice", f"a question on {field}", "none")
    check.equal("issues", 0, run.event("reconcile")["data"]["issues"])
    others = [body for ref, body in run.blobs.items() if ref != stored["blobs"]["advice"]]
    for where, value in (("calls", run.find("call")), ("other blobs", others)):
        leaks = sum(asked["text"] in text for text in _texts(value) for asked in questions)
        check.equal(f"a model's questions in {where}", 0, leaks)


def _texts(value: Json) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _texts(child)


def _asks_only(trial: Trial, issue: str) -> Json:
    trial.window_is("reconcile")
    trial.check.equal("the case's issues", [issue], trial.case["issues"])
    trial.shown("customer", trial.after)
    return trial.run.blob(trial.run.event("reconcile"), "reconciliation")


def ambiguous_height(trial: Trial) -> None:
    record = _asks_only(trial, "height_cm.ambiguous")["record"]
    answer = trial.case["answers"].get("height_cm")
    trial.check.agrees("the case's height", "180 또는 185cm", "180 또는 185cm", answer)
    trial.check.that("height_cm" not in record["canonical"], "the height", "no value", "one")


def goal_against_target(one: Trial, other: Trial) -> None:
    blobs = [_asks_only(trial, "target_weight_kg.target_against_goal") for trial in (one, other)]
    other.check.agrees("its case", "the first run's", one.case, other.case)
    other.check.equal("its reconciliation's digest", blobs[0]["digest"], blobs[1]["digest"])


def holds(*trials: Trial) -> None:
    for trial, field in zip(trials, _HELD_FIELDS, strict=True):
        check, run = trial.check, trial.run
        check.equal("the case's issues", [], trial.case["issues"])
        hold = run.only("the case's holds", trial.case["holds"])
        check.equal("the held field", field, hold["field"])
        first = run.first("answer events", run.all("answer"))
        check.equal("before (the first answer)", first["revision"] - 1, trial.before)
        trial.ends_the_run()
        window = sorted(run.types(trial.before))
        check.equal("the window", [*["answer"] * QUESTIONS, "attest", "hold", "reconcile"], window)
        ground = run.blob(run.event("hold"), "ground", {"subject": TEXT, "reason": TEXT, "*": ANY})
        check.equal("the ground", [field, hold["reason"]], [ground["subject"], ground["reason"]])
        calls = [call["text"].splitlines() for call in run.find("call", chat=run.chat("customer"))]
        for mark in (f"{number}/{QUESTIONS}" for number in range(1, QUESTIONS + 1)):
            check.equal(f"calls that ask {mark}", 1, sum(mark in lines for lines in calls))
        act = trial.act("approve_profile", trial.after)
        check.equal("the approval's subject", run.event("reconcile")["blobs"], act["given"])
        check.equal("the approval's result", "held", act["result"])


def stale_digests(trial: Trial) -> None:
    check, run = trial.check, trial.run
    events = run.exactly(3, "reconcile events", run.all("reconcile"))[:2]
    at = events[1]["revision"]
    check.equal("before and after", [at, at], [trial.before, trial.after])
    old, new = (run.blob(event, "reconciliation")["answers_digest"] for event in events)
    old_ref, new_ref = (event["blobs"]["reconciliation"] for event in events)
    check.that(old != new and old_ref != new_ref, "the reconciliations", "two", "the same one")
    acts = run.find("act", act="revise", revision=at)
    acts += [act for act in run.find("act", act="revise", result="accepted") if act not in acts]
    check.equal(
        "the revise acts",
        sorted([[old, new_ref, "stale"], [new, old_ref, "stale"], [new, new_ref, "accepted"]]),
        sorted(
            [act["given"]["answers_digest"], act["given"]["reconciliation"], act["result"]]
            for act in acts
        ),
    )
    chat = run.chat("customer")
    earlier = {call["message"] for call in run.find("call", chat=chat) if call["revision"] < at}
    taps = run.find("update", chat=chat, button=trial.label("attest"), revision=at)
    run.first("taps on the earlier summary", [tap for tap in taps if tap["message"] in earlier])
    trial.has_no("attest")
    check.equal("the events after it", ["revise", "reconcile"], run.types(at))


def later_field(trial: Trial) -> None:
    check, run, change = trial.check, trial.run, trial.case["revise"] or {}
    trial.window_is("revise", "reconcile")
    events = run.exactly(2, "reconcile events", run.all("reconcile"))
    check.equal("before (the first reconcile)", events[0]["revision"], trial.before)
    old, new = (run.blob(event, "reconciliation")["record"] for event in events)
    check.equal("the issue's field", ["height_cm"], [issue["field"] for issue in old["issues"]])
    revise, field = run.event("revise"), "meal_count"
    check.equal("the revised field", [field] * 2, [change.get("field"), revise["data"]["field"]])
    answer = run.blob(revise, "answer", ANSWER | {"*": ANY})
    check.equal("the new answer's field", field, answer["field"])
    check.agrees("the new answer's text", "the case's", change.get("text"), answer["text"])
    changed = old["canonical"] | {field: change.get("value")}
    check.that(changed != old["canonical"], "the case's value", "a new one", "the old one")
    check.agrees("the new canonical", "the old with that change", changed, new["canonical"])
    check.agrees("the new issues", "the old ones", old["issues"], new["issues"])


def crash_after_reconciliation(trial: Trial) -> None:
    check, run, label = trial.check, trial.run, trial.label("attest")
    trial.window_is("reconcile", "attest")
    at, commit = run.revision("reconcile"), run.commit_of("reconcile")
    check.that("question" in commit["outbox"], "its commit", "a question in the outbox", "none")
    calls = run.find("call", revision=at, took_effect=True)
    summary = run.only("summaries", [call for call in calls if label in call["buttons"]])
    tap = run.only("taps on attest", run.find("update", chat=run.chat("customer"), button=label))
    lines = (trial.act("crash", at), trial.act("restart", at), summary, tap)
    trial.in_order("the crash, the restart, the summary and the tap", *lines)
    check.equal("the tapped message", summary["message"], tap["message"])


def preview(trial: Trial) -> None:
    check, run = trial.check, trial.run
    trial.ends_the_run()
    check.equal("before", trial.after, trial.before)
    check.equal("the last event", "receipt_invite", run.types()[-1])
    updates = run.find("update", chat=run.chat("coach"), revision=trial.after)
    typed = [update for update in updates if update["text"] is not None]
    start, *answers = run.exactly(1 + QUESTIONS, "the coach's messages", typed)
    check.agrees("the first message", "/preview", "/preview", start["text"])
    texts = sorted(answer["text"] for answer in answers)
    check.agrees("the answers", "the golden ones", sorted(trial.fixture["answers"].values()), texts)
    trial.in_order("the answers and the last words", answers[-1], trial.shown("coach", trial.after))
    check.equal("lifecycles left", 1, run.end["left"]["lifecycles"])
