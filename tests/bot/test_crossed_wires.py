"""A message that could be meant for more than one thing goes where its writer meant it."""

from datetime import date

import pytest

from bot.dates import read_last_day
from fakes.telegram.faults import Fault
from tests.chats import (
    CHECKIN,
    DAY,
    HOUR,
    another,
    answer,
    days,
    draft_on,
    end,
    events,
    open_page,
    saw,
)

TODAY = "2026-08-18"


async def reopen(bot, customer, label):
    await bot.send(customer, "/profile")
    await bot.tap(customer, "답 고치기")
    await bot.tap(customer, label)


async def test_a_meal_is_no_answer_to_a_reopened_question(bot):
    customer = await another(bot, 1, allergies="새우, 땅콩")
    await reopen(bot, customer, "음식 알레르기")
    await bot.send(customer, "점심 김치찌개")
    assert bot.lifecycle(customer).answers["allergies"] == "새우, 땅콩" and days(bot, customer)
    assert "10/22" in customer.last.text


async def test_an_unclear_change_swallows_no_checkin_and_can_be_dropped(bot, coach, customer):
    await reopen(bot, customer, "키")
    await bot.send(customer, "조금 컸어요")
    await bot.pass_time(2 * DAY)
    await bot.send(customer, CHECKIN)
    await bot.send(coach, "/queue")
    assert days(bot, customer)["2026-08-20"]["protein_g"] == 130 and saw(customer, "/start")
    assert "김하늘 (프로필 변경 중)" in coach.last.text
    await bot.tap(customer, "바꾸지 않을게요")
    assert "키: 180cm" in customer.last.text
    await bot.send(customer, "네 맞아요!")
    await bot.tap(coach, "승인")
    assert "승인하고 보내기" in coach.last.buttons


async def test_a_reply_to_the_coach_and_small_talk_answer_no_question(bot, coach, joined):
    await answer(bot, joined, last="conditions")
    await bot.send(coach, "어려운 점 있으세요?", reply_to=await open_page(bot, joined, "💬 메시지"))
    await bot.send(joined, "아니요 없어요", reply_to=joined.last)
    await bot.send(joined, "잠시만요")
    life = bot.lifecycle(joined)
    assert "conditions" not in life.answers and not life.holds and saw(coach, "아니요 없어요")
    assert "15/22" in joined.last.text


async def test_a_typed_consent_points_to_the_button(bot, coach):
    customer = bot.telegram.user(21, "김하늘")
    await bot.send(customer, f"/start {await bot.invite('김하늘')}")
    await bot.send(customer, "동의합니다")
    assert saw(customer, "버튼을 눌러서") and not saw(coach, "동의합니다")
    await bot.tap(customer, "동의하지 않아요")
    await bot.pass_time(3 * DAY)
    assert not saw(customer, "/start")


async def test_on_hold_the_words_beside_a_checkin_still_reach_the_coach(bot, coach, customer):
    await bot.send(customer, "어제부터 혈압약 먹기 시작했어요")
    await bot.send(customer, "80kg. 코치님 오늘 통화 가능하세요?")
    assert saw(coach, "통화 가능하세요?")


async def test_an_answer_to_a_step_never_becomes_the_weight(bot, customer):
    for text in ("/checkin", "80", "2700", "380", "130"):
        await bot.send(customer, text)
    await bot.crash()
    fat = customer.send("75")
    bot.clock.advance(2 * HOUR)
    await bot.start()
    await bot.pass_time(2 * HOUR)
    assert "여기서 마칠게요" in customer.last.text
    customer.edit(fat, "78")
    await bot.settle()
    logged = days(bot, customer)[TODAY]
    assert (logged["weight_kg"], logged["fat_g"]) == ("80", 75)
    assert "반영되지 않아요" in customer.last.text


async def test_a_meal_typed_into_yesterdays_wizard_is_logged(bot, customer):
    for text in ("/checkin 어제", "80", "어제 점심 김치찌개 먹었어요"):
        await bot.send(customer, text)
    await bot.tap(customer, "여기까지 저장")
    assert days(bot, customer)["2026-08-17"].keys() >= {"weight_kg", "calories_kcal"}


async def test_calories_given_meal_by_meal_add_up(bot, customer):
    await bot.send(customer, "아침 500kcal")
    await bot.send(customer, "점심 450kcal 먹었어요")
    await bot.send(customer, "간식 200kcal 추가요")
    await bot.send(customer, "저녁 900kcal 먹어도 되나요?")
    await bot.send(customer, "저녁에 운동으로 300kcal 태웠어요")
    assert days(bot, customer)[TODAY]["calories_kcal"] == 1150


