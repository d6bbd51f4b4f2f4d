import re

from fakes.telegram.faults import Fault
from kkini import golden
from kkini.demo.samples import SAMPLES
from lifecycle.targets import profile_of
from tests.chats import DAY, HOUR, answer, cursor, days, events, saw


def profile(bot, customer):
    return bot.read(lambda tx: profile_of(tx, tx.lifecycles.in_chat(customer.id)))


async def test_the_golden_answers_become_the_golden_profile(bot, coach, customer):
    assert profile(bot, customer) == golden.GOLDEN["canonical"]
    assert all(saw(customer, f"{number}/22\n") for number in range(1, 23))
    assert "1,750kcal" in saw(coach, "프로필\n")[-1].text


async def test_nothing_is_asked_or_kept_without_both_consents(bot, coach):
    customer = bot.telegram.user(21, "김하늘")
    await bot.send(customer, f"/start {await bot.invite('김하늘')}")
    await bot.tap(customer, "동의합니다")
    await bot.tap(customer, "동의하지 않아요")
    await bot.send(customer, "1990년 1월 15일")
    assert not saw(customer, "1/22") and saw(coach, "필수 동의를 하지 않았어요")
    assert not events(bot, customer, "customer_message")
    await bot.tap(customer, "동의합니다")
    assert "1/22" in customer.last.text


async def test_a_customer_who_chooses_english_reads_no_korean(bot, coach):
    customer = bot.telegram.user(21, "Haneul")
    await bot.onboard(customer, SAMPLES["en"]["profile"], language="en")
    await bot.send(customer, SAMPLES["en"]["days"][0])
    await bot.tap(coach, "승인하고 보내기")
    for command in ("/help", "/settings", "/profile", "/checkin", "/pause", "/delete"):
        await bot.send(customer, command)
    shown = [text for m in customer.received for text in (m.text, *m.buttons)]
    assert not [text for text in shown if re.search("[가-힣]", text)]
    assert customer.commands["checkin"] == "Check in step by step"


async def test_an_answer_is_echoed_with_the_next_question(bot, joined):
    await answer(bot, joined, last="weight_kg", height_cm="백칠십오요")
    assert joined.last.text.startswith("✓ 키: 175cm\n\n4/22")


async def test_back_asks_again_and_the_new_answer_replaces_the_old(bot, joined):
    await bot.send(joined, "/back")
    assert "첫 질문" in joined.last.text
    await answer(bot, joined, last="weight_kg")
    await bot.send(joined, "/back")
    await bot.send(joined, "172")
    assert "172cm" in joined.last.text and "4/22" in joined.last.text


async def test_an_old_button_changes_nothing(bot, joined):
    await answer(bot, joined, last="equation_sex_basis")
    await bot.tap(joined, "남성")
    before = cursor(bot)
    await bot.tap(joined, "여성")
    assert cursor(bot) == before and "이미 처리됐거나" in joined.toasts[-1]


async def test_a_sticker_is_no_answer(bot, joined):
    before = cursor(bot)
    joined.send_sticker()
    await bot.settle()
    assert "스티커" in joined.last.text and cursor(bot) == before


async def test_an_unclear_answer_gets_one_question_at_once(bot, joined):
    await answer(bot, joined, last="weight_kg", height_cm="180 또는 185cm")
    assert "3/22" in joined.last.text
    await bot.send(joined, "185")
    assert joined.last.text.startswith("✓ 키: 185cm")


async def test_after_two_failed_tries_the_coach_enters_the_value(bot, coach, joined):
    await answer(bot, joined, last="weight_kg", height_cm="180 또는 185cm")
    await bot.send(joined, "글쎄 그 사이쯤")
    await answer(bot, joined, first="weight_kg")
    assert "3/22" in joined.last.text
    await bot.send(joined, "아무튼 큰 편")
    assert "코치님이 직접 확인" in joined.last.text
    card = coach.last
    await bot.send(coach, "대충", reply_to=card)
    assert "읽지 못했어요" in coach.last.text
    await bot.send(coach, "182", reply_to=card)
    assert "키: 182cm" in joined.last.text and "맞아요" in joined.last.buttons


async def test_without_asking_customers_every_clarification_goes_to_the_coach(open_bot):
    bot = await open_bot(ask_customers=False)
    customer = bot.telegram.user(21, "김하늘")
    await bot.join(customer)
    await answer(bot, customer, height_cm="180 또는 185cm")
    assert len(saw(customer, "\n3/22")) == 1
    assert "180 또는 185cm" in bot.coach.last.text


