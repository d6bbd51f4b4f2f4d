from datetime import time

from tests.chats import (
    CHECKIN,
    DAY,
    HOUR,
    another,
    copies,
    cursor,
    draft_on,
    events,
    open_page,
    saw,
    stages,
)


async def test_nothing_reaches_the_customer_until_it_is_approved_and_sent(bot, coach, customer):
    await bot.send(customer, CHECKIN)
    card = coach.last
    text = draft_on(card)
    assert card.text.startswith("김하늘") and "2,700/2,710kcal" in card.text
    await bot.tap(coach, "승인")
    assert copies(customer, text) == 0 and "승인했어요" in card.text
    send = card.data("보내기")
    await bot.tap(coach, "보내기")
    coach.tap_data(send, card)
    await bot.settle()
    assert copies(customer, text) == 1 and "보냈어요" in card.text
    assert "다시 보내지는 않아요" in coach.toasts[-1]


async def test_one_tap_walks_every_state(bot, coach, customer):
    await bot.send(customer, CHECKIN)
    await bot.tap(coach, "승인하고 보내기")
    assert [event["to"] for event in events(bot, customer) if event["cycle"]] == [
        *("CHECKIN_COMMITTED_AND_GENERATION_QUEUED", "GENERATING", "DRAFT_READY"),
        *("APPROVED_CARD_PENDING", "APPROVED_CARD_PROJECTED", "DELIVERY_CAPABILITY_ISSUED"),
        *("DELIVERY_ATTEMPTED", "DELIVERY_RECEIPTED", "SENT_AUDITED"),
    ]


async def test_a_reply_replaces_the_draft_and_the_old_button_approves_nothing(bot, coach, customer):
    await bot.send(customer, CHECKIN)
    old = coach.last
    approve, first = old.data("승인하고 보내기"), draft_on(old)
    await bot.send(coach, "<b>잘했어요</b> & *내일도* {name}", reply_to=old)
    coach.tap_data(approve, old)
    await bot.settle()
    assert stages(bot, customer) == ["DRAFT_READY"]
    await bot.tap(coach, "승인하고 보내기")
    assert customer.last.text == "<b>잘했어요</b> & *내일도* {name}" and not copies(customer, first)


async def test_a_reply_that_is_too_long_changes_nothing(bot, coach, customer):
    await bot.send(customer, CHECKIN + ", 메모: " + "오늘은 긴 하루였어요. " * 70)
    card, before = coach.last, cursor(bot)
    await bot.send(coach, "가" * 3001, reply_to=card)
    assert "3,000자" in coach.last.text and cursor(bot) == before
    await bot.send(coach, "가" * 3000, reply_to=card)
    assert draft_on(coach.last) == "가" * 3000 and coach.last.text.startswith("김하늘")


async def test_the_coachs_own_text_gets_a_warning_that_they_may_override(bot, coach):
    customer = await another(bot, 1, allergies="새우요")
    await bot.send(customer, CHECKIN)
    assert "새우" in coach.last.text
    await bot.send(coach, "저녁에는 김치찌개 어때요?", reply_to=coach.last)
    assert "⚠️" in coach.last.text
    await bot.tap(coach, "승인하고 보내기")
    assert customer.last.text == "저녁에는 김치찌개 어때요?"
    assert events(bot, customer, "approve")[0]["data"]["warnings"] == 1


async def test_why_shows_where_the_figures_came_from(bot, coach, customer):
    await bot.send(customer, "80kg 2200kcal 단60")
    await bot.tap(coach, "왜?")
    assert "숫자의 출처" in coach.last.text and "사전 점검" in coach.last.text


async def test_a_skipped_reply_ends_visibly_and_is_not_sent(bot, coach, customer):
    await bot.send(customer, CHECKIN)
    card, received = coach.last, len(customer.received)
    await bot.tap(coach, "건너뛰기")
    assert "넘어갔어요" in card.text and len(customer.received) == received
    await bot.send(coach, "늦은 답장", reply_to=card)
    assert "아무에게도 가지 않았어요" in coach.last.text


async def test_days_that_wait_get_one_reply(bot, coach, customer):
    await bot.send(customer, CHECKIN)
    first = coach.last
    await bot.pass_time(DAY)
    await bot.send(customer, "79.9kg 2600kcal")
    assert "합쳤어요" in first.text and "8월 18일(화) – 8월 19일(수)" in coach.last.text
    assert stages(bot, customer) == ["SUPERSEDED", "DRAFT_READY"]


