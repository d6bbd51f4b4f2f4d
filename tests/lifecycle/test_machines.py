import pytest

from lifecycle import diagram
from lifecycle.machines import CYCLE, ENGAGEMENT, LIVE, Phase, Stage
from lifecycle.refusals import Refusal
from tests.process import ROOT


def reachable(table, start, without=()):
    found = {start}
    while (
        more := {
            to for name, sources, to in table.rows if found & {*sources} and name not in without
        }
        - found
    ):
        found |= more
    return found


def test_a_move_that_is_in_no_row_is_refused():
    assert CYCLE.after(Stage.DRAFT_READY, "approve") is Stage.APPROVED_CARD_PENDING
    with pytest.raises(Refusal):
        CYCLE.after(Stage.DRAFT_READY, "attempt")


def test_every_state_can_be_reached():
    assert reachable(ENGAGEMENT, Phase.PREPARED) == set(Phase)
    assert reachable(CYCLE, Stage.CHECKIN_COMMITTED_AND_GENERATION_QUEUED) == set(Stage)


def test_nothing_leads_back_out_of_cleanup():
    assert reachable(ENGAGEMENT, Phase.CLEANUP_PREPARED).isdisjoint(LIVE)


def test_no_send_without_an_approval_and_none_after_an_unknown_one():
    assert Stage.DELIVERY_ATTEMPTED not in reachable(CYCLE, Stage.DRAFT_READY, without=["approve"])
    assert Stage.DELIVERY_ATTEMPTED not in reachable(CYCLE, Stage.DELIVERY_UNKNOWN)


def test_the_page_of_states_is_drawn_from_the_tables():
    assert (ROOT / "docs" / "states.md").read_text("utf-8") == diagram.page(), "run `make docs`"
