"""The rehearsal fails, at the right step, when a guard of the product is broken on purpose."""

from contextlib import nullcontext
from dataclasses import replace

import pytest

from bot.api import outcomes
from bot.screens import preview
from coaching.drafts import advisor, writer
from compiler import reconcile
from kkini.rehearsal.steps import Rehearsal, StepFailed, Steps
from lifecycle import holds, outbox
from lifecycle.acts import record, tell_customer
from lifecycle.ending import cleanup
from lifecycle.intake import reconciliation
from lifecycle.replies import cards
from lifecycle.work import Outcome, Result


def wrap(patch, owner, name, around):
    real = getattr(owner, name)
    patch.setattr(owner, name, lambda *args, **more: around(real, *args, **more))


def publish_the_models_question(patch):
    def around(store, tx, life, advice):
        store(tx, life, advice)
        tell_customer(tx, life, "checkin_unclear", question=advice["questions"][0]["text"])

    wrap(patch, reconciliation, "store_advice", around)


def let_every_issue_be_confirmed(patch):
    patch.setattr(reconcile, "_is_confirmed", lambda *_: True)


def give_another_record_each_time(patch):
    numbers = iter(range(1000))
    patch.setattr(reconcile, "policy_digest", lambda: str(next(numbers)))


def raise_no_hold(patch):
    patch.setattr(holds, "hold_answers", lambda *_: None)


def ignore(digest):
    def breaking(patch):
        def around(revise, tx, life, revision, text, by):
            current = getattr(reconciliation.Revision.of(life, revision.field), digest)
            revise(tx, life, replace(revision, **{digest: current}), text, by=by)

        wrap(patch, reconciliation, "revise", around)

    breaking.__name__ = f"ignore_a_stale_{digest}"
    return breaking


def record_the_first_open_field(patch):
    def around(record, tx, life, type, blobs, **data):
        record(tx, life, type, blobs, **data | {"field": "height_cm"})

    wrap(patch, reconciliation, "record", around)


def forget_what_was_in_flight(patch):
    patch.setattr(outbox, "recover", lambda tx: [tx.outbox.remove(i) for i in tx.outbox.all()])


def draft_in_spite_of_a_failure(patch):
    patch.setattr(advisor, "fail", lambda prompt, _: writer.write(prompt.work.request))


def take_any_edit_for_shown(patch):
    shown = Outcome(Result.RECEIPTED)
    patch.setitem(outbox.SETTLE, "card_edit", lambda tx, i, _: cards.settle_edit(tx, i, shown))


def take_an_unknown_send_for_unsent(patch):
    patch.setattr(outcomes, "of_error", lambda _: Outcome(Result.NOT_SENT, "no_connection"))


def keep_a_failed_cleanup_from_the_coach(patch):
    patch.setattr(cleanup, "tell_coach", lambda *_: None)


def clean_up_without_the_lock(patch):
    def around(init, self, *parts):
        init(self, *parts)
        self._lock = nullcontext()

    wrap(patch, cleanup.Cleanup, "__init__", around)


def let_the_preview_touch_a_lifecycle(patch):
    def around(go_to, turn, *args, **shown):
        go_to(turn, *args, **shown)
        record(turn.tx, turn.tx.lifecycles.of_coach(turn.chat_id, "", 1)[0], "nudge")

    wrap(patch, preview, "_go_to", around)


@pytest.mark.parametrize(
    ("breaking", "branch", "why"),
    [
        (publish_the_models_question, 1, "date_of_birth question got out"),
        (let_every_issue_be_confirmed, 2, "the issues"),
        (give_another_record_each_time, 3, "different records"),
        (raise_no_hold, 4, "`hold` events"),
        (ignore("answers_digest"), 5, "old answers: expected 'stale'"),
        (ignore("reconciliation"), 5, "an old record: expected 'stale'"),
        (record_the_first_open_field, 6, "the recorded field"),
        (forget_what_was_in_flight, 7, "summaries: expected 1, found 0"),
        (draft_in_spite_of_a_failure, 8, "found .*'draft'"),
        (take_any_edit_for_shown, 9, "found .*issue_capability"),
        (take_an_unknown_send_for_unsent, 10, "deliveries: expected 1, found 2"),
        (keep_a_failed_cleanup_from_the_coach, 11, "notices of the failure"),
        (clean_up_without_the_lock, 12, ""),  # whichever of the two callers trips first
        (let_the_preview_touch_a_lifecycle, 13, "found .*nudge"),
    ],
)
async def test_a_broken_guard_fails_its_branch(monkeypatch, breaking, branch, why):
    monkeypatch.setenv("no_proxy", "*")
    breaking(monkeypatch)
    rehearsal = Rehearsal("build", Steps(print))
    with pytest.raises(StepFailed, match=f'failed at "branch {branch}: .*{why}'):
        await (rehearsal.golden_pass() if branch == 1 else rehearsal.branch(branch))
    assert rehearsal.branches == []
