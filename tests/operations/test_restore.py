"""Nothing that waited in a backup acts a second time, and nobody is left waiting."""

from audit.verify import verify
from fakes.telegram.faults import Fault
from kkini import golden
from lifecycle.machines import Stage
from tests.chats import CHECKIN, DAY, HOUR, answer, copies, draft_on, events, saw, stages

RESTORED, MARKED = "백업에서 복구했어요", "백업에서 되살린 카드"


async def test_a_reply_that_went_out_after_the_backup_is_not_sent_again(
    bot, coach, customer, back_up, restore
):
    bot.settings.undo_seconds = 60
    await bot.restart()
    await bot.send(customer, CHECKIN)
    card = coach.last
    text, old_button = draft_on(card), card.data("승인하고 보내기")
    await bot.tap(coach, "승인하고 보내기")
    assert stages(bot, customer) == [Stage.DELIVERY_CAPABILITY_ISSUED]
    backup = back_up()
    await bot.pass_time(2 * HOUR)
    sent_card = card.text

    report = await restore(backup)
    await bot.restart()
    coach.tap_data(old_button, card)
    await bot.send(coach, "바꾼 글", reply_to=card)
    await bot.pass_time(HOUR)

    assert copies(customer, text) == 1 and card.text == sent_card
    assert stages(bot, customer) == [Stage.DRAFT_READY]
    assert (report.backup_at, report.restored_at) == (golden.START, golden.START + 2 * HOUR)
    (notice,), (fresh,) = saw(coach, RESTORED), saw(coach, MARKED)
    assert "12:00부터" in notice.text and "14:00까지" in notice.text and notice.id < fresh.id
    assert draft_on(fresh) == text
    (event,) = events(bot, customer, "restore")
    assert event["data"]["backup_at"].endswith("T03:00:00.000+00:00")

    await bot.tap(coach, "승인하고 보내기", fresh)
    await bot.pass_time(60)
    assert copies(customer, text) == 2  # by a new approval
    assert verify(bot.settings.data_dir).findings == []


async def test_a_send_in_flight_at_the_backup_becomes_unknown(
    bot, coach, customer, back_up, restore
):
    await bot.send(customer, CHECKIN)
    text, gate = draft_on(coach.last), bot.telegram.hold("sendMessage", customer.id)
    coach.tap("승인하고 보내기")
    await gate.reached()
    backup = back_up()
    gate.release()
    await bot.settle()
    await restore(backup)
    await bot.restart()
    assert copies(customer, text) == 1
    assert stages(bot, customer) == [Stage.DELIVERY_UNKNOWN]
    assert len(saw(coach, "확인하지 못했어요")) == 1
    assert verify(bot.settings.data_dir).findings == []


async def test_a_coachs_waiting_message_is_reported_and_never_sent(
    bot, coach, joined, back_up, restore
):
    await bot.send(joined, "이건 왜 물어보세요?")
    bot.telegram.inject(Fault.TOO_MANY_REQUESTS, "sendMessage", joined.id)
    await bot.send(coach, "목표를 정하려고요", reply_to=coach.last)
    backup = back_up()
    await bot.pass_time(60)
    await restore(backup)
    await bot.restart()
    await bot.pass_time(60)
    assert len(saw(joined, "목표를 정하려고요")) == 1
    assert "목표를 정하려고요" in saw(coach, "확인하지 못했어요")[0].text
    assert verify(bot.settings.data_dir).findings == []


async def test_an_invite_that_was_used_since_opens_nothing(bot, coach, back_up, restore):
    code = await bot.invite("김하늘")
    bot.telegram.inject(Fault.TOO_MANY_REQUESTS, "sendMessage", coach.id)
    await bot.send(coach, "/invite 이바다")
    backup = back_up()
    await bot.pass_time(60)
    invited, other = bot.telegram.user(21, "김하늘"), bot.telegram.user(22, "누군가")
    await bot.send(invited, f"/start {code}")
    await restore(backup)
    await bot.restart()
    await bot.pass_time(60)
    await bot.send(other, f"/start {code}")
    assert "이미 썼거나" in other.last.text
    assert len(saw(coach, "?start=")) == 2

    (voided,) = saw(coach, "김하늘님의 초대 링크를 쓸 수 없게")
    assert saw(coach, "이바다님의 초대 링크를 쓸 수 없게")
    await bot.tap(coach, next(iter(voided.buttons)), voided)
    await bot.send(invited, "/start " + saw(coach, "?start=")[-1].text.rpartition("=")[2])
    assert bot.lifecycle(invited).name == "김하늘"
    assert verify(bot.settings.data_dir).findings == []


async def test_the_open_question_is_asked_anew_and_a_later_answer_is_not_taken_for_it(
    bot, coach, joined, back_up, restore
):
    await answer(bot, joined, last="height_cm")
    backup, before, question = back_up(), bot.lifecycle(joined), joined.last.text
    await answer(bot, joined, first="height_cm", last="allergies")
    await restore(backup)
    joined.send("새우")
    await bot.restart()
    assert bot.lifecycle(joined).answers == before.answers
    assert saw(coach, "새우") and saw(joined, "여기서부터 다시")
    assert saw(joined, "/22")[-1].text.endswith(question.split("\n\n")[-1])
    await answer(bot, joined, first="height_cm")
    assert bot.lifecycle(joined).answers == golden.ANSWERS


async def test_a_consent_a_profile_and_a_hold_get_buttons_that_work(
    bot, coach, joined, back_up, restore
):
    await answer(bot, joined)
    await bot.tap(joined, "맞아요")
    late = bot.telegram.user(23, "이바다")
    await bot.send(late, f"/start {await bot.invite(late.name)}")
    await bot.send(late, "죽고 싶어요")
    old_card = saw(coach, "김하늘님의 프로필")[0]
    await restore(back_up())
    await bot.restart()
    await bot.tap(coach, "승인", old_card)
    assert not bot.lifecycle(joined).approved
    await bot.tap(coach, "승인")
    await bot.tap(late, "동의합니다")
    hold_card = saw(coach, "🚨")[-1]
    await bot.tap(coach, next(iter(hold_card.buttons)), hold_card)
    assert bot.lifecycle(joined).approved
    assert bot.lifecycle(late).consents == {"general": True} and not bot.lifecycle(late).holds


async def test_a_review_that_fell_due_since_is_marked_and_a_lost_alert_is_named(
    bot, coach, customer, back_up, restore
):
    for _ in range(3):
        await bot.send(customer, CHECKIN)
        await bot.pass_time(DAY)
    backup = back_up()
    await bot.pass_time(4 * DAY)
    await bot.send(customer, "가슴이 너무 아프고 숨이 안 쉬어져요")
    await restore(backup)
    await bot.restart()
    cycles = bot.read(lambda tx: tx.cycles.all_open())
    assert {(c.kind, c.possibly_answered, c.routine) for c in cycles} == {
        ("daily", True, False),
        ("weekly", True, False),
    }
    assert saw(coach, RESTORED)[0].text.count("김하늘") == 1
    assert not saw(coach, "하루 넘게")
