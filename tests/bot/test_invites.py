from fakes.telegram.faults import Fault
from kkini.sandbox import invite_code
from tests.chats import DAY, answer, cursor, events, open_page, saw


async def test_an_invite_comes_as_a_text_to_paste_and_a_qr_code(bot, coach):
    await bot.send(coach, "/invite 김하늘")
    text, picture = coach.received
    assert text.text.startswith("김하늘님") and f"t.me/{bot.telegram.username}?start=" in text.text
    assert picture.kind == "photo" and picture.attachment.data.startswith(b"\x89PNG")


async def test_a_receipt_for_the_invite_does_not_mean_that_anyone_joined(bot):
    await bot.invite("김하늘")
    assert bot.read(lambda tx: tx.lifecycles.count_by_phase()) == {"INVITE_RECEIPTED": 1}


async def test_a_code_works_once(bot):
    code = await bot.invite("김하늘")
    first, second = bot.telegram.user(21, "하늘"), bot.telegram.user(22, "다른 사람")
    await bot.send(first, f"/start {code}")
    before = cursor(bot)
    await bot.send(second, f"/start {code}")
    assert "이미 썼거나" in second.last.text and cursor(bot) == before
    await bot.send(first, f"/start {code}")
    assert "동의합니다" in first.last.buttons and cursor(bot) == before


async def test_a_code_expires_and_a_new_one_revokes_it(bot, coach):
    customer = bot.telegram.user(21, "김하늘")
    old = await bot.invite("김하늘")
    await bot.pass_time(8 * DAY)
    await bot.send(customer, f"/start {old}")
    assert "기간이 지난" in customer.last.text
    await open_page(bot, customer, "초대 링크 새로 만들기")
    new = invite_code(saw(coach, "?start=")[-1])
    await bot.send(customer, f"/start {old}")
    assert "기간이 지난" in customer.last.text
    await bot.send(customer, f"/start {new}")
    assert "동의합니다" in customer.last.buttons


async def test_an_invite_with_no_receipt_is_not_repeated_and_a_start_settles_it(bot, coach):
    bot.telegram.inject(Fault.DELIVERED_THEN_HUNG_UP, "sendMessage", coach.id)
    code = await bot.invite("김하늘")
    await bot.pass_time(600)
    assert len(saw(coach, "?start=")) == 1 and "확인하지 못했어요" in coach.last.text
    customer = bot.telegram.user(21, "하늘")
    await bot.send(customer, f"/start {code}")
    assert events(bot, customer, "join")[0]["from"] == "INVITE_UNKNOWN"


async def test_the_coach_who_opens_an_invite_does_not_use_it_up(bot, coach):
    code = await bot.invite("김하늘")
    await bot.send(coach, f"/start {code}")
    assert "/preview" in coach.last.text
    assert bot.read(lambda tx: tx.lifecycles.invited_with(code)) is not None


async def test_a_bad_invite_is_explained_and_makes_nothing(bot, coach):
    for argument, words in [
        ("", "이름을"),
        ("가" * 41, "40자"),
        ("김하늘 2026-02-30", "달력에 없는"),
        ("김하늘 2020-01-01", "이미 지났어요"),
    ]:
        await bot.send(coach, f"/invite {argument}")
        assert words in coach.last.text
    assert cursor(bot) == 0


async def test_markup_in_a_name_stays_text(bot, coach):
    customer = bot.telegram.user(21, "<b>&*_[ {name} 😀")
    await bot.join(customer)
    assert saw(customer, "<b>&*_[ {name} 😀님") and saw(coach, "<b>&*_[ {name} 😀님이 들어왔어요")


async def test_a_future_start_date_activates_on_that_day(bot, coach):
    customer = bot.telegram.user(21, "김하늘")
    await bot.send(customer, f"/start {await bot.invite('김하늘 2026-08-24')}")
    for _ in range(2):
        await bot.tap(customer, "동의합니다")
    await answer(bot, customer)
    await bot.tap(customer, "맞아요")
    await bot.tap(coach, "승인")
    profile, seen = coach.last, len(customer.received)
    for _ in range(2):
        coach.tap("8월 24일(월)에 시작", profile)
    await bot.settle()
    assert len(customer.received) == seen + 1
    await bot.pass_time(5 * DAY)
    assert bot.lifecycle(customer).phase == "ACTIVATION_INTENT"
    await bot.pass_time(DAY)
    assert str(bot.lifecycle(customer).started_on) == "2026-08-24"
    assert len(saw(customer, "오늘부터 코칭을 시작해요")) == 1


async def test_strangers_and_groups_get_an_answer_and_change_nothing(bot, coach):
    stranger = bot.telegram.user(66, "누구")
    for text in ("안녕하세요", "/invite 나", "/queue", "/start"):
        await bot.send(stranger, text)
        assert "초대받은 분만" in stranger.last.text
    in_group = coach.send_in_group("/invite 김하늘")
    await bot.settle()
    assert "1:1 대화에서만" in [*in_group.chat.messages.values()][-1].text
    assert cursor(bot) == 0


async def test_preview_walks_the_questions_and_moves_no_lifecycle(bot, coach):
    await bot.send(coach, "/preview")
    await answer(bot, coach, last="height_cm")
    await bot.send(coach, "180 또는 185cm")
    assert "3/22" in coach.last.text
    await bot.send(coach, "/back")
    await bot.tap(coach, "남성")
    await answer(bot, coach, first="height_cm")
    assert "1,750kcal" in coach.last.text and cursor(bot) == 0
    await bot.send(coach, "180")
    assert "아무에게도 보내지 않았어요" in coach.last.text
