"""The golden pass, a stage at a time. Each stage checks what it did, and gives its receipts."""

from bot.words import Words
from compiler.checkin import CHECKIN_FIELDS
from compiler.digests import Json
from kkini.golden import ANSWERS, GOLDEN
from kkini.rehearsal import fixture, moves
from kkini.rehearsal.checks import check, one, same
from kkini.rehearsal.fixture import CHECKIN_INPUTS, Case, button, say
from kkini.rehearsal.run import Run
from lifecycle import calendar

INVENTED = {"date_of_birth", "equation_sex_basis"}


def _commit_of(run: Run, event: Json) -> Json:
    return run.transcript.lines(lambda x: x["revision"] >= event["revision"], kind="commit")[0]


def _revisions(run: Run, *types: str) -> Json:
    return {type: run.event(type)["revision"] for type in types}


async def invite(run: Run) -> Json:
    await moves.join(run)
    invited = ("prepare", "observe", "invite", "receipt_invite", "join")
    run.window(0, *invited, *("consent" for _ in moves.CONSENTS), "collect")
    sent = _revisions(run, "invite", "receipt_invite")
    link = one("invites", run.calls(run.coach, "?start=", revision=sent["invite"]))
    same("the invite's receipt", run.event("receipt_invite")["data"]["message"], link["message"])
    start = run.transcript.lines(kind="update", chat=run.customer.id)[0]
    same("the update that joined", run.event("join")["data"]["update"], start["update"])
    return {
        "invite": {**sent, "message": link["message"], "line": link["n"]},
        "start": {**_revisions(run, "join"), "update": start["update"], "line": start["n"]},
    }


def subscription(run: Run) -> Json:
    def committed(event: Json) -> Json:
        line = _commit_of(run, event)["n"]
        return {"revision": event["revision"], "digest": event["digest"], "line": line}

    observed = run.event("observe")
    ready, intent = committed(observed), committed(run.event("invite"))
    check(ready["line"] < intent["line"], "the observer was not ready before the invite's commit")
    return {
        "lifecycle": observed["lifecycle"],
        **observed["data"],
        "ready": ready,
        "invite": intent,
    }


async def answer(run: Run) -> None:
    await moves.answer(run, Case())
    given = [run.blob(event, "answer") for event in run.events("answer")]
    same("the answers", given, [{"field": field, "text": ANSWERS[field]} for field in ANSWERS])
    stored = run.blob(moves.reconciled(run, Case()), "reconciliation")
    for field, value in GOLDEN["canonical"].items():
        same(field, stored["record"]["canonical"].get(field), value)
    digests = {
        "answers_digest": stored["answers_digest"],
        "reconciliation_digest": stored["digest"],
    }
    same("the digests", digests, fixture.expected())


async def activate(run: Run) -> None:
    before = run.revision
    await moves.approve_profile(run)
    day = Words(GOLDEN["language"]).day(moves.STARTS_ON)
    await run.tap(run.coach, say("button.start_on", day=day))
    days = moves.STARTS_ON - run.read(run.life).day_at(run.clock.now())
    await run.pass_time(days.days * calendar.DAY)
    approved = ("attest", "approve_profile", "set_targets", "finalize")
    run.window(before, *approved, "plan_activation", "activate")
    same("the first day", run.blob(run.event("activate"), "start"), {"on": str(moves.STARTS_ON)})


async def check_in(run: Run) -> None:
    before = run.revision
    await run.send(run.customer, "/checkin")
    for item in CHECKIN_FIELDS:
        if item in CHECKIN_INPUTS:
            await run.send(run.customer, CHECKIN_INPUTS[item])
        else:
            await run.tap(run.customer, button("skip"))
    run.window(before, "queue", "generate", "draft")
    queued = run.event("queue")
    same("the check-in", run.blob(queued, "checkin")["values"], GOLDEN["checkin"])
    same("jobs in the check-in's commit", _commit_of(run, queued)["jobs"].count("generate"), 1)
    same("the draft's shape", run.event("draft")["data"]["shape"], "model")
    same("the model's calls", run.model_calls(), ["advice", "draft"])


async def deliver(run: Run) -> Json:
    before = run.revision
    await run.tap(run.coach, button("approve"))
    run.window(before, "approve", "project", "issue_capability")
    text, shown = moves.approved_text(run), _revisions(run, "approve", "project")
    edits = run.calls(run.coach, text, method="editMessageText", revision=shown["approve"])
    edit = one("edits that show the approval", edits)
    same("the projected card", run.event("project")["data"]["card"], edit["message"])
    same("deliveries before the send tap", len(run.calls(run.customer, text)), 0)

    before = run.revision
    await run.replay(await run.tap(run.coach, button("send")), button("send"))
    run.window(before, "attempt", "receipt", "audit")
    call, receipt = moves.delivery(run), run.event("receipt")
    same("the delivery's receipt", receipt["data"]["message"], call["message"])
    replayed = run.transcript.lines(kind="update", button=button("send"), revision=run.revision)
    attempt = run.event("attempt")
    return {
        "card_edit": {**shown, "message": edit["message"], "line": edit["n"]},
        "capability": {
            "digest": attempt["data"]["capability"],
            **_revisions(run, "issue_capability", "attempt"),
        },
        "deliveries": [
            {
                "receipt": receipt["revision"],
                "message": call["message"],
                "text": attempt["blobs"]["text"],
                "line": call["n"],
            }
        ],
        "replay": {
            "lines": [line["n"] for line in replayed],
            "deliveries": len(run.calls(run.customer, text)),
        },
    }


async def clean_up(run: Run) -> Json:
    before = run.revision
    await moves.end_coaching(run)
    probe = await run.send(run.customer, "/checkin")
    run.window(before, *moves.CLEANUP)
    moves.delivery(run)
    seal = run.event("seal")
    return {
        "lifecycle": seal["lifecycle"],
        "revision": seal["revision"],
        "ref": seal["blobs"]["receipt"],
        "receipt": moves.sealed(run),
        "archive_manifest": run.blob(run.event("archive"), "manifest"),
        "left": run.left(),
        "probe": {"line": run.transcript.lines(update=probe.update["update_id"])[0]["n"]},
    }


def model_questions(run: Run) -> Json:
    """The first branch, which is a look back over the whole pass."""
    advice = run.event("store_advice")
    questions = run.blob(advice, "advice")["questions"]
    check({q["field"] for q in questions} >= INVENTED, "the model's questions were not stored")
    blobs = run.read(lambda tx: dict(tx.blobs.of(advice["lifecycle"])))
    del blobs[advice["blobs"]["advice"]]
    elsewhere = str([run.transcript.lines(kind="call"), blobs])
    for question in questions:
        check(
            question["text"] not in elsewhere, f"the model's {question['field']} question got out"
        )
    before = moves.reconciled(run, Case())["revision"] - 1
    return run.window(before, "reconcile", "store_advice", "attest", after=before + 3)
