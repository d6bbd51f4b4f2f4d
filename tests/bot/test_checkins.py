from datetime import datetime
from zoneinfo import ZoneInfo

from kkini import golden
from kkini.demo.samples import SAMPLES
from tests.chats import CHECKIN, DAY, HOUR, days, draft_on, events, open_page, saw, stages

TODAY, YESTERDAY = "2026-08-18", "2026-08-17"


def reminders(customer, zone="Asia/Seoul"):
    sent = saw(customer, "오늘은 어땠어요?")
    return [f"{datetime.fromtimestamp(m.date, ZoneInfo(zone)):%m-%d %H:%M}" for m in sent]


async def test_messages_merge_into_one_day_and_a_repeat_replaces(bot, customer):
    await bot.send(customer, "80.2kg")
    assert "80.2kg" in customer.last.text
    await bot.pass_time(13 * HOUR)  # one in the morning is still that day
    await bot.send(customer, "2200kcal")
    await bot.send(customer, "2400kcal")
    assert days(bot, customer) == {TODAY: {"weight_kg": "80.2", "calories_kcal": 2400}}


async def test_an_edit_or_a_word_about_yesterday_corrects_the_day(bot, coach, customer):
    message = await bot.send(customer, "80.2kg 2200kcal")
    customer.edit(message, "80.2kg 2200kcal")
    await bot.settle()
    assert stages(bot, customer) == ["DRAFT_READY"]
    customer.edit(message, "79.2kg")
    await bot.send(customer, "어제 78이었어요")
    logged = days(bot, customer)
    assert logged[TODAY] == {"weight_kg": "79.2"} and logged[YESTERDAY]["weight_kg"] == "78"
    assert stages(bot, customer) == ["SUPERSEDED", "SUPERSEDED", "DRAFT_READY"]


async def test_the_wizard_commits_the_checkin_once_at_its_end(bot, customer):
    await bot.send(customer, "/checkin")
    for field in golden.GOLDEN["checkin"]:
        await bot.send(customer, SAMPLES["ko"]["checkin"][field])
    assert not events(bot, customer, "queue")
    await bot.tap(customer, "건너뛰기")
    assert days(bot, customer) == {TODAY: golden.GOLDEN["checkin"]}
    assert len(events(bot, customer, "queue")) == 1


async def test_every_item_of_the_wizard_is_optional(bot, customer):
    await bot.send(customer, "/checkin")
    await bot.tap(customer, "여기까지 저장")
    assert "입력한 내용이 없어서" in customer.last.text
    for text in ("/checkin", "81", "/back", "몰라요", "2100"):
        await bot.send(customer, text)
    await bot.pass_time(2 * HOUR)
    assert days(bot, customer) == {TODAY: {"calories_kcal": 2100}}


async def test_an_implausible_jump_gets_one_question(bot, customer):
    await bot.send(customer, "78kg")
    await bot.pass_time(DAY)
    await bot.send(customer, "87kg 2000kcal")
    assert "weight_kg" not in days(bot, customer)["2026-08-19"]
    await bot.tap(customer, "적은 그대로예요")
    logged = days(bot, customer)["2026-08-19"]
    assert (logged["weight_kg"], logged["calories_kcal"]) == ("87", 2000)


async def test_photos_alone_are_a_checkin_and_come_with_its_card(bot, coach, customer):
    customer.send_album(3)
    await bot.settle()
    assert sum(message.kind == "photo" for message in coach.received[-4:]) == 3
    assert "사진 3장" in coach.last.text and len(saw(customer, "사진을 기록했어요")) == 1


async def test_a_meal_by_name_adds_up_and_can_be_corrected(bot, customer):
    await bot.send(customer, "점심 닭가슴살 200g이랑 밥 한 공기")
    echo, whole = customer.last, days(bot, customer)[TODAY]["protein_g"]
    assert "닭가슴살" in echo.text and "추정" in echo.text
    await bot.tap(customer, "양 고치기 · 빼기")
    await bot.tap(customer, "닭가슴살 ½")
    assert "100g" in echo.text and days(bot, customer)[TODAY]["protein_g"] < 0.6 * whole


