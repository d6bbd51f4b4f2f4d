"""A coach can tap a card's old buttons before it is redrawn."""

import pytest

from fakes.telegram.faults import Fault
from tests.chats import CHECKIN, another, copies, draft_on


@pytest.fixture
async def card(bot, coach, customer):
    await bot.send(customer, CHECKIN)
    return coach.last


async def test_later_after_approve_does_not_carry_the_approval_to_a_new_card(bot, coach, card):
    await bot.send(await another(bot, 1), CHECKIN)
    coach.tap("승인", card)
    coach.tap("나중에", card)
    await bot.settle()
    assert "이미 처리됐거나" in coach.toasts[-1]
    assert card.buttons == ["보내기", "되돌리기"]


async def test_a_card_that_is_approved_while_it_moves_stays(bot, coach, customer, card):
    other, text = await another(bot, 1), draft_on(card)
    bot.telegram.inject(Fault.DROPPED_THEN_502, "editMessageText", coach.id)
    await bot.send(other, CHECKIN)  # the card's count of those behind it is late
    await bot.send(coach, "/queue")
    await bot.tap(coach, "승인", card)
    await bot.pass_time(60)
    await bot.tap(coach, "보내기", card)
    assert copies(customer, text) == 1