async def test_a_customers_own_question_goes_to_the_coach_and_is_no_answer(bot, coach, joined):
    await answer(bot, joined, last="allergies")
    await bot.send(joined, "이건 왜 물어보시는 거예요?")
    assert "allergies" not in bot.lifecycle(joined).answers and "10/22" in joined.last.text
    await bot.send(coach, "안전 때문이에요", reply_to=saw(coach, "왜 물어보시는")[0])
    assert len(saw(joined, "안전 때문이에요")) == 1


async def test_a_message_sent_before_the_next_question_adds_to_the_last_answer(bot, joined):
    await answer(bot, joined, last="allergies")
    gate = bot.telegram.hold("sendMessage", joined.id)
    joined.send("땅콩이요")
    await gate.reached()
    joined.send("아 그리고 새우도요")
    await bot.telegram.until(lambda: not bot.telegram.unconfirmed)
    gate.release()
    await bot.settle()
    assert "땅콩" in joined.last.text and "새우" in joined.last.text
    assert "intolerances" not in bot.lifecycle(joined).answers


async def test_a_question_with_no_receipt_is_not_repeated_once_it_is_answered(bot, joined):
    await answer(bot, joined, last="equation_sex_basis")
    bot.telegram.inject(Fault.DELIVERED_THEN_RESET, "sendMessage", joined.id)
    await bot.send(joined, "남자")
    await bot.send(joined, "180")
    await bot.pass_time(60)
    assert len(saw(joined, "3/22")) == 1 and "4/22" in joined.last.text


async def test_an_edited_message_is_never_the_answer_to_the_open_question(bot, coach, joined):
    first = await bot.send(joined, "1990-01-15")
    joined.edit(first, "남성")
    await bot.settle()
    assert bot.lifecycle(joined).answers == {"date_of_birth": "1990-01-15"}
    assert "/back" in joined.last.text and "수정한 메시지" in coach.last.text


async def test_an_old_summary_cannot_be_attested(bot, joined):
    await answer(bot, joined)
    old = joined.last
    await bot.tap(joined, "답 고치기")
    await bot.tap(joined, "하루 끼니 수")
    await bot.tap(joined, "4끼")
    await bot.tap(joined, "맞아요", old)
    assert not bot.lifecycle(joined).attested
    await bot.tap(joined, "맞아요")
    assert bot.lifecycle(joined).attested
    assert [event["data"]["field"] for event in events(bot, joined, "revise")] == ["meal_count"]


async def test_an_unknown_allergen_needs_the_coachs_review(bot, coach, joined):
    await answer(bot, joined, allergies="두리안 껍질, 쟈부티카바")
    await bot.tap(joined, "맞아요")
    assert "쟈부티카바" in coach.last.text and "승인" not in coach.last.buttons
    await bot.tap(coach, "확인했어요")
    await bot.tap(coach, "승인")
    assert bot.lifecycle(joined).phase == "READY"


async def test_unfinished_onboarding_gets_one_nudge(bot, joined):
    await bot.pass_time(5 * DAY)
    assert len(saw(joined, "/start")) == 1
    await bot.send(joined, "/start")
    assert "1/22" in joined.last.text


async def test_a_changed_profile_is_attested_and_approved_before_more_advice(bot, coach, customer):
    await bot.send(customer, "80kg 2700kcal")
    await bot.send(coach, "오늘은 새우볶음을 드셔 보세요.", reply_to=coach.last)
    await bot.tap(coach, "승인")
    card = coach.last
    send = card.data("보내기")
    await bot.send(customer, "/profile")
    await bot.tap(customer, "답 고치기")
    await bot.tap(customer, "음식 알레르기")
    await bot.send(customer, "새우")
    coach.tap_data(send, card)
    await bot.tap(customer, "맞아요")
    assert not saw(customer, "새우볶음") and "바뀌기 전에는" in coach.last.text
    await bot.tap(coach, "승인")
    assert profile(bot, customer)["allergies"]["items"] == ["shrimp"]
    assert "⚠️" in saw(coach, "새우볶음")[-1].text


async def test_a_reopened_question_that_is_left_does_not_swallow_a_checkin(bot, customer):
    await bot.send(customer, "/profile")
    await bot.tap(customer, "답 고치기")
    await bot.tap(customer, "체중")
    await bot.pass_time(4 * HOUR)
    await bot.send(customer, "79kg")
    assert days(bot, customer) == {"2026-08-18": {"weight_kg": "79"}}
    assert profile(bot, customer)["weight_kg"] == "80"
