"""The branches on the way to a profile."""

from dataclasses import replace

from compiler import wording
from compiler.digests import Json
from compiler.fields import FIELD_NAMES
from kkini.golden import ANSWERS, GOLDEN
from kkini.rehearsal import moves
from kkini.rehearsal.checks import check, one, same
from kkini.rehearsal.fixture import Case, button
from kkini.rehearsal.run import Run
from kkini.rehearsal.transcript import labels
from kkini.sandbox import DEADLINE
from lifecycle.intake import reconciliation
from lifecycle.intake.reconciliation import Revision


async def fixed_issue(run: Run, case: Case) -> Json:
    event = await moves.reconcile(run, case)
    assert case.shown is not None
    one("fixed questions", run.calls(run.customer, case.shown, revision=event["revision"]))
    return run.window(event["revision"] - 1, "reconcile")


async def holds(run: Run, case: Case) -> Json:
    shown = (await moves.reconcile(run, case))["blobs"]["reconciliation"]
    ground = run.blob(run.event("hold"), "ground")
    same("the hold", [{"field": ground["subject"], "reason": ground["reason"]}], case.holds)
    await run.tap(run.customer, button("attest"))
    result = await run.decide(
        "approve_profile",
        {"reconciliation": shown},
        lambda tx, life: reconciliation.approve(tx, life, shown),
    )
    same("the answer to an approval", result, "held")
    asked = [line for call in run.calls(run.customer) for line in call["text"].splitlines()]
    for number in range(1, len(FIELD_NAMES) + 1):
        same(f"askings of question {number}", asked.count(f"{number}/{len(FIELD_NAMES)}"), 1)
    answers = ["answer"] * len(FIELD_NAMES)
    answers.insert(FIELD_NAMES.index(ground["subject"]) + 1, "hold")
    return run.window(run.event("collect")["revision"], *answers, "reconcile", "attest")


async def stale_digests(run: Run, case: Case) -> Json:
    assert case.revise is not None
    field = case.revise["field"]

    async def revise(revision: Revision) -> str:
        named = ("field", "answers_digest", "reconciliation")
        return await run.decide(
            "revise",
            {name: getattr(revision, name) for name in named},
            lambda tx, life: reconciliation.revise(tx, life, revision, ANSWERS[field], by="coach"),
        )

    await moves.reconcile(run, case)
    old, summary = Revision.of(run.read(run.life), field), run.customer.last
    await run.tap(run.customer, button("change_answer"))
    await run.tap(run.customer, wording.label(field, GOLDEN["language"]))
    await run.send(run.customer, case.revise["text"])
    life = run.read(run.life)
    now = Revision.of(life, field)
    same("old answers", await revise(replace(now, answers_digest=old.answers_digest)), "stale")
    same("an old record", await revise(replace(now, reconciliation=old.reconciliation)), "stale")
    await run.tap(run.customer, button("attest"), summary)
    row = run.window(life.revision)
    same("the answers", run.read(run.life).answers, life.answers)
    same("the current digests", await revise(now), "accepted")
    run.window(life.revision, "revise", "reconcile")
    return row


async def later_field(run: Run, case: Case) -> Json:
    assert case.revise is not None
    field, first = case.revise["field"], await moves.reconcile(run, case)
    await moves.open_page(run)
    await run.tap(run.coach, button("show_profile"))
    await run.tap(run.coach, button("change_answer"))
    await run.tap(run.coach, wording.label(field, GOLDEN["language"]))
    await run.send(run.coach, case.revise["text"], reply_to=run.coach.last)
    row = run.window(first["revision"], "revise", "reconcile")
    revised = run.event("revise")
    named = [revised["data"]["field"], run.blob(revised, "answer")["field"]]
    same("the recorded field", named, [field, field])
    old, new = (run.blob(e, "reconciliation")["record"] for e in run.events("reconcile"))
    same("the values", new["canonical"], old["canonical"] | {field: case.revise["value"]})
    same("the issues", new["issues"], old["issues"])
    return row


async def crash_after_reconciliation(run: Run, case: Case) -> Json:
    await moves.join(run)
    await moves.answer(run, case, FIELD_NAMES[:-1])
    summary = run.telegram.hold(when=lambda params: button("attest") in labels(params))
    run.write(run.customer, ANSWERS[FIELD_NAMES[-1]])
    observer = run.service.chores.observer
    await observer.wait_for(lambda event: event["type"] == "reconcile", deadline=DEADLINE)
    await summary.reached(DEADLINE)
    commit = run.transcript.lines(kind="commit")[-1]
    check("question" in commit["outbox"], "the record was committed without its publication")
    await run.restart()
    await moves.outlast_retries(run)
    stored = moves.reconciled(run, case)
    shown = run.calls(run.customer, revision=stored["revision"], took_effect=True)
    one("summaries", (call for call in shown if button("attest") in call["buttons"]))
    await run.tap(run.customer, button("attest"))
    same("the attested record", run.event("attest")["blobs"], stored["blobs"])
    return run.window(stored["revision"] - 1, "reconcile", "attest")


async def preview(run: Run, case: Case) -> Json:
    assert case.shown is not None
    await moves.invite(run)
    before = run.event("receipt_invite")["revision"]
    for text in ("/preview", *ANSWERS.values()):
        await run.send(run.coach, text)
    one("ends of the preview", run.calls(run.coach, case.shown))
    same("lifecycles", run.left()["lifecycles"], 1)
    return run.window(before)
