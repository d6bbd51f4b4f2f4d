"""What the coach and the customer do in more than one run, all of it through the adapter."""

from datetime import date

from compiler.digests import Json
from compiler.fields import FIELD_NAMES
from kkini.golden import ANSWERS, GOLDEN
from kkini.rehearsal.checks import check, one, same
from kkini.rehearsal.fixture import NAME, Case, button
from kkini.rehearsal.run import Run
from lifecycle.machines import Phase
from lifecycle.outbox import LONGEST_BACKOFF

CONSENTS = ("general", "health", "model")
CLEANUP = (
    *("prepare_cleanup", "seal_events", "archive"),
    *("disable", "quiesce", "complete_cleanup", "seal"),
)
STARTS_ON = date.fromisoformat(GOLDEN["planned_starts_on"])


async def invite(run: Run) -> str:
    return await run.invite(f"{NAME} {STARTS_ON}")


async def join(run: Run) -> None:
    await run.send(run.customer, f"/start {await invite(run)}")
    for _ in CONSENTS:
        if button("agree") in run.customer.last.buttons:
            await run.tap(run.customer, button("agree"))


async def answer(run: Run, case: Case, fields: tuple[str, ...] = FIELD_NAMES) -> None:
    """An unclear answer is asked about at once, and the customer stands by it."""
    for field in fields:
        text = case.answers.get(field, ANSWERS[field])
        await run.send(run.customer, text)
        if any(issue.startswith(f"{field}.") for issue in case.issues):
            await run.send(run.customer, text)


def reconciled(run: Run, case: Case) -> Json:
    """The run's one `reconcile` event, which has found what the case says and nothing else."""
    event = run.event("reconcile")
    record = run.blob(event, "reconciliation")["record"]
    same("the issues", [issue["id"] for issue in record["issues"]], case.issues)
    same("the visible issues", record["visible"], case.issues)
    same("the holds", record["holds"], case.holds)
    same("the missing answers", record["missing"], [])
    return event


async def reconcile(run: Run, case: Case) -> Json:
    await join(run)
    await answer(run, case)
    return reconciled(run, case)


async def approve_profile(run: Run) -> None:
    await run.tap(run.customer, button("attest"))
    await run.tap(run.coach, button("approve"))


async def activate(run: Run, case: Case) -> None:
    await reconcile(run, case)
    await approve_profile(run)
    await run.tap(run.coach, button("activate"))


async def outlast_retries(run: Run) -> None:
    """Moves the stand-in clock, so that whatever waits to be tried again has had its turn."""
    await run.pass_time(2 * LONGEST_BACKOFF)


def approved_text(run: Run) -> str:
    return str(run.blob(run.event("approve"), "text")["text"])


def delivery(run: Run) -> Json:
    """The one call that took the approved text to the customer."""
    call = one("deliveries", run.calls(run.customer, approved_text(run)))
    same("the revision at the send", call["revision"], run.event("attempt")["revision"])
    check(call["took_effect"], "the delivery did not reach the customer")
    return call


async def open_page(run: Run) -> None:
    await run.send(run.coach, f"/customers {NAME}")


async def end_coaching(run: Run) -> None:
    await open_page(run)
    await run.tap(run.coach, button("ask_to_end"))
    await run.tap(run.coach, button("end"))


def sealed(run: Run) -> Json:
    """The cleanup's one receipt, with nothing left over."""
    same("the phase", run.read(run.life).phase, Phase.SEALED)
    receipt = run.blob(run.event("seal"), "receipt")
    same("what is still present", receipt["still_present"], [])
    same("what is undelivered", receipt["undelivered"], [])
    same("the queues", receipt["queues"], {"outbox": 0, "jobs": 0})
    nothing = dict.fromkeys(("inbox", "outbox", "keyboards", "open_cycles", "tasks"), 0)
    kept = {"lifecycles": 1, "jobs": ["expire"], "archives": [receipt["archived"]["file"]]}
    same("what is left", run.left(), nothing | kept)
    return receipt
