import asyncio
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from fakes.telegram.webhook import SECRET_HEADER


@pytest.fixture
async def hook(api):
    """A webhook that answers 500 to the texts in `failing`."""
    hook = SimpleNamespace(posts=[], failing=set())

    async def handle(request):
        text = (await request.json())["message"]["text"]
        hook.posts.append((text, request.headers[SECRET_HEADER]))
        return web.Response(status=500 if text in hook.failing else 200)

    async with RawTestServer(handle) as server:
        await api("setWebhook", url=str(server.make_url("/")), secret_token="s3")
        yield hook


async def test_a_webhook_gets_updates_with_the_secret_and_shuts_out_polling(api, hook, telegram):
    telegram.user(11, "하늘").send("안녕")
    await telegram.until(lambda: telegram.confirmed)
    assert hook.posts == [("안녕", "s3")]
    assert (await api("getUpdates"))["error_code"] == 409
    await api("deleteWebhook")
    assert (await api("getUpdates"))["result"] == []


async def test_a_failing_update_is_resent_and_blocks_only_its_chat(api, hook, telegram, clock):
    hook.failing.add("a1")
    for chat_id, text in [(1, "a1"), (1, "a2"), (2, "b1")]:
        telegram.user(chat_id, "손님").send(text)
    await telegram.until(lambda: telegram.confirmed and clock.next_due() == clock.now() + 2)
    assert sorted(text for text, _ in hook.posts) == ["a1", "a1", "b1"]
    assert "500" in (await api("getWebhookInfo"))["result"]["last_error_message"]

    hook.failing.clear()
    clock.advance(2)
    await telegram.until(lambda: telegram.unconfirmed == 0)
    assert [update["message"]["text"] for update in telegram.confirmed] == ["b1", "a1", "a2"]


async def test_setting_a_webhook_ends_a_waiting_poll(api, telegram):
    poll = asyncio.create_task(api("getUpdates", timeout=30))
    await telegram.until(lambda: telegram.log)
    await api("setWebhook", url=await telegram.start())
    assert (await poll)["description"] == "Conflict: terminated by setWebhook request"


async def test_a_webhook_off_this_machine_is_refused(api):
    # No update is queued, so nothing would be posted even if the address were accepted.
    answer = await api("setWebhook", url="https://bot.invalid/hook")
    assert "only to loopback" in answer["description"]