async def test_a_message_that_waits_keeps_the_draft_out_of_a_batch(bot, coach, customer):
    other = await another(bot, 1)
    await bot.send(customer, "저 고등어 알레르기 생겼어요")
    assert "음식 알레르기 다시 묻기" in coach.last.buttons
    for person in (customer, other):
        await bot.send(person, CHECKIN)
    await bot.send(coach, "/queue")
    assert "고등어 알레르기" in coach.last.text and saw(coach, "👀 김하늘, 고객1")


async def test_chat_after_a_bare_pause_command_pauses_nothing(bot, coach, customer):
    await bot.send(customer, "/pause")
    await bot.send(customer, "2주째 체중이 그대로예요")
    await bot.send(customer, "/pause")
    await bot.pass_time(HOUR)
    await bot.send(customer, "일주일")
    assert not events(bot, customer, "pause") and saw(coach, "2주째")


@pytest.mark.parametrize(
    ("text", "day"),
    [
        *[("3일", 20), ("3일간", 20), ("일주일", 24), ("금요일까지", 21), ("8월 18일", 18)],
        *[("for a week", 24), ("until Friday", 21), ("30 August", 30), ("3일 동안 변비예요", None)],
    ],
)
def test_a_pause_counts_from_today(text, day):
    assert read_last_day(text, date(2026, 8, 18), "ko") == (day and date(2026, 8, day))


async def test_an_edit_that_changes_nothing_undoes_nothing(bot, coach, customer):
    meal = await bot.send(customer, "점심 김밥")
    await bot.tap(customer, "양 고치기 · 빼기")
    await bot.tap(customer, "김밥 ×2")
    cry = await bot.send(customer, "죽고 싶어요")
    await bot.tap(coach, "문제없음, 진행")
    logged = days(bot, customer)
    for message in (meal, cry):
        customer.edit(message, message.text)
    await bot.settle()
    assert days(bot, customer) == logged and not bot.lifecycle(customer).holds


async def test_the_coachs_text_outlives_an_addition_but_its_approval_does_not(bot, coach, customer):
    await bot.send(customer, CHECKIN)
    first = coach.last
    await bot.send(customer, "물 2L")
    await bot.send(coach, "직접 쓴 글이에요", reply_to=first)
    await bot.tap(coach, "승인")
    await bot.send(customer, "수면 7시간")
    assert draft_on(coach.last) == "직접 쓴 글이에요" and "승인" in coach.last.buttons


async def test_a_reply_that_a_block_turned_away_can_go_again(bot, coach, customer):
    await bot.send(customer, CHECKIN)
    customer.deactivate()
    await bot.tap(coach, "승인하고 보내기")
    await bot.send(customer, "돌아왔어요")
    await bot.tap(coach, "새 카드로 올리기")
    text = draft_on(coach.last)
    await bot.tap(coach, "승인하고 보내기")
    assert customer.last.text == text


async def test_a_message_that_the_ending_drops_is_reported(bot, coach, customer):
    bot.telegram.inject(Fault.TOO_MANY_REQUESTS, "sendMessage", customer.id, retry_after=HOUR)
    await bot.send(coach, "그동안 고마웠어요", reply_to=await open_page(bot, customer, "💬 메시지"))
    await end(bot, customer)
    assert "고마웠어요" in saw(coach, "보내지 못했어요")[0].text


async def test_the_coach_can_erase_someone_who_has_left_and_came_twice(bot, coach, customer):
    ids = []
    for again in (True, False):
        ids.append(bot.lifecycle(customer).id)
        await open_page(bot, customer, "코칭 종료")
        await bot.tap(coach, "종료할게요")
        if again:
            await bot.join(customer)
    await open_page(bot, customer, "김하늘")
    await bot.tap(coach, "기록 삭제")
    await bot.tap(coach, "삭제합니다")
    assert all(events(bot, id, "erase") for id in ids) and len(saw(customer, "삭제했어요")) == 1


async def test_with_limits_a_typed_deficit_needs_a_confirmation(bot, coach, customer):
    await bot.send(customer, "저 임신했어요")
    await bot.tap(coach, "감량 없이 진행")
    await bot.send(coach, "1900", reply_to=await open_page(bot, customer, "목표"))
    assert "그래도 이렇게 정할게요" in coach.last.buttons


async def test_an_invite_takes_its_start_date_as_people_write_it(bot, coach):
    await bot.send(coach, "/invite 김하늘 9월 1일")
    assert saw(coach, "김하늘님, ") and saw(coach, "9월 1일(화)에 시작해요")
    await bot.pass_time(8 * DAY)
    await bot.send(coach, "/customers")
    assert "기간이 지났어요" in coach.last.text
