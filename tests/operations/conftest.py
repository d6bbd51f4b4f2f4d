import socket

import pytest

from fakes.clock import FakeClock
from fakes.telegram.server import FakeTelegram
from kkini import golden
from lifecycle.restore import restoring
from lifecycle.store import backups
from tests.terminal import kkini

__all__ = ["kkini"]


@pytest.fixture
def back_up(bot, tmp_path):
    def back_up():
        path = tmp_path / "elsewhere" / "safe" / "copy.db"
        backups.write(bot.settings.folder, path, bot.clock.now())
        return path

    return back_up


@pytest.fixture
def restore(bot):
    """Leaves the bot stopped."""

    async def restore(backup, **options):
        await bot.crash()
        folder, policy = bot.settings.folder, bot.settings.policy()
        return await restoring.restore(folder, backup, policy, now=bot.clock.now, **options)

    return restore


@pytest.fixture
async def served():
    """The stand-in, over HTTP at `url`."""
    telegram = FakeTelegram(FakeClock(golden.START))
    telegram.url = await telegram.start()
    yield telegram
    await telegram.stop()


@pytest.fixture
def port():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return free.getsockname()[1]
