"""Webhook mode, with the stand-in posting to the real listener."""

import asyncio
import sqlite3

import aiohttp
import pytest

from bot.api import webhook
from bot.api.client import Client
from bot.api.ingress import NOTED_EVERY
from bot.settings import CannotRun
from tests.chats import cursor, saw
from tests.operations.waiting import until


def calls(telegram, method):
    return sum(call.method == method and call.took_effect for call in telegram.log)


@pytest.fixture
async def bot(open_bot, served, port):
    url = f"http://127.0.0.1:{port}/hook"
    bot = await open_bot(served, webhook_url=url, webhook_listen=("127.0.0.1", port))
    await until(lambda: bot.clock.next_due() == bot.clock.now() + NOTED_EVERY)
    await bot.send(bot.coach, "/help")
    return bot


@pytest.fixture
async def post(bot):
    async with aiohttp.ClientSession() as session:

        async def post(secret=webhook.secret_of(bot.telegram.token), **body):  # noqa: B008
            headers = {webhook.SECRET_HEADER: secret} if secret else {}
            async with session.post(bot.settings.webhook_url, headers=headers, **body) as response:
                return response.status

        yield post


def invite(bot, update_id=1):
    chat = {"id": bot.coach.id, "type": "private"}
    message = {"message_id": 99, "date": 1, "chat": chat, "text": "/invite 가"}
    return {"update_id": update_id, "message": message}


async def test_a_customer_joins_with_no_poll(bot):
    customer = bot.telegram.user(21, "김하늘")
    await bot.join(customer)
    assert "1/22" in customer.last.text and not calls(bot.telegram, "getUpdates")


async def test_only_telegram_is_heard_and_junk_is_confirmed(bot, coach, post):
    for secret in (None, "guess", "비밀"):
        assert await post(secret, json=invite(bot)) == 403
    assert await post(json=invite(bot) | {"pad": "x" * webhook.LARGEST_BODY}) == 413
    for junk in (b"", b"\xff", b"[]", b'{"update_id": true}', b"[" * 100_000):
        assert await post(data=junk) == 200
    await bot.settle()
    assert cursor(bot) == 0
    assert [await post(json=invite(bot)) for _ in range(2)] == [200, 200]
    await bot.settle()
    assert len(saw(coach, "?start=")) == 1


async def test_the_answer_waits_for_the_commit_and_a_failed_one_confirms_nothing(
    bot, coach, monkeypatch
):
    reached, fail = asyncio.Event(), asyncio.Event()

    async def commit():
        reached.set()
        await fail.wait()
        raise sqlite3.OperationalError("disk I/O error")

    monkeypatch.setattr(bot.service.store._thread, "commit", commit)
    coach.send("/invite 가")
    await asyncio.wait_for(reached.wait(), 10)
    fail.set()
    with pytest.raises(sqlite3.OperationalError):
        await bot.settle()
    assert bot.telegram.unconfirmed == 1
    await bot.restart()
    assert len(saw(coach, "?start=")) == 1


async def test_a_webhook_that_another_program_took_is_set_again_and_reported(bot, coach, served):
    async with Client.open(served.token, served.url) as other:
        await other.call("deleteWebhook")
    coach.send("/invite 가")
    bot.clock.advance(NOTED_EVERY)
    await coach.expect("?start=")
    await coach.expect("다른 프로그램")


async def test_a_webhook_that_telegram_cannot_reach_counts_as_a_failure(
    open_bot, served, port, caplog
):
    url = f"http://127.0.0.1:{port}/hook"
    bot = await open_bot(served, webhook_url=url, webhook_listen=("127.0.0.1", 0))
    await until(lambda: bot.clock.next_due() == bot.clock.now() + NOTED_EVERY)
    bot.coach.send("/help")
    await served.until(lambda: "last_error_date" in served._delivery.get_webhook_info({}))
    bot.clock.advance(NOTED_EVERY)
    await until(lambda: bot.service.ingress.failures)
    assert "Connection failed" in caplog.text


async def test_an_address_that_telegram_refuses_stops_the_start(open_bot, served):
    with pytest.raises(CannotRun, match="KKINI_WEBHOOK_URL: Telegram says"):
        bot = await open_bot(
            served, webhook_url="https://bot.invalid/hook", webhook_listen=("127.0.0.1", 0)
        )
        await asyncio.wait([bot.running], timeout=10)
        await bot.crash()
