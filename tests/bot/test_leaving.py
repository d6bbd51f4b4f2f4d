import asyncio
import json

from kkini import golden
from lifecycle.ending import cleanup
from tests.chats import CHECKIN, DAY, copies, cursor, draft_on, end, events, open_page, saw, stages


def receipt(bot, customer):
    return bot.read(lambda tx: cleanup.receipt(tx, tx.lifecycles.in_chat(customer.id)))


async def test_ending_closes_what_is_unsent_and_leaves_nothing_running(bot, coach, customer):
    await bot.send(customer, CHECKIN)
    card = coach.last
    approve, text = card.data("승인하고 보내기"), draft_on(card)
    await end(bot, customer)
    sealed = cursor(bot)
    coach.tap_data(approve, card)
    await bot.send(customer, CHECKIN)
    await bot.pass_time(9 * DAY)
    assert cursor(bot) == sealed and copies(customer, text) == 0
    assert "코칭이 끝나서" in customer.last.text and stages(bot, customer) == ["CLOSED"]
    assert receipt(bot, customer)["still_present"] == []


async def test_cleanup_waits_for_a_delivery_in_flight(bot, coach, customer):
    await bot.send(customer, CHECKIN)
    await open_page(bot, customer, "코칭 종료")
    gate = bot.telegram.hold("sendMessage", customer.id)
    coach.tap("승인하고 보내기")
    await gate.reached()
    coach.tap("종료할게요")
    await coach.expect("마무리하고 있어요")
    assert bot.lifecycle(customer).phase == "CLEANUP_PREPARED"
    await bot.restart()
    await bot.pass_time(60)
    assert bot.lifecycle(customer).phase == "SEALED"
    assert [left["stage"] for left in receipt(bot, customer)["undelivered"]] == ["DELIVERY_UNKNOWN"]


async def test_a_failed_cleanup_says_so_once_and_resumes(bot, coach, customer, errors_expected):
    in_the_way = bot.settings.data_dir / "archives"
    in_the_way.touch()
    await end(bot, customer)
    await bot.pass_time(60)
    assert len(saw(coach, "아직 마치지 못했어요")) == 1 and not saw(coach, "코칭을 마쳤어요")
    in_the_way.unlink()
    id = bot.lifecycle(customer).id
    await asyncio.gather(*(bot.service.chores.cleanup.run(id) for _ in range(2)))
    await bot.pass_time(600)
    assert [len(events(bot, customer, type)) for type in ("archive", "seal")] == [1, 1]


async def test_export_and_emergency_help_outlive_the_seal(bot, coach, customer):
    await bot.send(customer, "80.2kg =1+1 이라고 적어 봤어요")
    text = draft_on(coach.last)
    await bot.tap(coach, "승인하고 보내기")
    await end(bot, customer)
    await bot.send(customer, "/export")
    table, everything = (message.attachment.data for message in customer.received[-2:])
    (coaching,) = json.loads(everything)["coachings"]
    assert table.startswith(b"\xef\xbb\xbf") and b"80.2" in table
    assert coaching["answers"] == golden.ANSWERS and coaching["replies"][0]["text"] == text
    await bot.send(customer, "죽고 싶어요")
    assert "109" in customer.last.text


async def test_a_customer_who_returns_gets_a_new_lifecycle_and_can_erase_both(bot, customer):
    await end(bot, customer)
    first = bot.lifecycle(customer).id
    await bot.join(customer)
    second = bot.lifecycle(customer).id
    await bot.send(customer, "/delete")
    await bot.tap(customer, "삭제합니다")
    assert first != second and all(events(bot, id, "erase") for id in (first, second))
    assert len(saw(customer, "모두 삭제했어요")) == 1


async def test_delete_needs_its_confirmation(bot, customer):
    await bot.send(customer, "/delete")
    question = customer.last
    erase = question.data("삭제합니다")
    assert "텔레그램" in question.text and "백업" in question.text
    await bot.tap(customer, "취소")
    customer.tap_data(erase, question)
    await bot.settle()
    assert bot.lifecycle(customer).phase == "ACTIVE"


async def test_an_archive_expires(open_bot):
    bot = await open_bot(archive_days=3)
    customer = bot.telegram.user(21, "김하늘")
    await bot.join(customer)
    await end(bot, customer)
    id = bot.lifecycle(customer).id
    await bot.pass_time(2 * DAY)
    assert bot.settings.folder.archive(id).exists()
    await bot.pass_time(DAY)
    assert not bot.settings.folder.archive(id).exists()
    assert bot.read(lambda tx: tx.blobs.count(id)) == 0


async def test_the_coach_can_end_and_erase_at_once(bot, coach, customer):
    await end(bot, customer, "종료하고 기록도 바로 삭제")
    assert saw(coach, "데이터를 삭제했어요") and saw(customer, "모두 삭제했어요")
    assert bot.read(lambda tx: tx.lifecycles.in_chat(customer.id)) is None
