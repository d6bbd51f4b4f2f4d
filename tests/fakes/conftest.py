import httpx
import pytest
from telegram import Bot
from telegram.request import HTTPXRequest

from fakes.clock import FakeClock
from fakes.telegram.server import FakeTelegram


@pytest.fixture
def clock():
    return FakeClock(1_787_000_000)


@pytest.fixture
async def telegram(clock):
    telegram = FakeTelegram(clock)
    yield telegram
    await telegram.stop()


@pytest.fixture
def haneul(telegram):
    """A person who has started the bot."""
    user = telegram.user(11, "하늘", "ko")
    user.send("/start")
    return user


@pytest.fixture(params=["http", "in-process"])
async def bot(request, telegram):
    """python-telegram-bot's own client, by each way of reaching the stand-in."""
    if request.param == "http":
        url, options = await telegram.start(), {}
    else:
        url, options = "http://127.0.0.1", {"transport": telegram.transport()}
    client = HTTPXRequest(httpx_kwargs={"trust_env": False, "verify": False, **options})
    urls = {"base_url": f"{url}/bot", "base_file_url": f"{url}/file/bot"}
    async with Bot(telegram.token, request=client, get_updates_request=client, **urls) as bot:
        yield bot


@pytest.fixture
def connect():
    """`connect(telegram)` gives a function that makes a call and returns the wire's JSON."""

    def connect(telegram):
        url = f"http://127.0.0.1/bot{telegram.token}/"
        client = httpx.AsyncClient(transport=telegram.transport(), base_url=url)

        async def call(method, **params):
            return (await client.post(method, json=params)).json()

        return call

    return connect


@pytest.fixture
def api(connect, telegram):
    return connect(telegram)
