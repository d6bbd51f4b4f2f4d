"""Branches 8 to 12: a fault in generation, delivery or cleanup loses and repeats nothing."""

from audit.bundle.golden import CLEANUP, DELIVERY
from audit.bundle.trial import Trial


def failed_generation(trial: Trial) -> None:
    check, run = trial.check, trial.run
    trial.window_is("queue", "generate", "fail_generation")
    trial.ends_the_run()
    trial.has_no("draft")
    check.equal("the run's shape", "failed", run.event("fail_generation")["data"].get("shape"))
    check.that("draft" in run.end["model_calls"], "model_calls", "a draft", "none")
    run.first("calls that tell the coach", run.showing("", "coach", revision=trial.after))
    labels = {label for call in run.find("call", revision=trial.after) for label in call["buttons"]}
    for button in ("approve", "approve_and_send"):
        check.that(trial.label(button) not in labels, "the buttons", f"no {button}", "one")


def failed_card_edit(trial: Trial) -> None:
    run = trial.run
    trial.window_is(*DELIVERY)
    at, card = run.revision("approve"), run.event("project")["data"]["card"]
    edits = run.find(
        "call", method="editMessageText", chat=run.chat("coach"), message=card, revision=at
    )
    failed = [edit for edit in edits if edit["fault"] and not edit["took_effect"]]
    trial.in_order(
        "the failed edit, the crash, the restart and the edit",
        run.first("failed edits of the card", failed),
        trial.act("crash", at),
        trial.act("restart", at),
        run.first("edits of the card", [edit for edit in edits if edit["took_effect"]]),
    )
    run.delivery()


def unknown_delivery(trial: Trial) -> None:
    check, run = trial.check, trial.run
    trial.window_is("attempt", "lose_receipt")
    trial.ends_the_run()
    run.event("issue_capability")
    trial.has_no("receipt")
    check.that(run.delivery()["fault"], "the delivery", "a fault", "none")
    trial.act("restart", trial.after)
    send = trial.label("send")
    taps = len(run.find("update", chat=run.chat("coach"), button=send, revision=trial.after))
    check.that(taps >= 2, "further taps on send", "at least 2", str(taps))


def failed_cleanup(trial: Trial) -> None:
    run = trial.run
    trial.window_is(*CLEANUP[:2], "fail_cleanup", *CLEANUP[2:])
    trial.act("obstruct", trial.before)
    at = run.revision("fail_cleanup")
    trial.in_order("the notice and the clearing", trial.shown("coach", at), trial.act("clear", at))
    receipt = run.blob(run.event("seal"), "receipt")
    trial.check.equal("still_present", 0, len(receipt["still_present"]))


def two_cleanups(trial: Trial) -> None:
    check, run = trial.check, trial.run
    trial.window_is(*CLEANUP)
    acts = run.find("act", act="cleanup")
    check.equal("the callers", [1, 2], sorted(act["given"]["caller"] for act in acts))
    result = {"phase": "SEALED", "receipt": run.event("seal")["blobs"]["receipt"]}
    for act in acts:
        check.equal(f"the result of caller {act['given']['caller']}", result, act["result"])
    check.equal("archives left", [run.archive], run.end["left"]["archives"])
