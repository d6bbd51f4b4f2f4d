"""A chain that was re-hashed to look right still has to keep every rule."""

from copy import deepcopy

import pytest

from audit.verify import verify
from tests.audit.forgery import digest, forged, told

FORGERIES = []


def caught(*words, on="active"):
    return lambda forge: FORGERIES.append(pytest.param(forge, on, words, id=forge.__name__))


def cycle_of(chain, kind, nth=0):
    cycle = chain.find(kind, nth)["cycle"]
    return [event for event in chain.events if event["cycle"] == cycle]


def without(chain, kind, nth=0):
    """Takes a move out, and makes the next one start where that did."""
    event = chain.find(kind, nth)
    later = chain.events[chain.events.index(event) + 1 :]
    chain.events.remove(event)
    if event["to"]:
        after = next(e for e in later if e["cycle"] == event["cycle"] and e["to"])
        after["from"] = event["from"]


@caught("legal from DRAFT_READY", "found project")
def sent_without_approval(chain):
    without(chain, "approve")


@caught("legal from RECONCILIATION_COMMITTED", "found approve_profile")
def approved_without_attestation(chain):
    without(chain, "attest")


@caught("the profile", "not attested")
def changed_profile_approved_without_attestation(chain):
    without(chain, "attest", 1)


@caught("deliveries of cycle", "expected 1, found 2")
def delivered_twice(chain):
    chain.events += deepcopy(cycle_of(chain, "receipt")[-4:])


@caught("expected DELIVERY_UNKNOWN, found DELIVERY_CAPABILITY_ISSUED")
def unknown_delivery_tried_again(chain):
    again = deepcopy(chain.find("attempt", 1))
    chain.events.insert(chain.events.index(chain.find("vouch_lost")), again)


@caught("data.reason", "no_connection or flood or token")
def unknown_delivery_called_unsent(chain):
    chain.find("prove_unsent")["data"]["reason"] = "network"


@caught("issued and not yet used")
def capability_used_twice(chain):
    first, second = (e for e in cycle_of(chain, "prove_unsent") if e["type"] == "attempt")
    second["data"] = first["data"]


@caught("the approved text")
def another_text_sent(chain):
    chain.find("attempt")["blobs"]["text"] = chain.store({"text": "굶으세요"})


@caught("the last draft, edit or copy")
def another_text_approved(chain):
    for event in cycle_of(chain, "approve")[3:7]:
        event["blobs"]["text"] = chain.store({"text": "굶으세요"})


@caught("blobs.recipient")
def sent_to_someone_else(chain):
    for kind in ("issue_capability", "attempt"):
        chain.find(kind)["blobs"]["recipient"] = chain.store(
            {"coach": 1, "customer": 2, "name": ""}
        )


@caught("data.approval")
def capability_of_a_revoked_approval(chain):
    events = cycle_of(chain, "revoke")
    first, second = (event for event in events if event["type"] == "issue_capability")
    second["data"]["approval"] = first["data"]["approval"]


@caught("the way", "an open hold")
def approved_under_a_hold(chain):
    chain.before(chain.find("approve"), "hold", {"hold": "h"}, ground={})


@caught("the way", "blocked")
def sent_to_a_customer_who_blocked_the_bot(chain):
    chain.before(chain.find("attempt"), "unreachable")


@caught("clear since the approval", "a pause")
def approval_outlives_a_pause(chain):
    chain.before(chain.find("attempt"), "pause", {"by": "coach"}, pause={})
    chain.before(chain.find("attempt"), "resume")


@caught("open holds")
def activated_under_a_hold_that_was_only_referred(chain):
    chain.before(chain.find("activate"), "hold", {"hold": "h"}, ground={})
    chain.before(chain.find("activate"), "refer", {"hold": "h"}, decision={})


@caught("the health consent")
def questions_without_consent(chain):
    chain.find("consent", 1)["data"]["given"] = False


@caught("the model consent")
def model_without_consent(chain):
    chain.find("consent", 2)["data"]["given"] = False


@caught("a model's words kept apart")
def advice_used_as_a_message(chain):
    chain.find("coach_message")["blobs"]["message"] = chain.find("store_advice")["blobs"]["advice"]


@caught("issues[0].source", "compiler")
def question_from_a_model(chain):
    with chain.blob(chain.find("reconcile"), "reconciliation") as blob:
        blob["record"]["issues"] = [{"id": "a", "field": "b", "reason": "c", "source": "model"}]
        blob["digest"] = digest(blob["record"])


