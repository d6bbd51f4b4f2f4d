"""The service's own life: its lock, its end, a failing disk, and what it reports."""

import asyncio
import os
import socket
import sqlite3
from contextlib import closing

import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from bot import routing
from bot.monitor import FAILURES_TOLERATED
from bot.sending import Sender
from bot.settings import CannotRun
from fakes.telegram.faults import Fault
from lifecycle.machines import Phase
from lifecycle.store.folder import Locked, StoreError
from tests.chats import saw
from tests.operations.waiting import until


async def test_a_second_service_is_refused_and_takes_no_update(open_bot, bot):
    with pytest.raises(Locked, match="already running"):
        await open_bot(bot.telegram)
    assert await bot.invite("가") and not saw(bot.coach, "다른 프로그램")


async def test_a_stop_waits_for_the_receipt_of_a_send(bot, coach):
    gate = bot.telegram.hold("sendMessage", after=True)
    coach.send("/invite 가")
    await gate.reached()
    stopping = asyncio.create_task(bot.stop())
    await until(lambda: not bot.service.engine.steps)
    gate.release()
    await stopping
    assert bot.read(lambda tx: tx.lifecycles.named("가"))[0].phase is Phase.INVITE_RECEIPTED


async def test_a_stop_during_the_commit_that_claims_a_send_waits_too(bot, coach):
    store, commit = bot.service.store, bot.service.store._thread.commit

    async def stop_meanwhile():
        if store._db.execute("SELECT 1 FROM outbox WHERE in_flight").fetchone():
            bot.service.stop()
        await commit()

    store._thread.commit = stop_meanwhile
    coach.send("/invite 가")
    await asyncio.wait_for(bot.running, 10)
    assert bot.read(lambda tx: tx.lifecycles.named("가"))[0].phase is Phase.INVITE_RECEIPTED


async def test_a_task_that_dies_ends_the_service_and_a_restart_does_its_work(
    bot, coach, monkeypatch
):
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):
        broken.setattr(Sender, "_call", lambda *_, **__: 1 / 0)
        await bot.send(coach, "/help")
    await bot.restart()
    await bot.pass_time(5)
    assert saw(coach, "/queue")


async def test_a_full_disk_confirms_nothing(bot, coach):
    await bot.settle()
    await bot.service.store.commit(lambda tx: tx._db.execute("PRAGMA max_page_count = 1"))
    coach.send("/invite 가")
    with pytest.raises(sqlite3.OperationalError, match="full"):
        await bot.send(coach, "긴 글 " * 1000)
    assert bot.telegram.unconfirmed == 2 and not coach.received
    await bot.restart()
    assert len(saw(coach, "?start=")) == 1


async def test_a_damaged_file_stops_the_service_and_sets_no_update_aside(bot, coach):
    await bot.stop()
    path = bot.settings.folder.database
    with closing(sqlite3.connect(path)) as db:
        ((page,),) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'blobs'")
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    await bot.start()
    with pytest.raises(sqlite3.DatabaseError, match="malformed"):
        await bot.send(coach, "/invite 가")
    assert bot.telegram.unconfirmed == 1


async def test_a_broken_constraint_is_only_that_updates_fault(
    bot, coach, monkeypatch, errors_expected
):
    monkeypatch.setattr(routing, "route", lambda t: t.tx.coaches.add(t.tx.coaches.get(coach.id)))
    await bot.send(coach, "/help")
    assert bot.read(lambda tx: tx.inbox.count("set_aside")) == 1


async def test_a_newer_database_is_refused_untouched(bot):
    await bot.stop()
    path = bot.settings.folder.database
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="format 99"):
        await bot.start()
    assert path.read_bytes() == before


async def test_a_folder_with_other_things_in_it_keeps_its_mode(open_bot, tmp_path):
    (tmp_path / "data" / "photos").mkdir(parents=True)
    os.chmod(tmp_path / "data", 0o755)
    bot = await open_bot()
    assert bot.settings.data_dir.stat().st_mode & 0o777 == 0o755
    assert bot.settings.folder.database.stat().st_mode & 0o777 == 0o600


async def test_health_and_metrics_give_counts_alone(open_bot, port):
    bot = await open_bot(health_listen=("127.0.0.1", port))
    await bot.join(bot.telegram.user(20_000_001, "김하늘"))
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
        assert (await session.get("/healthz")).status == 200
        text = await (await session.get("/metrics")).text()
        figures = {
            (sample.name, *sample.labels.values()): sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
        }
        assert figures["kkini_updates_total", "applied"] == 4
        assert figures["kkini_customers", "ONBOARDING_COLLECTING"] == 1
        assert "김하늘" not in text and "20000001" not in text

        away = bot.telegram.inject(Fault.CONNECTION_REFUSED, "getUpdates", times=None)
        bot.coach.send("/help")
        await until(lambda: bot.clock.advance(1) or away.fired > FAILURES_TOLERATED)
        assert (await session.get("/healthz")).status == 503
        away.cancel()
        bot.clock.advance(30)
        await bot.send(bot.coach, "/help")
        assert (await session.get("/healthz")).status == 200


async def test_a_port_that_is_taken_is_named(open_bot, port):
    with (
        socket.create_server(("127.0.0.1", port)),
        pytest.raises(CannotRun, match="KKINI_HEALTH_LISTEN: cannot listen"),
    ):
        await (await open_bot(health_listen=("127.0.0.1", port))).invite("가")
