"""`kkini doctor` finds each kind of trouble, and says what to do."""

import shutil
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot import routing
from bot.api.client import Client
from fakes.model import FakeModel
from fakes.telegram.server import FakeTelegram
from lifecycle.store import backups
from tests.chats import DAY, end


@pytest.fixture
async def bot(open_bot, served):
    return await open_bot(served)


@pytest.fixture
async def doctor(bot, served, kkini):
    """Each problem, with its remedy, as one text."""
    await kkini("backup")

    async def doctor(exits=1, **settings):
        settings = {"bot_token": served.token, "telegram_url": served.url} | settings
        said = (await kkini("doctor", exits=exits, **settings)).output
        assert served.token not in said
        lines = said.replace("\n        → ", " → ").splitlines()
        problems = [line for line in lines if line.startswith("PROBLEM")]
        assert all(" → " in line for line in problems)
        return "\n".join(problems)

    return doctor


async def test_a_sound_installation_passes_and_loses_no_update(bot, served, doctor):
    await bot.settle()
    calls = len(served.log)
    assert await doctor(exits=0) == ""
    assert {"getMe", "getWebhookInfo"} == {call.method for call in served.log[calls:]} - {
        "setMyCommands"
    }


async def test_settings_telegram_and_the_model(bot, joined, served, doctor, port):
    assert "KKINI_TIMEZONE" in await doctor(timezone="Seoul")
    assert "Did you mean KKINI_OWNER_IDS?" in await doctor(owner_id=1)
    assert "Nobody answers" in await doctor(owner_ids=5)
    assert "is not set" in await doctor(bot_token="")
    assert "does not accept" in await doctor(bot_token="1:wrong")
    assert "No Bot API" in await doctor(telegram_url=f"http://127.0.0.1:{port}")
    assert "not set up for webhook" in await doctor(webhook_url="http://127.0.0.1:9/hook")

    other, model = FakeTelegram(bot_id=8, username="other_bot"), FakeModel()
    assert "@other_bot" in await doctor(bot_token=other.token, telegram_url=await other.start())
    settings = {"model_url": await model.start(), "model_name": "m"}
    await doctor(exits=0, **settings)
    model.fail("unauthorized")
    assert "KKINI_MODEL_KEY" in await doctor(**settings)
    await other.stop()
    await model.stop()


async def test_a_webhook_that_telegram_cannot_reach(bot, served, doctor, port):
    await bot.stop()
    served.clock.advance(max(0, time.time() - served.clock.now()))
    url = f"http://127.0.0.1:{port}/hook"
    async with Client.open(served.token, served.url) as client:
        await client.call("setWebhook", {"url": url})
    bot.coach.send("/help")
    await served.until(lambda: "last_error_date" in served._delivery.get_webhook_info({}))
    with bot.settings.folder.lock():
        assert "cannot deliver" in await doctor(webhook_url=url)


async def test_the_folder_and_work_that_is_stuck(
    bot, coach, joined, doctor, monkeypatch, errors_expected
):
    folder = bot.settings.folder
    folder.archives.write_text("a file, where a folder should be")
    await end(bot, joined)
    monkeypatch.setattr(routing, "route", lambda turn: 1 / 0)
    await bot.send(coach, "/queue")
    ((_, backup),) = backups.listed(folder)
    backup.rename(backups.path_for(folder, time.time() - 3 * DAY))
    folder.erasures.unlink()
    Path(".env").write_text("")
    Path(".env").chmod(0o644)
    folder.path.chmod(0o755)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5 * 2**20))
    problems = await doctor()
    for words in (
        *("chmod 600 .env", "chmod -R go=", "5 MB free", "3 days old", "erasures.jsonl"),
        *("set aside: 1", "stands at CLEANUP_PREPARED"),
    ):
        assert words in problems

    await bot.crash()
    with folder.database.open("r+b") as file:
        file.seek(3 * 4096)
        file.write(b"\xff" * 8192)
    assert "kkini restore" in await doctor()
