import asyncio

import httpx
import pytest
from telegram.error import BadRequest, NetworkError, RetryAfter, TelegramError, TimedOut

from fakes.telegram.faults import Fault
from fakes.telegram.server import FakeTelegram

pytestmark = pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")


@pytest.mark.parametrize(
    ("fault", "raised", "cause", "delivered"),
    [
        (Fault.TOO_MANY_REQUESTS, RetryAfter, None, False),
        (Fault.BAD_REQUEST, BadRequest, None, False),
        (Fault.DROPPED_THEN_HUNG_UP, NetworkError, httpx.RemoteProtocolError, False),
        (Fault.DROPPED_THEN_502, NetworkError, None, False),
        (Fault.DROPPED_THEN_BARE_429, NetworkError, None, False),
        (Fault.DELIVERED_THEN_HUNG_UP, NetworkError, httpx.RemoteProtocolError, True),
        (Fault.DELIVERED_THEN_RESET, NetworkError, httpx.ReadError, True),
        (Fault.DELIVERED_THEN_TIMED_OUT, TimedOut, httpx.ReadTimeout, True),
        (Fault.DELIVERED_THEN_500, NetworkError, None, True),
        (Fault.DELIVERED_THEN_NOT_JSON, TelegramError, None, True),
        (Fault.DELIVERED_THEN_WRONG_SHAPE, KeyError, None, True),
    ],
)
async def test_a_fault_tells_its_story(bot, telegram, haneul, fault, raised, cause, delivered):
    telegram.inject(fault, "sendMessage")
    with pytest.raises(raised) as caught:
        await bot.send_message(11, "a", read_timeout=0.2 if raised is TimedOut else 10)
    call = await telegram.until(lambda: next((c for c in telegram.log if c.fault), None))
    assert caught.type is raised
    assert cause is None or isinstance(caught.value.__cause__, cause)
    assert (call.fault, call.chat_id, call.took_effect) == (fault, 11, delivered)
    assert len(haneul.received) == delivered
    assert (await bot.send_message(11, "b")).text == "b"


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (Fault.CONNECTION_REFUSED, httpx.ConnectError),
        (Fault.CONNECT_TIMEOUT, httpx.ConnectTimeout),
        (Fault.POOL_TIMEOUT, httpx.PoolTimeout),
    ],
)
async def test_a_request_that_never_left_delivers_nothing(api, telegram, haneul, fault, error):
    telegram.inject(fault)
    with pytest.raises(error):
        await api("sendMessage", chat_id=11, text="a")
    assert haneul.received == []


async def test_over_http_only_a_closed_port_refuses_connections(telegram):
    url = await telegram.start()
    async with httpx.AsyncClient(base_url=f"{url}/bot{telegram.token}", trust_env=False) as client:
        telegram.inject(Fault.CONNECTION_REFUSED)
        with pytest.raises(httpx.RemoteProtocolError):
            await client.get("getMe")
        assert telegram.log[-1].fault is Fault.DROPPED_THEN_HUNG_UP
        await telegram.stop()
        with pytest.raises(httpx.ConnectError):
            await client.get("getMe")
        await telegram.start(httpx.URL(url).port)
        assert (await client.get("getMe")).json()["ok"]


async def test_a_fault_hits_only_matching_calls_as_often_as_asked(api, telegram, haneul):
    telegram.inject(
        Fault.TOO_MANY_REQUESTS, chat_id=11, when=lambda p: p["text"] == "x", times=2, retry_after=9
    )
    answers = [await api("sendMessage", chat_id=11, text=text) for text in "axxx"]
    assert [answer["ok"] for answer in answers] == [True, False, False, True]
    assert answers[1]["parameters"] == {"retry_after": 9}


async def test_a_simulation_chooses_its_own_faults(api, telegram):
    telegram.choose_fault = lambda method, params: Fault.BAD_REQUEST if method == "getMe" else None
    assert [(await api(method))["ok"] for method in ("getMe", "getUpdates")] == [False, True]


@pytest.mark.parametrize("after", [False, True])
async def test_a_gate_holds_a_call_on_either_side_of_its_effect(bot, telegram, haneul, after):
    gate = telegram.hold("sendMessage", after=after)
    sending = asyncio.create_task(bot.send_message(11, "a"))
    await gate.reached()
    assert (len(haneul.received), sending.done()) == (after, False)
    gate.release()
    assert (await sending).message_id == haneul.last.id


async def test_flood_control_limits_each_chat_and_the_whole_bot(connect, clock):
    telegram = FakeTelegram(clock, flood_control=True)
    api = connect(telegram)
    for chat_id in range(1, 41):
        telegram.user(chat_id, "손님").send("/start")

    async def accepted(chat_ids):
        return sum([(await api("sendMessage", chat_id=c, text="a"))["ok"] for c in chat_ids])

    assert await accepted([1] * 7) == 5
    clock.advance(1)
    assert await accepted([1] * 2) == 1
    clock.advance(0.5)
    assert await accepted(range(2, 41)) == 29
    assert telegram.floods == 2 + 1 + 10
