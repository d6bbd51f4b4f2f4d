"""Chat, and what a coach can do from a customer's page."""

from lifecycle.targets import targets_of
from tests.chats import CHECKIN, DAY, another, days, events, open_page, saw

HISTORY = "날짜,체중,칼로리\n2026.8.1,81.5,2500\n2026.8.2,81.2,\n".encode("cp949")


def targets(bot, customer):
    return bot.read(lambda tx: targets_of(tx, tx.lifecycles.in_chat(customer.id)))


async def test_text_and_voice_go_both_ways_under_the_customers_name(bot, coach, customer):
    await bot.send(customer, "내일 상담 몇 시예요?")
    assert coach.last.text.startswith("💬 김하늘\n내일 상담 몇 시예요?")
    coach.send_photo(caption="이 시간표를 보세요", reply_to=coach.last)
    customer.send_voice()
    await bot.settle()
    (photo,) = saw(customer, "이 시간표를 보세요")
    (voice,) = [message for message in coach.received if message.kind == "voice"]
    assert photo.kind == "photo" and "김하늘" in voice.text


async def test_a_message_of_the_longest_length_reaches_the_coach_whole(bot, coach, customer):
    await bot.send(customer, "뷁" * 4096)
    assert sum(message.text.count("뷁") for message in coach.received) == 4096


async def test_a_coachs_message_that_replies_to_nothing_goes_nowhere(bot, coach, customer):
    received = len(customer.received)
    await bot.send(coach, "잘하고 있어요")
    assert "아무에게도" in coach.last.text and len(customer.received) == received


async def test_a_broadcast_is_previewed_and_goes_out_once(bot, coach, customer):
    other = await another(bot, 1)
    await bot.send(coach, "/broadcast 연휴에는 쉬어요")
    preview = coach.last
    assert "김하늘, 고객1" in preview.text and not saw(customer, "연휴")
    data = preview.data("2명에게 공지하기")
    for _ in range(2):
        coach.tap_data(data, preview)
    await bot.settle()
    assert [len(saw(person, "연휴에는 쉬어요")) for person in (customer, other)] == [1, 1]


async def test_an_away_message_goes_once_a_day(bot, coach, customer):
    await bot.send(coach, "/away 금요일까지 휴가예요")
    await bot.send(customer, "계세요?")
    await bot.send(customer, CHECKIN)
    await bot.send(coach, "/away")
    await bot.pass_time(DAY)
    await bot.send(customer, "계세요?")
    assert len(saw(customer, "휴가예요")) == 1


async def test_a_note_shows_on_the_page_and_never_to_the_customer(bot, coach, customer):
    await bot.send(coach, "야식이 잦음", reply_to=await open_page(bot, customer, "🔒 메모"))
    await bot.send(coach, "/customers 하늘")
    assert "야식이 잦음" in coach.last.text
    await bot.send(customer, "/export")
    assert "야식이 잦음".encode() not in customer.last.attachment.data


async def test_history_shows_how_each_day_ended(bot, coach, customer):
    for button in ("승인하고 보내기", "건너뛰기", None):
        await bot.send(customer, CHECKIN)
        if button:
            await bot.tap(coach, button)
            await bot.pass_time(DAY)
    text = (await open_page(bot, customer, "기록")).text
    assert text.index("보냈어요") < text.index("넘어갔어요") < text.index("답장을 기다려요")


async def test_a_target_under_the_floor_needs_a_recorded_confirmation(bot, coach, customer):
    card = await open_page(bot, customer, "목표")
    await bot.send(coach, "2400kcal 단160", reply_to=card)
    assert (targets(bot, customer).calories_kcal, targets(bot, customer).protein_g) == (2400, 160)
    await bot.send(coach, "1100", reply_to=card)
    assert targets(bot, customer).calories_kcal == 2400 and "하한" in coach.last.text
    await bot.tap(coach, "그래도 이렇게 정할게요")
    assert targets(bot, customer).calories_kcal == 1100
    assert events(bot, customer, "set_targets")[-1]["data"] == {"by": "coach", "below_floor": True}
    await bot.tap(coach, "자동 계산으로 되돌리기")
    assert targets(bot, customer).calories_kcal == 2710


async def test_a_weekly_change_of_target_waits_for_the_coach(bot, coach, customer):
    rows = (f"2026-07-{day:02},80,2200\n" for day in range(1, 32))
    rows = [*rows, *(f"2026-08-{day:02},80,2200\n" for day in range(1, 19))]
    coach.send_document(
        "log.csv", ("date,weight_kg,calories_kcal\n" + "".join(rows)).encode(), "김하늘"
    )
    for _ in range(7):
        await bot.send(customer, "80kg 2200kcal")
        await bot.pass_time(DAY)
    assert targets(bot, customer).calories_kcal == 2710
    await bot.tap(coach, "🎯 목표 조정 1건 보기")
    await bot.tap(coach, "이렇게 바꾸기")
    assert 2400 <= targets(bot, customer).calories_kcal < 2710


async def test_a_file_from_the_coach_imports_past_days_and_owes_no_reply(bot, coach, customer):
    coach.send_document("기록.csv", HISTORY)
    await bot.settle()
    await bot.tap(coach, "김하늘")
    assert "2일치" in coach.last.text and not events(bot, customer, "queue")
    assert days(bot, customer)["2026-08-02"] == {"weight_kg": "81.2"}


async def test_a_bad_file_names_its_row_and_imports_nothing(bot, customer):
    customer.send_document("기록.csv", HISTORY + "2026.8.3,많이,2000\n".encode("cp949"))
    await bot.settle()
    assert "4" in customer.last.text and "많이" in customer.last.text and not days(bot, customer)


async def test_a_date_that_reads_two_ways_is_asked_about(bot, customer):
    customer.send_document("log.csv", b"date,weight_kg\n03/04/2026,81\n")
    await bot.settle()
    await bot.tap(customer, "일/월/연")
    assert days(bot, customer) == {"2026-04-03": {"weight_kg": "81"}}


async def test_each_role_has_its_own_menu_and_help(bot, coach, customer):
    await bot.send(coach, "/start")
    assert "queue" in coach.commands and "queue" not in customer.commands
    for person in (coach, customer):
        await bot.send(person, "/help")
        assert all(f"/{command}" in person.last.text for command in person.commands)
    await bot.send(customer, "/queue")
    assert "모르는 명령" in customer.last.text
