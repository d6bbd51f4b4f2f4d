import asyncio

import pytest

from fakes.telegram.server import FakeTelegram


@pytest.fixture
def poll(api):
    async def poll(**params):
        return (await api("getUpdates", **params))["result"]

    return poll


async def waiting_poll(api, telegram):
    calls = len(telegram.log)
    task = asyncio.create_task(api("getUpdates", timeout=30))
    await telegram.until(lambda: len(telegram.log) > calls)
    return task


async def test_an_update_is_served_until_an_offset_confirms_it(poll, telegram, haneul):
    first, second = haneul.messages[0].update, haneul.send("둘").update
    assert await poll() == await poll() == [first, second]
    assert await poll(limit=1) == [first]
    assert await poll(offset=second["update_id"]) == [second]
    assert (telegram.confirmed, telegram.unconfirmed) == ([first], 1)


async def test_a_negative_offset_discards_the_backlog(poll, haneul):
    newest = haneul.send("둘").update
    assert await poll(offset=-1) == await poll() == [newest]


async def test_a_long_poll_returns_when_someone_writes(api, telegram):
    task = await waiting_poll(api, telegram)
    message = telegram.user(12, "바다").send("안녕")
    assert (await task)["result"] == [message.update]


async def test_a_new_poll_ends_the_older_one(api, poll, telegram):
    older = await waiting_poll(api, telegram)
    assert await poll() == []
    assert (await older)["description"].startswith("Conflict: terminated by other getUpdates")


async def test_a_revoked_token_ends_the_poll_and_its_successor_works(api, connect, telegram):
    task = await waiting_poll(api, telegram)
    telegram.revoke_token()
    assert (await task)["error_code"] == (await api("getMe"))["error_code"] == 401
    assert (await connect(telegram)("getMe"))["ok"]


async def test_taps_last_150_seconds_and_messages_a_day(poll, telegram, haneul, clock):
    start = haneul.messages[0]
    tap = haneul.tap_data("a", start)
    clock.advance(149)
    assert await poll() == [start.update, tap]
    clock.advance(1)
    assert await poll() == [start.update]
    clock.advance(24 * 3600)
    assert (await poll(), telegram.expired, telegram.confirmed) == ([], [tap, start.update], [])


async def test_allowed_updates_is_remembered_and_spares_what_is_queued(poll, haneul):
    await poll(allowed_updates=["callback_query"])
    await poll()
    haneul.send("버려져요")
    assert await poll() == [haneul.messages[0].update]


@pytest.mark.parametrize("quiet_week", [True, False])
async def test_ids_jump_back_and_the_old_offset_is_ignored(
    poll, telegram, haneul, clock, quiet_week
):
    offset = haneul.messages[0].update["update_id"] + 1
    await poll(offset=offset)
    clock.advance(7 * 24 * 3600) if quiet_week else telegram.rewind_update_ids()
    update = haneul.send("오랜만이에요").update
    assert update["update_id"] < offset - 10
    assert await poll(offset=offset) == [update]


async def test_a_repeat_arrives_once_after_its_original(poll, telegram, haneul):
    update = haneul.messages[0].update
    offset = update["update_id"] + 1
    telegram.repeat(update)
    batches = [await poll(), await poll(offset=offset), await poll(offset=offset)]
    assert (batches, telegram.confirmed) == ([[update], [update], []], [update])


async def test_a_malformed_update_is_served_as_it_is(poll, telegram):
    update = telegram.push({"message": "junk"})
    assert await poll() == [{"update_id": update["update_id"], "message": "junk"}]


async def test_flood_control_throttles_a_repeated_offset(connect, clock):
    telegram = FakeTelegram(clock, flood_control=True)
    telegram.user(11, "하늘").send_album(3)
    api = connect(telegram)
    assert [len((await api("getUpdates"))["result"]) for _ in range(2)] == [3, 1]
