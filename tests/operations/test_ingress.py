"""Whatever Telegram or a sender does, each update takes effect once and stops nobody else."""

import pytest

from bot import routing
from bot.api.client import Client
from bot.api.ingress import STRANGER_BACKLOG
from bot.screens.help import STRANGERS_AT_ONCE
from bot.settings import CannotRun
from fakes.telegram.faults import Fault
from fakes.telegram.server import FakeTelegram
from tests.chats import DAY, HOUR, cursor, days, saw
from tests.operations.waiting import until


def invited(bot):
    return bot.read(lambda tx: [life.name for life in tx.lifecycles.of_coach(bot.coach.id)])


def rows(bot):
    states = ("pending", "done", "set_aside")
    return bot.read(lambda tx: sum(map(tx.inbox.count, states)) + tx.outbox.count())


def polls(telegram):
    return [call for call in telegram.log if call.method == "getUpdates"]


async def test_malformed_updates_are_passed_over(bot, coach):
    chat = {"id": coach.id, "type": "private"}
    message = {"message_id": 9, "date": 1, "chat": chat}
    for junk in (
        {},
        {"a_kind_of_tomorrow": {"chat": chat}},
        *({kind: value} for kind in ("message", "callback_query") for value in (None, 7, [], {})),
        {"message": {"chat": chat}},
        {"message": message | {"text": 5}},
        {"message": message | {"photo": []}},
        {"message": message | {"chat": {"id": 2**70, "type": "private"}}},
        {"message": message | {"text": "/\ud83d\0", "reply_to_message": "x"}},
        {"message": message | {"text": "/\ud83d\0"}},
        {"my_chat_member": {"chat": chat}},
        {"callback_query": {"id": "1", "from": chat, "data": "\udcff:٣", "message": message}},
        {"callback_query": {"id": "2", "from": chat, "game_short_name": "x"}},
        {"update_id": "seven"},
    ):
        bot.telegram.push(junk)
    await bot.send(coach, "/invite 김하늘")
    assert invited(bot) == ["김하늘"]
    assert bot.read(lambda tx: tx.inbox.count("set_aside") + tx.inbox.count("pending")) == 0


async def test_an_update_with_no_id_is_not_fetched_in_a_tight_loop(bot, coach):
    await bot.send(coach, "/help")
    before = len(polls(bot.telegram))
    bot.telegram.push({"update_id": None})
    await until(lambda: bot.clock.next_due() == bot.clock.now() + 1)
    assert len(polls(bot.telegram)) <= before + 1
    bot.clock.advance(1)
    coach.send("/invite 김하늘")
    await coach.expect("?start=")


async def test_a_repeat_takes_effect_once_even_after_a_crash_or_a_lost_answer(bot, coach):
    message = await bot.send(coach, "/invite 가")
    bot.telegram.repeat(message.update)
    await bot.restart()
    gate = bot.telegram.hold("getUpdates")  # the call that would confirm the next one
    bot.telegram.repeat(message.update)
    await gate.reached()
    coach.send("/invite 나")
    bot.telegram.inject(Fault.DELIVERED_THEN_HUNG_UP, "getUpdates")
    await bot.restart()
    assert invited(bot) == ["가", "나"]


@pytest.mark.parametrize("restart", [False, True])
async def test_ids_that_go_backwards_are_not_taken_for_repeats(bot, coach, restart):
    first = await bot.send(coach, "/invite 가")
    if restart:
        await bot.crash()
    bot.telegram.rewind_update_ids(50)
    second = coach.send("/invite 나")
    await (bot.restart() if restart else bot.settle())
    assert second.update["update_id"] < first.update["update_id"] and invited(bot) == ["가", "나"]


async def test_what_another_program_left_behind_is_undone(bot, coach, port):
    await bot.stop()
    telegram = bot.telegram
    async with Client.open(telegram.token, "http://127.0.0.1:9", telegram.transport()) as other:
        left = {"url": f"http://127.0.0.1:{port}", "allowed_updates": ["poll"]}
        await other.call("setWebhook", left)
    before = len(polls(telegram))
    await bot.start()
    await telegram.until(lambda: len(polls(telegram)) > before)
    await bot.send(coach, "/invite 가")
    assert invited(bot) == ["가"] and not saw(coach, "다른 프로그램")


async def test_a_second_poller_is_reported_once_and_polling_goes_on(bot, coach):
    await bot.send(coach, "/help")
    telegram = bot.telegram
    async with Client.open(telegram.token, "http://127.0.0.1:9", telegram.transport()) as other:
        for name in "가나":
            await other.call("getUpdates")
            await until(lambda: bot.clock.next_due() < bot.clock.now() + 30)  # it backs off
            coach.send(f"/invite {name}")
            bot.clock.advance(30)
            await bot.settle()
    assert invited(bot) == ["가", "나"] and len(saw(coach, "다른 프로그램")) == 1


async def test_a_revoked_token_stops_the_bot_and_the_new_one_loses_nothing(bot, coach):
    await bot.send(coach, "/help")
    bot.telegram.revoke_token()
    with pytest.raises(CannotRun, match=r"KKINI_BOT_TOKEN: .* no longer"):
        await bot.send(coach, "/invite 가")
    with pytest.raises(CannotRun, match=r"KKINI_BOT_TOKEN: .* does not accept"):
        await bot.start()
    bot.settings.bot_token = type(bot.settings.bot_token)(bot.telegram.token)
    await bot.restart()
    assert invited(bot) == ["가"]


