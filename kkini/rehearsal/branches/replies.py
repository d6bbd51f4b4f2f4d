"""The branches on the way from a check-in to its delivery."""

from compiler.digests import Json
from fakes.telegram.faults import Fault
from kkini.rehearsal import moves
from kkini.rehearsal.checks import check, one, same
from kkini.rehearsal.fixture import CHECKIN_LINE, Case, button
from kkini.rehearsal.run import Run


async def failed_generation(run: Run, case: Case) -> Json:
    await moves.activate(run, case)
    before = run.revision
    run.model.fail("server_error")
    await run.send(run.customer, CHECKIN_LINE)
    row = run.window(before, "queue", "generate", "fail_generation")
    record = run.blob(run.event("fail_generation"), "run")
    same("the run record", (record["shape"], record["text"]), ("failed", None))
    card = one("cards", run.calls(run.coach, revision=run.revision, took_effect=True))
    offered = {button("approve"), button("approve_and_send")} & set(card["buttons"])
    check(not offered, "the coach can approve a draft that was never written")
    return row


async def failed_card_edit(run: Run, case: Case) -> Json:
    await moves.activate(run, case)
    await run.send(run.customer, CHECKIN_LINE)
    before = run.revision
    run.faults["editMessageText", run.coach.id] = Fault.DROPPED_THEN_502
    await run.tap(run.coach, button("approve_and_send"))
    run.window(before, "approve")
    await run.restart()
    await moves.outlast_retries(run)
    moves.delivery(run)
    sent = ("issue_capability", "attempt", "receipt", "audit")
    return run.window(before, "approve", "project", *sent)


async def unknown_delivery(run: Run, case: Case) -> Json:
    await moves.activate(run, case)
    await run.send(run.customer, CHECKIN_LINE)
    await run.tap(run.coach, button("approve"))
    before = run.revision
    run.faults["sendMessage", run.customer.id] = Fault.DELIVERED_THEN_HUNG_UP
    tap = await run.tap(run.coach, button("send"))
    await run.restart()
    await run.replay(tap, button("send"))
    await moves.outlast_retries(run)
    moves.delivery(run)
    return run.window(before, "attempt", "lose_receipt")