@caught("reconciliation.digest")
def profile_changed_under_its_digest(chain):
    with chain.blob(chain.find("reconcile"), "reconciliation") as blob:
        blob["record"]["canonical"]["height_cm"] = "181"


@caught("open issues and missing answers")
def attested_with_an_issue(chain):
    chain.find("reconcile")["data"]["issues"] = 1


@caught("the last reconciliation")
def stale_profile_attested(chain):
    chain.find("attest", 1)["blobs"] = chain.find("attest")["blobs"]


@caught("after the revise", "found attest")
def revision_never_reconciled(chain):
    without(chain, "reconcile", 1)


@caught("the message of revision", "found receipted")
def coach_message_sent_twice(chain):
    chain.before(None, "attempt_message", chain.find("attempt_message")["data"])


@caught("the cycle that it repeats", "SENT_AUDITED")
def delivered_reply_repeated(chain):
    cycle_of(chain, "copy")[0]["data"]["repeats"] = chain.find("audit")["cycle"]


@caught("expected SENT_AUDITED, found null")
def cycle_id_used_again(chain):
    chain.events.append(chain.find("queue"))


@caught("the figure protein_g", "its trace's result")
def target_without_its_trace(chain):
    with chain.blob(chain.find("set_targets"), "targets") as targets:
        targets["protein_g"] += 1


@caught("stage evidence: digest")
def run_changed_under_its_root(chain):
    with chain.blob(chain.find("draft"), "run") as run:
        run["stages"][2]["payload"]["topics"] = []


@caught("run.stages", "a model run")
def run_that_skipped_its_verification(chain):
    with chain.run(chain.find("draft")) as stages:
        del stages["verification"]


@caught("run.verification.passed")
def draft_that_failed_its_checks(chain):
    with chain.run(chain.find("draft")) as stages:
        stages["verification"] |= {"passed": False, "findings": [{"code": "figure"}]}


@caught("a run under a hold")
def draft_written_under_a_hold(chain):
    with chain.run(chain.find("draft")) as stages:
        stages["input"]["held"] = True


@caught("claims", "at most 1")
def more_claims_than_the_cap(chain):
    with chain.run(chain.find("draft")) as stages:
        stages["preflight"]["answer_contract"]["cap_resolved"] = 1


@caught("the claims, joined")
def draft_that_is_not_its_claims(chain):
    with chain.run(chain.find("draft")) as stages:
        stages["parsed_claims"]["claims"].pop()


@caught("type", "found give_advice")
def unknown_event(chain):
    chain.before(None, "give_advice")


@caught("the engagement", "expected SEALED, found ACTIVE")
def blobs_excused_by_an_early_erase(chain):
    chain.before(None, "erase", {"cause": "customer"})


@caught("after the seal", on="sealed")
def work_after_the_seal(chain):
    chain.before(None, "nudge")


@caught("data.head", on="sealed")
def history_rewritten_under_the_seal(chain):
    chain.events[3]["at"] = "2020-01-01T00:00:00+00:00"


@caught("ended or sent", on="sealed")
def cleanup_with_an_open_cycle(chain):
    chain.events.remove(chain.find("close"))


@caught("receipt.undelivered", on="sealed")
def receipt_that_hides_an_unsent_reply(chain):
    with chain.blob(chain.find("seal"), "receipt") as receipt:
        receipt["undelivered"] = []


@caught("receipt.retained.blobs", on="sealed")
def receipt_that_miscounts(chain):
    with chain.blob(chain.find("seal"), "receipt") as receipt:
        receipt["retained"]["blobs"] -= 1


@caught("deliveries of cycle", on="erased")
def delivered_twice_and_erased(chain):
    receipt = chain.find("receipt")
    chain.events.insert(chain.events.index(receipt), receipt)


@pytest.mark.parametrize(("forge", "role", "words"), FORGERIES)
def test_a_rehashed_chain_that_breaks_a_rule_is_rejected(folder, ids, forge, role, words):
    lifecycle = getattr(ids, role)
    with forged(folder, lifecycle, alone=True) as chain:
        forge(chain)
    report = verify(folder)
    assert told(report, f"lifecycle {lifecycle}, revision ", *words), report.findings


def test_the_forging_itself_leaves_no_mark(folder, ids):
    """So each finding above is owed to the broken rule. It is also the checker's known limit."""
    with forged(folder, ids.active, alone=True) as chain:
        chain.before(chain.find("approve"), "nudge")
        with chain.run(chain.find("draft")) as stages:
            stages["input"]["salt"] = "other"
    assert verify(folder).findings == []
