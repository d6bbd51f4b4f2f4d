"""The shortest flurries, and proof that they can fail. `make flurries` runs the longer ones."""

from bench.reliability.flurries import OPENINGS, flurries
from bot.screens import cards
from lifecycle.machines import APPROVED, UNDECIDED


def findings(opening):
    played = {flurry: flurry.play().verdict for flurry in flurries(opening, 1) if not flurry.stuck}
    assert len(played) > 10
    return {flurry.acts: verdict.findings for flurry, verdict in played.items() if verdict.findings}


def test_no_old_button_of_a_card_breaks_a_promise():
    assert [findings(opening) for opening in OPENINGS[1:]] == [{}, {}, {}]


def test_an_approval_that_moves_to_another_card_is_caught(monkeypatch):
    monkeypatch.setattr(cards, "UNDECIDED", (*UNDECIDED, *APPROVED))
    assert [kind for kind, _ in findings("approve")["나중에",]] == ["unapproved"]
