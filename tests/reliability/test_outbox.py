"""One message that can never be sent holds up nobody."""

from bot.api.posts import Post
from bot.scene import VIEWS
from fakes.telegram.faults import Fault
from tests.chats import CHECKIN, HOUR, copies, draft_on


async def test_a_file_that_a_proxy_never_lets_through_does_not_block_its_chat(bot, customer):
    proxy = bot.telegram.inject(Fault.DROPPED_THEN_502, "sendDocument", times=None)
    await bot.send(customer, "/export")
    await bot.send(customer, CHECKIN)
    draft = draft_on(bot.coach.last)
    await bot.tap(bot.coach, "승인하고 보내기")
    await bot.pass_time(HOUR)
    assert copies(customer, draft) == 1

    proxy.cancel()
    await bot.pass_time(HOUR)
    assert [message.kind for message in customer.received].count("document") == 2


async def test_a_long_outage_keeps_the_order_of_a_chat(bot, customer):
    outage = bot.telegram.inject(Fault.CONNECTION_REFUSED, "sendMessage", times=None)
    for text in ("감사합니다", "고맙습니다", "안녕하세요"):
        await bot.send(customer, text)
    await bot.pass_time(HOUR)
    outage.cancel()
    await bot.pass_time(HOUR)
    relayed = [message.text.splitlines()[1] for message in bot.coach.received[-3:]]
    assert relayed == ["감사합니다", "고맙습니다", "안녕하세요"]


async def test_a_post_with_nothing_in_it_does_not_end_the_service(
    bot, customer, monkeypatch, errors_expected
):
    monkeypatch.setitem(VIEWS, "help", lambda scene: Post(""))
    await bot.send(customer, "/help")
    await bot.send(customer, CHECKIN)
    assert draft_on(bot.coach.last)
