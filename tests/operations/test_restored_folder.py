"""What a restore leaves on the disk: nobody who was erased, and a record that verifies."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from audit.verify import verify
from lifecycle.machines import Phase
from lifecycle.restore import restoring
from lifecycle.store import backups
from lifecycle.store.folder import Locked, StoreError
from tests.chats import DAY, cursor, end, events, open_page, saw
from tests.terminal import PRIVATE, holding, modes

WORDS = "비밀스런 질문이 있어요?"


@pytest.fixture
def data(bot):
    return bot.settings.data_dir


async def erase(bot, customer):
    await bot.send(customer, "/delete")
    await bot.tap(customer, "삭제합니다")


def sql(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        for statement in statements:
            db.execute(statement)


@pytest.mark.parametrize("lost", ["nothing", "the journal", "the database", "the machine"])
async def test_an_erased_customer_does_not_come_back(
    bot, joined, data, back_up, restore, tmp_path, lost
):
    await bot.send(joined, WORDS)
    id, backup, options = bot.lifecycle(joined).id, back_up(), {}
    await erase(bot, joined)
    await bot.crash()
    if lost == "the journal":
        (data / "erasures.jsonl").unlink()
    elif lost == "the database":
        (data / "kkini.db").write_bytes(b"not a database" * 500)
    elif lost == "the machine":
        options["erasures"] = shutil.copy(data / "erasures.jsonl", tmp_path / "kept.txt")
        shutil.rmtree(data)
    seen = len(joined.received)

    report = await restore(backup, **options)
    assert holding(backup.parent, WORDS) and holding(data, WORDS, joined.name, joined.id) == []
    assert (report.erased_again, report.journal_found) == (1, lost != "the journal")
    assert id in (data / "erasures.jsonl").read_text()
    assert verify(data).findings == [] and modes(data) == PRIVATE
    await bot.restart()
    assert len(joined.received) == seen


async def test_a_missing_journal_is_said_and_a_second_restore_makes_up_for_it(
    bot, coach, joined, data, back_up, restore
):
    await bot.send(joined, WORDS)
    backup = back_up()
    await erase(bot, joined)
    await bot.crash()
    journal = (data / "erasures.jsonl").read_bytes()
    shutil.rmtree(data)
    await bot.restart()  # a first start on the new machine, whose empty journal proves nothing
    assert (data / "erasures.jsonl").read_bytes() == b""
    assert not (await restore(backup)).journal_found
    await bot.restart()
    assert saw(coach, "삭제 기록을 찾지 못했어요")

    (backup.parent / "erasures.jsonl").write_bytes(journal + b'\r\n{"lifecycle": "3f')
    assert (await restore(backup)).erased_again == 1
    assert holding(data, WORDS, joined.name, joined.id) == []


async def test_an_archive_that_is_newer_is_set_aside_and_one_that_is_missing_is_written(
    bot, coach, joined, data, back_up, restore
):
    await end(bot, joined)
    later = bot.telegram.user(24, "이바다")
    await bot.join(later)
    backup, folder = back_up(), bot.settings.folder
    await end(bot, later)
    sealed = folder.archive(bot.lifecycle(joined).id)
    content = sealed.read_bytes()
    sealed.unlink()

    report = await restore(backup)
    assert [*folder.archives.iterdir()] == [sealed] and sealed.read_bytes() == content
    assert verify(data).findings == [] and modes(data) == PRIVATE
    assert not events(bot, joined, "restore") and events(bot, later, "restore")
    await bot.restart()
    assert "이바다" in saw(coach, "먼저 살펴봐")[0].text

    await restore(report.replaced / "kkini.db")  # which undoes it
    assert bot.lifecycle(later).phase is Phase.SEALED and verify(data).findings == []


async def test_a_cleanup_that_the_backup_caught_half_way_ends(
    bot, coach, joined, data, back_up, restore
):
    gate = bot.telegram.hold("sendMessage", joined.id)
    await open_page(bot, joined, "코칭 종료")
    joined.send("/help")
    await gate.reached()
    coach.tap("종료할게요")
    await bot.service.chores.observer.wait_for(lambda event: event["type"] == "disable")
    await restore(back_up())
    await bot.restart()
    assert bot.lifecycle(joined).phase is Phase.SEALED and verify(data).findings == []


async def test_what_was_replaced_or_half_written_expires_like_a_backup(
    bot, joined, data, back_up, restore
):
    bot.settings.backup_days = 3
    await bot.send(joined, WORDS)
    report = await restore(back_up())
    folder = bot.settings.folder
    backups.path_for(folder, bot.clock.now() - 1).with_suffix(".db.partial").write_text(WORDS)
    (folder.backups / "mine.db").write_text("not kkini's to delete")
    await bot.restart()
    await erase(bot, joined)
    await bot.pass_time(DAY)
    assert report.replaced.exists()
    await bot.pass_time(2 * DAY)
    await bot.crash()
    assert holding(data, WORDS, joined.name, joined.id) == []
    assert len(backups.listed(folder)) == 3 and (folder.backups / "mine.db").exists()


SPOILT = {
    "format 99": lambda path: sql(path, "PRAGMA user_version = 99"),
    "not a usable backup": lambda path: path.write_text("날짜,체중\n" * 100),
    "malformed": lambda path: path.write_bytes(path.read_bytes()[:40_000]),
    "is not a backup": lambda path: path.write_bytes(b""),
    "no file": lambda path: path.unlink(),
    "a blob": lambda path: sql(path, "UPDATE blobs SET body = replace(body, '하늘', '바다')"),
    "at revision 1": lambda path: sql(
        path,
        "DROP TRIGGER events_are_never_changed",
        "UPDATE events SET body = replace(body, 'unknown', 'unknowm')",
    ),
    "another bot": lambda path: sql(
        path, """UPDATE meta SET value = '{"id": 5}' WHERE key = 'bot'"""
    ),
    "line 1": lambda path: (path.parent / "erasures.jsonl").write_text("날짜,체중"),
}


async def test_a_backup_that_cannot_be_used_changes_nothing(bot, joined, data, back_up, restore):
    await bot.stop()
    before = (data / "kkini.db").read_bytes()
    for cause, spoil in SPOILT.items():
        spoil(backup := back_up())
        content = backup.exists() and backup.read_bytes()
        with pytest.raises(StoreError, match=cause):
            await restore(backup)
        assert (backup.exists() and backup.read_bytes()) == content
    with pytest.raises(StoreError, match="the database itself"):
        await restore(data / "kkini.db")
    assert (data / "kkini.db").read_bytes() == before
    assert not (data / "backups").exists() and not (data / "restoring").exists()


async def test_commits_still_in_the_log_are_in_a_backup_and_never_replayed_onto_a_restore(
    bot, joined, data, back_up, restore, tmp_path
):
    backup, kept = back_up(), cursor(bot)
    await bot.invite("이바다")
    with closing(sqlite3.connect(data / "kkini.db")) as reader:
        reader.execute("SELECT count(*) FROM events")  # keeps the log, as a kill does
        await bot.crash()
        shutil.copytree(data, tmp_path / "killed")
    shutil.rmtree(data)
    (tmp_path / "killed").rename(data)
    assert (data / "kkini.db-wal").stat().st_size
    report = await restore(backup)
    assert cursor(bot) == kept + 1 and report.losses.customers == 1
    assert "이바다".encode() in (report.replaced / "kkini.db").read_bytes()


@pytest.mark.parametrize("step", ["lifecycle.store.backups.put_in_place", "shutil.move"])
async def test_a_restore_that_was_cut_short_can_be_run_again(
    bot, joined, data, back_up, restore, monkeypatch, step
):
    backup = back_up()
    await end(bot, joined)
    with monkeypatch.context() as cut, pytest.raises(ZeroDivisionError):
        cut.setattr(step, lambda *_: 1 / 0)
        await restore(backup)
    await restore(backup)
    assert len(events(bot, joined, "restore")) == 1 and verify(data).findings == []
    await bot.restart()
    assert joined.name in saw(bot.coach, "먼저 살펴봐")[0].text


async def test_a_restore_needs_the_lock(bot, back_up):
    with pytest.raises(Locked):
        await restoring.restore(bot.settings.folder, back_up(), bot.settings.policy())
