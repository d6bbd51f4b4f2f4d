"""`kkini run` as a process: its first start, its last words, and its log."""

import asyncio
import logging
import warnings
from asyncio.subprocess import PIPE, STDOUT

import pytest

from bot.sending import Sender
from fakes.telegram.server import FakeTelegram
from tests.chats import saw
from tests.process import kkini as process_of
from tests.terminal import PRIVATE, modes

DEADLINE = 60
WORDS = "비밀스런 이야기"


async def test_a_first_run_takes_a_token_and_one_claim_and_ends_cleanly(tmp_path):
    telegram = FakeTelegram()
    coach, late = telegram.user(1_000_001, "Coach"), telegram.user(1_000_002, "Late")
    settings = {"telegram_url": await telegram.start(), "send_rate": 0, "log_level": "DEBUG"}
    streams = {"stdin": PIPE, "stdout": PIPE, "stderr": STDOUT}
    async with (
        asyncio.timeout(DEADLINE),
        process_of("run", cwd=tmp_path, settings=settings, **streams) as process,
    ):
        process.stdin.write(f"{telegram.token}\n".encode())
        said = await process.stdout.readuntil(b"?start=")
        code = (await process.stdout.readline()).decode().strip()
        for user, given, answer in (
            (late, "guess", "invite"),
            (coach, code, "/queue"),
            (late, code, "invite"),
        ):
            user.send(f"/start {given}")
            await user.expect(answer)
        process.terminate()
        said += await process.stdout.read()
        assert await process.wait() == 0
    await telegram.stop()
    assert b"@BotFather" in said and said.endswith(b"Stopped\n")
    assert telegram.token.encode() not in said and not saw(late, "/queue")
    assert (tmp_path / ".env").read_text() == f"KKINI_BOT_TOKEN={telegram.token}\n"
    assert modes(tmp_path / "data") == PRIVATE


@pytest.fixture
def run(kkini, monkeypatch):
    """`kkini run` on a thread of this process, whose logging is put back afterwards."""
    monkeypatch.setattr("kkini.serving.stop_on_signals", lambda _: None)
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.setattr("os.umask", lambda _: 0)
    monkeypatch.setattr(logging, "raiseExceptions", True)
    monkeypatch.setattr(warnings, "showwarning", warnings.showwarning)
    monkeypatch.setattr(logging.root, "handlers", [])

    async def run(**settings):
        settings = {"log_level": "DEBUG", "health_listen": "off", "send_rate": 0} | settings
        return (await asyncio.wait_for(kkini("run", exits=1, **settings), DEADLINE)).stderr

    yield run
    logging.getLogger("kkini").setLevel(logging.NOTSET)


async def test_what_stops_the_start_is_one_line_with_no_token(run, served, open_bot, tmp_path):
    (tmp_path / "file").touch()
    good = {"bot_token": served.token, "telegram_url": served.url}
    for settings, named in (
        ({}, "KKINI_BOT_TOKEN: is not set"),
        (good | {"bot_token": "1:a_wrong_token"}, "KKINI_BOT_TOKEN: Telegram does not accept"),
        ({"bot_token": "1:a_wrong_token"}, "KKINI_TELEGRAM_URL: no Bot API"),
        (good | {"timezone": "Seoul"}, "KKINI_TIMEZONE"),
        (good | {"data_dir": "file"}, "KKINI_DATA_DIR"),
    ):
        said = await run(**settings)
        (line,) = said.splitlines()
        assert line.startswith(named) and "a_wrong_token" not in said and served.token not in said
    await open_bot(served)
    assert "Another kkini is already running" in await run(**good)


async def test_a_crash_at_debug_logs_its_place_and_nothing_private(run, served, monkeypatch):
    async def crash(_sender, _intent, post, *_):
        warnings.warn(post.text, stacklevel=1)
        logging.getLogger("some.library").error("given %s", post.text)
        logging.getLogger("kkini.careless").error("at %s", served.token)
        raise ValueError(post.text) from OSError(served.token)

    monkeypatch.setattr(Sender, "_send", crash)
    served.user(1, "Coach").send(f"/invite {WORDS}")
    said = await run(bot_token=served.token, telegram_url=served.url, owner_ids=1)
    assert "DEBUG" in said and "in crash" in said and said.endswith("ValueError\n")
    assert "UserWarning" in said and "some.library" in said
    assert WORDS not in said and served.token not in said
