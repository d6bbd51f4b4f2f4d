"""People tap a message's old buttons: before it is redrawn, or long after."""

import pytest

from fakes.telegram.faults import Fault
from tests.chats import CHECKIN, another, copies, days, draft_on, end, events, open_page, saw

STALE, KEPT = "이미 처리됐거나", "그대로 둘게요"


@pytest.fixture
async def card(bot, coach, customer):
    await bot.send(customer, CHECKIN)
    return coach.last


@pytest.fixture
async def moving_card(bot, coach, card):
    other = await another(bot, 1)
    bot.telegram.inject(Fault.DROPPED_THEN_502, "editMessageText", coach.id)
    await bot.send(other, CHECKIN)  # the card's count of those behind it is late
    await bot.send(coach, "/queue")
    return card


async def quickly(bot, user, message, *labels):
    for label in labels:
        user.tap(label, message)
    await bot.settle()


async def test_later_after_approve_does_not_carry_the_approval_to_a_new_card(bot, coach, card):
    await bot.send(await another(bot, 1), CHECKIN)
    await quickly(bot, coach, card, "승인", "나중에")
    assert STALE in coach.toasts[-1] and card.buttons == ["보내기", "되돌리기"]


async def test_a_card_that_is_approved_while_it_moves_stays(bot, coach, customer, moving_card):
    await bot.tap(coach, "승인", moving_card)
    await bot.pass_time(60)
    await bot.tap(coach, "보내기", moving_card)
    assert copies(customer, draft_on(moving_card)) == 1


async def test_a_card_that_is_approved_and_skipped_while_it_moves_says_so(bot, coach, moving_card):
    await quickly(bot, coach, moving_card, "승인", "건너뛰기")
    await bot.pass_time(60)
    assert "넘어갔어요" in moving_card.text


async def test_cancel_after_low_targets_does_not_say_that_nothing_changed(bot, coach, customer):
    await bot.send(coach, "1000", reply_to=await open_page(bot, customer, "목표"))
    warning = coach.last
    await quickly(bot, coach, warning, "그래도 이렇게 정할게요", "취소")
    assert STALE in coach.toasts[-1] and "1,000" in warning.text


@pytest.mark.parametrize("button", ["종료할게요", "종료하고 기록도 바로 삭제"])
async def test_cancel_after_ending_comes_too_late(bot, coach, customer, button):
    await quickly(bot, coach, await open_page(bot, customer, "코칭 종료"), button, "취소")
    assert STALE in coach.toasts[-1] and not saw(coach, KEPT)


async def test_cancel_after_erasing_comes_too_late(bot, customer):
    await bot.send(customer, "/delete")
    await quickly(bot, customer, customer.last, "삭제합니다", "취소")
    assert saw(customer, "삭제했어요") and not saw(customer, KEPT)


@pytest.mark.parametrize("goes_on", [True, False])
async def test_an_old_erase_button_spares_a_later_coaching(bot, coach, customer, goes_on):
    old = await end(bot, customer)
    question = await open_page(bot, customer, "기록 삭제")
    await bot.join(customer)
    new = bot.lifecycle(customer).id if goes_on else await end(bot, customer)
    await bot.tap(coach, "삭제합니다", question)
    assert events(bot, old, "erase") and not events(bot, new, "erase")
    assert bot.lifecycle(customer).live == goes_on


@pytest.mark.parametrize("page", "01")
async def test_either_page_erases_both_ended_coachings(bot, coach, customer, page):
    first = await end(bot, customer)
    await bot.join(customer)
    second = await end(bot, customer)
    await bot.send(coach, f"/customers {customer.name}")
    coach.tap_data(coach.last.data(customer.name)[:-1] + page, coach.last)
    await bot.settle()
    await bot.tap(coach, "기록 삭제")
    await bot.tap(coach, "삭제합니다")
    assert events(bot, first, "erase") and events(bot, second, "erase")