async def test_another_bots_token_is_refused_once_there_are_customers(open_bot):
    await (await open_bot(FakeTelegram(bot_id=8, username="a_trial_bot"))).stop()
    bot = await open_bot()
    await bot.invite("가")
    await bot.stop()
    with pytest.raises(CannotRun, match="@other_bot, but the data folder belongs to @kkini_demo"):
        await open_bot(FakeTelegram(bot_id=9, username="other_bot"))


async def test_a_known_bot_starts_while_telegram_is_away(bot, coach):
    await bot.stop()
    bot.telegram.inject(Fault.CONNECTION_REFUSED, "getMe", times=None)
    await bot.start()
    assert await bot.invite("가")


async def test_messages_keep_their_day_and_only_a_loss_is_reported(bot, coach, customer):
    await bot.stop()
    today = bot.lifecycle(customer).day_at(bot.clock.now())
    customer.send("80.2kg")
    bot.clock.advance(20 * HOUR)
    await bot.restart()
    assert days(bot, customer) == {str(today): {"weight_kg": "80.2"}}
    assert not saw(coach, "하루 넘게")

    await bot.stop()
    bot.clock.advance(DAY + 2 * HOUR)
    for _ in range(2):
        await bot.start()
        await bot.send(coach, "/help")
        await bot.stop()
    (notice,) = saw(coach, "하루 넘게")
    assert "08:00부터" in notice.text and "10:00 사이" in notice.text


async def test_a_flood_and_a_huge_message_keep_nobody_else_waiting(bot, coach, joined):
    await bot.stop()
    answers = bot.lifecycle(joined).answers
    joined.send("가" * 2_000_000)
    for _ in range(90):
        joined.send("/help")
    coach.send("/invite 가")
    before = len(bot.telegram.log)
    await bot.restart()
    sent = [call.chat_id for call in bot.telegram.log[before:] if call.method == "sendMessage"]
    assert sent.index(coach.id) < 10 and sent.count(joined.id) == 91
    assert saw(joined, "4,096") or saw(joined, "4096")
    assert bot.lifecycle(joined).answers == answers


async def test_strangers_leave_nothing_in_the_database(bot, coach):
    await bot.settle()
    before = rows(bot), cursor(bot)
    stuck = bot.telegram.inject(Fault.TOO_MANY_REQUESTS, "sendMessage", times=None)
    for id in range(100, 250):
        stranger = bot.telegram.user(id, "누군가")
        stranger.send("/start guess" if id % 2 else "안녕하세요")
    for _ in range(3 * STRANGER_BACKLOG):
        stranger.send_in_group("안녕하세요")
    await bot.settle()
    assert rows(bot) <= before[0] + STRANGERS_AT_ONCE
    stuck.cancel()
    await bot.pass_time(60)
    assert (rows(bot), cursor(bot)) == before


async def test_one_strangers_flood_is_cut_off_before_it_is_stored(bot):
    await bot.stop()
    for _ in range(3 * STRANGER_BACKLOG):
        bot.telegram.user(100, "누군가").send("안녕하세요")
    await bot.restart()
    assert bot.service.engine.counts["updates", "applied"] == STRANGER_BACKLOG


@pytest.mark.parametrize("before", [0, 2 * STRANGER_BACKLOG])
async def test_all_is_kept_from_an_invite_on_that_was_opened_in_an_outage(bot, before):
    code, newcomer = await bot.invite("새손님"), bot.telegram.user(100, "새손님")
    await bot.stop()
    for _ in range(before):
        newcomer.send("안녕하세요")
    newcomer.send(f"/start {code}")
    for number in range(2 * STRANGER_BACKLOG):
        newcomer.send(f"계세요? {number}")
    await bot.restart()
    kept = min(before, STRANGER_BACKLOG) + 1 + 2 * STRANGER_BACKLOG
    assert bot.lifecycle(newcomer).live
    assert bot.service.engine.counts["updates", "applied"] == kept


async def test_an_expired_invite_lifts_no_limit(bot):
    code, stranger = await bot.invite("새손님"), bot.telegram.user(100, "새손님")
    await bot.pass_time(8 * DAY)
    await bot.stop()
    stranger.send(f"/start {code}")
    for _ in range(2 * STRANGER_BACKLOG):
        stranger.send("안녕하세요")
    await bot.restart()
    assert bot.service.engine.counts["updates", "applied"] == STRANGER_BACKLOG


async def test_an_update_that_keeps_failing_is_set_aside_and_blocks_nobody(
    bot, coach, monkeypatch, errors_expected
):
    route = routing.route

    def faulty(turn):
        route(turn)
        assert turn.text != "/invite 가"

    monkeypatch.setattr(routing, "route", faulty)
    coach.send("/invite 가")
    await bot.send(coach, "/invite 나")
    assert invited(bot) == ["나"] and len(saw(coach, "처리하지 못한 일")) == 1
    assert bot.read(lambda tx: tx.inbox.count("set_aside")) == 1
    await bot.pass_time(7 * DAY)
    assert bot.read(lambda tx: tx.inbox.count("set_aside")) == 0