async def test_tomorrows_checkin_leaves_the_coachs_work_alone(bot, coach, customer):
    await bot.send(customer, CHECKIN)
    await bot.send(coach, "어제 잘하셨어요", reply_to=coach.last)
    await bot.pass_time(DAY)
    await bot.send(customer, "79.9kg 2600kcal")
    await bot.tap(coach, "승인하고 보내기")
    assert customer.last.text == "어제 잘하셨어요"
    await bot.tap(coach, "승인하고 보내기")
    assert stages(bot, customer) == ["SENT_AUDITED"] * 2


async def test_the_next_card_follows_each_decision_the_longest_waiting_first(bot, coach):
    customers = [await another(bot, number) for number in range(3)]
    for customer in reversed(customers):
        await bot.send(customer, CHECKIN)
        await bot.pass_time(60)
    assert coach.last.text.startswith("고객2") and "2건" in coach.last.text
    await bot.tap(coach, "나중에")
    for name in ("고객1", "고객0", "고객2"):
        assert coach.last.text.startswith(name)
        await bot.tap(coach, "승인하고 보내기")
    assert [stages(bot, customer) for customer in customers] == [["SENT_AUDITED"]] * 3


async def test_a_batch_shows_each_text_and_leaves_out_what_went_stale(bot, coach):
    customers = [await another(bot, number) for number in range(3)]
    for customer in customers:
        await bot.send(customer, CHECKIN)
    await bot.tap(coach, "평범한 초안 모아 보기")
    batch = coach.last
    shown = batch.text
    await bot.send(customers[1], "81kg")
    await bot.tap(coach, "3건 모두 승인해서 보내요")
    assert all(customers[n].last.text in shown for n in (0, 2))
    assert stages(bot, customers[1]) == ["SUPERSEDED", "DRAFT_READY"]
    assert batch.text.count("보냈어요") == 2 and "고객1 · 8월 18일(화)\n바뀐 내용이" in batch.text


async def test_the_undo_window_holds_a_reply_and_blocks_nothing(open_bot):
    bot = await open_bot(undo_seconds=30)
    coach, customer = bot.coach, await another(bot, 1)
    await bot.send(customer, CHECKIN)
    text = draft_on(coach.last)
    await bot.tap(coach, "승인하고 보내기")
    await bot.send(customer, "/help")
    assert "/checkin" in customer.last.text
    await bot.tap(coach, "되돌리기")
    await bot.pass_time(60)
    assert copies(customer, text) == 0
    await bot.tap(coach, "승인하고 보내기")
    await bot.pass_time(30)
    assert copies(customer, text) == 1


async def test_a_reply_waits_for_the_end_of_the_quiet_hours(open_bot):
    bot = await open_bot(quiet_hours=(time(22), time(7)))
    customer = await another(bot, 1)
    await bot.pass_time(11 * HOUR)
    await bot.send(customer, CHECKIN)
    text = draft_on(bot.coach.last)
    await bot.tap(bot.coach, "승인하고 보내기")
    await bot.pass_time(8 * HOUR - 1)
    assert copies(customer, text) == 0 and "07:00" in bot.coach.last.text
    await bot.pass_time(1)
    assert copies(customer, text) == 1


async def test_the_digest_names_who_waits_who_is_silent_and_who_is_stuck(bot, coach, joined):
    waiting, _ = await another(bot, 1, "기다림"), await another(bot, 2, "조용함")
    await bot.pass_time(2 * DAY)
    await bot.send(waiting, CHECKIN)
    await bot.pass_time(DAY)
    digests = saw(coach, "요약")
    assert len(digests) == 3
    for line in ("답장 대기 1건\n기다림", "조용함 (3일)", "시작 준비 중 1명\n김하늘"):
        assert line in digests[-1].text


async def test_a_weekly_review_is_approved_like_any_draft_and_brings_a_chart(bot, coach, customer):
    for day in range(7):
        await bot.send(customer, f"80.{day}kg 2700kcal 단130")
        await bot.tap(coach, "건너뛰기")
        await bot.pass_time(DAY)
    (card,) = saw(coach, "주간 돌아보기")
    assert not [message for message in customer.received if message.kind == "photo"]
    await bot.tap(coach, "승인하고 보내기")
    text, chart = customer.received[-2:]
    assert text.text == draft_on(card) and chart.kind == "photo"


async def test_a_plan_and_its_shopping_list_are_drafts(bot, coach, customer):
    await open_page(bot, customer, "식단표")
    await bot.tap(coach, "하루")
    first = draft_on(coach.last)
    await bot.tap(coach, "메뉴 바꾸기")
    await bot.tap(coach, coach.last.buttons[1])
    swapped = draft_on(coach.last)
    await bot.tap(coach, "승인하고 보내기")
    assert customer.last.text == swapped != first
    assert "장보기" in coach.last.text
    shopping = draft_on(coach.last)
    await bot.tap(coach, "승인하고 보내기")
    assert customer.last.text == shopping