async def test_the_workings_open_while_a_reset_is_not_yet_drawn(bot, coach, customer):
    await bot.send(coach, "2500", reply_to=await open_page(bot, customer, "목표"))
    await quickly(bot, coach, coach.last, "자동 계산으로 되돌리기", "계산 과정 보기")
    assert saw(coach, "목표의 계산 과정")


async def test_a_file_goes_to_one_customer(bot, coach, customer):
    other = await another(bot, 1)
    coach.send_document("log.csv", b"date,weight_kg\n2026-08-01,55\n")
    await bot.settle()
    await quickly(bot, coach, coach.last, other.name, customer.name)
    assert days(bot, other) and not days(bot, customer)


async def test_a_files_dates_are_read_one_way(bot, customer):
    customer.send_document("log.csv", b"date,weight_kg\n03/04/2026,81\n")
    await bot.settle()
    await quickly(bot, customer, customer.last, "일/월/연", "월/일/연")
    assert len(days(bot, customer)) == 1


async def test_a_reply_sets_the_field_that_its_message_shows(bot, coach, customer):
    await bot.tap(coach, "답 고치기")
    picker = coach.last
    await quickly(bot, coach, picker, "체중", "목표 체중")
    await bot.send(coach, "75kg", reply_to=picker)
    assert "목표 체중" not in picker.text
    assert bot.lifecycle(customer).answers["weight_kg"] == "75kg"


async def test_a_notice_that_is_retried_offers_no_second_sending(bot, coach, customer, card):
    text = draft_on(card)
    bot.telegram.inject(Fault.BAD_REQUEST, "sendMessage", customer.id)
    bot.telegram.inject(Fault.DELIVERED_THEN_500, "sendMessage", coach.id)
    await bot.tap(coach, "승인하고 보내기")
    await bot.tap(coach, "새 카드로 올리기")
    await bot.pass_time(60)
    await bot.tap(coach, "승인하고 보내기")
    assert copies(customer, text) == 1
    assert not any("새 카드로 올리기" in message.buttons for message in coach.received)


async def test_a_reply_to_a_notice_that_became_a_card_is_not_sent(bot, coach, customer, card):
    bot.telegram.inject(Fault.DROPPED_THEN_502, "sendMessage", customer.id)
    await bot.tap(coach, "승인하고 보내기")
    notice = coach.last
    await bot.tap(coach, "도착하지 않았어요", notice)
    await bot.tap(coach, "새 카드로 올리기", notice)
    await bot.send(coach, "고친 초안", reply_to=notice)
    assert "아무에게도" in coach.last.text and not saw(customer, "고친 초안")


async def test_cancelling_an_old_preview_keeps_the_new_broadcast(bot, coach, customer):
    await bot.send(coach, "/broadcast 내일 쉽니다")
    old = coach.last
    await bot.send(coach, "/broadcast 모레 쉽니다")
    await bot.tap(coach, "취소", old)
    await bot.tap(coach, "1명에게 공지하기")
    assert saw(customer, "모레 쉽니다") and not saw(customer, "내일 쉽니다")


async def test_a_change_of_audience_brings_a_new_preview(bot, coach, customer):
    other = await another(bot, 1)
    await bot.send(coach, "/broadcast 내일 쉽니다")
    await bot.send(other, "/pause 3일")
    await bot.tap(coach, "2명에게 공지하기")
    assert not saw(customer, "내일 쉽니다")
    await bot.tap(coach, "1명에게 공지하기")
    assert saw(customer, "내일 쉽니다") and not saw(other, "내일 쉽니다")


async def test_cancel_after_a_broadcast_comes_too_late_even_with_a_new_one(bot, coach, customer):
    await bot.send(coach, "/broadcast 내일 쉽니다")
    preview = coach.last
    coach.tap("1명에게 공지하기", preview)
    coach.send("/broadcast 모레 쉽니다")
    await quickly(bot, coach, preview, "취소")
    assert saw(customer, "내일 쉽니다") and STALE in coach.toasts[-1] and not saw(coach, KEPT)