async def test_typed_totals_win_over_counted_meals(bot, customer):
    await bot.send(customer, "1800kcal")
    await bot.send(customer, "저녁 김치찌개 한 그릇")
    assert days(bot, customer) == {TODAY: {"calories_kcal": 1800}}


async def test_a_weight_and_a_meal_can_share_a_message(bot, customer):
    await bot.send(customer, "79.5kg 아침 바나나 하나")
    logged = days(bot, customer)[TODAY]
    assert logged["weight_kg"] == "79.5" and 60 < logged["calories_kcal"] < 150
    assert "일부" not in customer.last.text


async def test_an_unknown_food_is_kept_as_words(bot, coach, customer):
    await bot.send(customer, "점심 밥 한 공기랑 꿔바로우쟈쟈 먹었어요")
    assert "꿔바로우쟈쟈" in coach.last.text and "일부만 기록" in coach.last.text


async def test_the_same_as_yesterday_repeats_a_meal(bot, customer):
    await bot.send(customer, "어제랑 같아요")
    assert "식사가 없어요" in customer.last.text
    await bot.send(customer, "아침 바나나 하나")
    await bot.send(customer, "점심 김치찌개 한 그릇")
    await bot.pass_time(DAY)
    await bot.send(customer, "아침은 어제랑 같아요")
    await bot.send(customer, "어제랑 같아요")
    await bot.tap(customer, "점심: 김치찌개")
    logged = days(bot, customer)
    assert logged["2026-08-19"] == logged[TODAY]


async def test_one_reminder_comes_only_on_an_empty_day_and_never_late(bot, customer):
    await bot.send(customer, CHECKIN)
    await bot.pass_time(2 * DAY)
    await bot.crash()
    bot.clock.advance(11 * HOUR)
    await bot.start()
    await bot.pass_time(DAY)
    assert reminders(customer) == ["08-19 21:00", "08-21 21:00"]


async def test_a_reminder_keeps_its_local_time_across_a_change_of_clocks(bot, customer):
    for button, typed in (("시간대", "new york"), ("알림", "오후 8시 반")):
        await bot.send(customer, "/settings")
        await bot.tap(customer, button)
        await bot.send(customer, typed)
    await bot.crash()
    bot.clock.advance_to(
        datetime(2026, 10, 31, 12, tzinfo=ZoneInfo("America/New_York")).timestamp()
    )
    await bot.start()
    await bot.pass_time(2 * DAY)
    assert reminders(customer, "America/New_York") == ["10-31 20:30", "11-01 20:30"]


async def test_a_pause_stops_reminders_and_ends_by_itself(bot, coach, customer):
    await bot.send(customer, "/pause 8월 20일")
    assert "8월 20일(목)까지" in customer.last.text and "8월 20일(목)까지" in coach.last.text
    await bot.pass_time(4 * DAY)
    assert reminders(customer) == ["08-21 21:00"]


async def test_without_numbers_the_customer_is_shown_none(bot, coach, customer):
    await open_page(bot, customer, "숫자 숨기기")
    await bot.send(customer, "80.2kg 2345kcal")
    assert "80.2" not in customer.last.text and "2,345" in coach.last.text
    assert not any(letter.isdigit() for letter in draft_on(coach.last))
    await bot.send(customer, "점심 김치찌개 한 그릇")
    assert "kcal" not in customer.last.text


async def test_progress_is_a_chart(bot, customer):
    await bot.send(customer, "/progress")
    assert "기록이 없어요" in customer.last.text
    await bot.send(customer, CHECKIN)
    await bot.send(customer, "/progress")
    assert customer.last.attachment.data.startswith(b"\x89PNG")
