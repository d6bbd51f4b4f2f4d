"""The outcome table, row by row, on an approved text."""

import pytest

from fakes.telegram.faults import Fault
from tests.chats import CHECKIN, DAY, HOUR, copies, draft_on, events, saw, stages

NOT_SENT = [fault for fault in Fault if fault.precedes_connection] + [Fault.TOO_MANY_REQUESTS]


@pytest.fixture
async def text(bot, coach, customer):
    """The draft on the card in front of the coach."""
    await bot.send(customer, CHECKIN)
    return draft_on(coach.last)


def attempts(bot, text):
    return sum(call.params.get("text") == text for call in bot.telegram.log)


async def test_what_provably_never_left_is_tried_again(bot, coach, customer, text):
    for fault in NOT_SENT:
        bot.telegram.inject(fault, "sendMessage", customer.id)
    await bot.tap(coach, "승인하고 보내기")
    await bot.pass_time(HOUR)
    assert copies(customer, text) == 1 and attempts(bot, text) == len(NOT_SENT) + 1
    capabilities = {event["data"]["capability"] for event in events(bot, customer, "attempt")}
    assert len(capabilities) == len(NOT_SENT) + 1


async def test_what_may_have_arrived_is_never_sent_again(bot, coach, customer):
    for number, fault in enumerate((fault for fault in Fault if fault.is_ambiguous), 1):
        await bot.send(customer, CHECKIN)
        await bot.send(coach, fault.name, reply_to=coach.last)
        bot.telegram.inject(fault, "sendMessage", customer.id)
        await bot.tap(coach, "승인하고 보내기")
        await bot.pass_time(600)
        assert attempts(bot, fault.name) == 1 and copies(customer, fault.name) == fault.delivers
        assert sum("도착했어요" in message.buttons for message in coach.received) == number


async def test_retry_after_survives_a_restart(bot, coach, customer, text):
    bot.telegram.inject(Fault.TOO_MANY_REQUESTS, "sendMessage", customer.id, retry_after=HOUR)
    await bot.tap(coach, "승인하고 보내기")
    await bot.restart()
    await bot.pass_time(HOUR - 1)
    assert attempts(bot, text) == 1
    await bot.pass_time(1)
    assert copies(customer, text) == 1


async def test_a_send_in_flight_at_a_crash_ends_by_the_coachs_word(bot, coach, customer, text):
    gate = bot.telegram.hold("sendMessage", customer.id, after=True)
    tap = coach.tap("승인하고 보내기")
    await gate.reached()
    await bot.restart()
    bot.telegram.repeat(tap)
    await bot.restart()
    assert copies(customer, text) == 1 and stages(bot, customer) == ["DELIVERY_UNKNOWN"]
    assert sum("도착했어요" in message.buttons for message in coach.received) == 1
    await bot.tap(coach, "도착했어요")
    assert stages(bot, customer) == ["SENT_AUDITED"] and not events(bot, customer, "receipt")


async def test_sending_again_is_a_new_cycle_with_a_new_approval(bot, coach, customer, text):
    bot.telegram.inject(Fault.DROPPED_THEN_502, "sendMessage", customer.id)
    await bot.tap(coach, "승인하고 보내기")
    await bot.tap(coach, "도착하지 않았어요")
    await bot.tap(coach, "새 카드로 올리기")
    assert copies(customer, text) == 0
    await bot.tap(coach, "승인하고 보내기")
    assert copies(customer, text) == 1 and stages(bot, customer) == ["UNDELIVERED", "SENT_AUDITED"]


async def test_a_refused_send_is_reported(bot, coach, customer, text):
    bot.telegram.inject(Fault.BAD_REQUEST, "sendMessage", customer.id)
    await bot.tap(coach, "승인하고 보내기")
    assert stages(bot, customer) == ["UNDELIVERED"] and saw(coach, "전달되지 않았어요")


async def test_a_correction_recalls_a_reply_that_waits_to_be_retried(bot, coach, customer, text):
    bot.telegram.inject(Fault.TOO_MANY_REQUESTS, "sendMessage", customer.id)
    await bot.tap(coach, "승인하고 보내기")
    await bot.send(customer, "1500kcal")
    await bot.pass_time(HOUR)
    assert copies(customer, text) == 0 and stages(bot, customer) == ["SUPERSEDED", "DRAFT_READY"]


async def test_no_capability_until_the_card_shows_the_approval(bot, coach, customer, text):
    bot.telegram.inject(Fault.DROPPED_THEN_502, "editMessageText", coach.id, times=3)
    await bot.tap(coach, "승인하고 보내기")
    assert stages(bot, customer) == ["APPROVED_CARD_PENDING"] and attempts(bot, text) == 0
    await bot.pass_time(60)
    assert copies(customer, text) == 1


async def test_an_edit_that_arrived_without_a_receipt_counts_when_repeated(
    bot, coach, customer, text
):
    bot.telegram.inject(Fault.DELIVERED_THEN_HUNG_UP, "editMessageText", coach.id)
    await bot.tap(coach, "승인하고 보내기")
    await bot.pass_time(60)
    assert copies(customer, text) == 1


async def test_a_deleted_card_is_replaced_by_one_that_needs_its_own_approval(
    bot, coach, customer, text
):
    card = coach.last
    coach.tap("승인하고 보내기")
    coach.delete(card)
    await bot.settle()
    assert attempts(bot, text) == 0 and draft_on(coach.last) == text
    await bot.tap(coach, "승인하고 보내기")
    assert copies(customer, text) == 1


async def test_a_block_is_told_once_and_leaves_no_backlog(bot, coach, customer, text):
    customer.block()
    await bot.pass_time(3 * DAY)
    assert len(saw(coach, "봇을 차단했거나")) == 1
    received = len(customer.received)
    customer.unblock()
    await bot.settle()
    assert len(customer.received) == received and saw(coach, "돌아왔어요")
    await bot.tap(coach, "승인하고 보내기")
    assert copies(customer, text) == 1


async def test_a_deleted_account_shows_at_the_first_send(bot, coach, customer, text):
    customer.deactivate()
    await bot.tap(coach, "승인하고 보내기")
    assert bot.lifecycle(customer).unreachable and stages(bot, customer) == ["UNDELIVERED"]
    assert len(saw(coach, "봇을 차단했거나")) == 1


async def test_the_coachs_own_message_leaves_at_most_once(bot, coach, customer):
    await bot.send(customer, "질문이 있어요")
    bot.telegram.inject(Fault.DELIVERED_THEN_TIMED_OUT, "sendMessage", customer.id)
    await bot.send(coach, "네, 말씀하세요", reply_to=coach.last)
    await bot.pass_time(HOUR)
    assert len(saw(customer, "네, 말씀하세요")) == 1 and "확인하지 못했어요" in coach.last.text
