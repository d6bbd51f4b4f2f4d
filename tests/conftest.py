"""The real service and store, with the stand-ins for Telegram and the clock."""

import logging
from contextlib import AsyncExitStack

import pytest

from fakes.clock import FakeClock
from fakes.telegram.server import FakeTelegram
from kkini import golden
from kkini.sandbox import Sandbox


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture stay on one worker, and the longest start first."""
    for item in items:
        group = "audit" if item.path.parent.name == "audit" else item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(group.replace("/", ".")))
    first = ("tests/bot/test_month", "tests/audit", "tests/kkini", "tests/reliability")
    items.sort(key=lambda item: [item.nodeid.startswith(path) for path in first], reverse=True)


@pytest.fixture
def errors_expected():
    """A test that asks for this may make the service log an error."""


@pytest.fixture
async def open_bot(tmp_path, caplog, request):
    """Starts a bot with the given settings. An error in its log fails the test."""
    async with AsyncExitStack() as stack:

        async def open_bot(telegram=None, **settings):
            telegram = telegram or FakeTelegram(FakeClock(golden.START))
            return await stack.enter_async_context(Sandbox(tmp_path / "data", telegram, **settings))

        yield open_bot
    records = [*caplog.get_records("setup"), *caplog.get_records("call")]
    errors = [record.getMessage() for record in records if record.levelno >= logging.ERROR]
    assert not errors or "errors_expected" in request.fixturenames, errors


@pytest.fixture
async def bot(open_bot):
    return await open_bot()


@pytest.fixture
def coach(bot):
    return bot.coach


@pytest.fixture
async def joined(bot):
    """A customer at the first question."""
    customer = bot.telegram.user(20_000_001, "김하늘")
    await bot.join(customer)
    return customer


@pytest.fixture
async def customer(bot):
    """A customer on their first day, with the golden profile."""
    customer = bot.telegram.user(20_000_001, "김하늘")
    await bot.onboard(customer, golden.ANSWERS)
    return customer
