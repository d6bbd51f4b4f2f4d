"""The commands that look after an installation. None of them has a token here."""

import json
import unicodedata
from pathlib import Path

from lifecycle.store import backups
from tests.chats import CHECKIN, cursor, days, draft_on, events
from tests.terminal import PRIVATE, modes

HISTORY = "날짜;체중(kg);섭취 칼로리\n2024-03-10;80,4;1900\n2024-03-11;;2150\n"
IMPORTED = {
    "2024-03-10": {"weight_kg": "80.4", "calories_kcal": 1900},
    "2024-03-11": {"calories_kcal": 2150},
}


async def test_reading_commands_work_beside_the_service_and_change_nothing(
    bot, coach, customer, kkini
):
    await bot.send(customer, CHECKIN)
    before, root = cursor(bot), events(bot, customer, "draft")[0]["data"]["root"]

    status = (await kkini("status")).stdout
    assert "1 active" in status and " running" in status and "not running" not in status
    assert customer.name not in status
    assert json.loads((await kkini("status", "data", "--json")).stdout)["replies_waiting"] == 1

    assert (await kkini("explain")).stdout.startswith(root[:12])
    explained = (await kkini("explain", root[:6].upper())).stdout
    assert root in explained and draft_on(coach.last) in explained and "2,700" in explained
    assert (await kkini("explain", root, "--lang", "en")).stdout != explained
    record = (await kkini("explain", root, "--json")).stdout
    Path("run.json").write_text(record, "utf-8-sig")
    assert (await kkini("explain", "run.json", data_dir="nowhere")).stdout == explained
    changed = await kkini("explain", "-", input=record.replace("2700", "2800"), exits=1)
    assert "does not match" in changed.stderr
    for wrong, said in (("[]", "not a run record"), ("날짜", "not JSON")):
        assert said in (await kkini("explain", "-", input=wrong, exits=1)).stderr
    assert "No run" in (await kkini("explain", "zz", exits=1)).stderr

    csv, whole = map(Path, (await kkini("export", customer.name)).stdout.splitlines())
    assert "80.2,2700" in csv.read_text("utf-8-sig") and modes(Path("exports")) == PRIVATE
    assert json.loads(whole.read_bytes())["coachings"][0]["telegram_id"] == customer.id
    assert (await kkini("export", customer.id, "-")).stdout_bytes == whole.read_bytes()
    await kkini("export", bot.lifecycle(customer).id[:6], "-o", "one.CSV")
    assert Path("one.CSV").read_bytes() == csv.read_bytes()

    assert cursor(bot) == before
    await bot.send(coach, "/queue")  # the service still commits, and others see it
    await bot.stop()
    assert "not running" in (await kkini("status")).stdout


async def test_an_export_names_one_person_or_all_and_a_name_stays_a_name(bot, kkini):
    for id, name in ((31, "김하늘"), (32, "김하늘"), (33, "../Ann Lee")):
        await bot.join(bot.telegram.user(id, name))
    await bot.invite("아직")
    for everyone in ([], ["all"], ["--all"]):
        assert len((await kkini("export", *everyone)).stdout.splitlines()) == 6
    assert len([*Path("exports").iterdir()]) == 6
    assert (await kkini("export", "../annlee", "-f", "csv")).stdout.startswith("exports/Ann_Lee-")
    twins = (await kkini("export", unicodedata.normalize("NFD", "김하늘"), exits=1)).stderr
    assert "Several" in twins and bot.lifecycle(bot.telegram.user(32, "")).id in twins
    assert "Ann Lee" in (await kkini("export", "Ann", exits=1)).stderr
    assert "One file" in (await kkini("export", "--all", "all.csv", exits=1)).stderr


async def test_an_import_takes_the_lock_and_all_of_the_file_or_none(bot, joined, kkini):
    await bot.invite("아직")
    Path("past.csv").write_text(HISTORY, "cp949")
    assert "in Telegram" in (await kkini("import", joined.name, "past.csv", exits=1)).stderr
    await bot.stop()
    for arguments, content, said in (
        ([joined.name, "-"], HISTORY + "2024-03-12;팔십;\n", "Row 4"),
        ([joined.name, "-"], "date,weight_kg\n03/04/2024,80\n", "--date-order"),
        ([joined.name, "-"], "date,weight_kg\n", "Nothing was imported"),
        ([joined.name, "gone.csv"], None, "gone.csv: No such file"),
        (["하늘", "past.csv"], None, joined.name),
        (["아직", "past.csv"], None, "no consent"),
        (["past.csv"], None, "CUSTOMER FILE"),
    ):
        assert said in (await kkini("import", *arguments, input=content, exits=1)).stderr
    assert days(bot, joined) == {}
    for arguments in (["김", "하늘", "past.csv"], ["past.csv", joined.name]):
        assert "2 days" in (await kkini("import", *arguments)).stdout
        assert days(bot, joined) == IMPORTED


async def test_a_backup_is_taken_while_running_and_restored_on_another_machine(bot, joined, kkini):
    await kkini("backup")
    ((_, daily),) = backups.listed(bot.settings.folder)
    assert "never deletes" in (await kkini("backup", "usb")).stderr
    for _ in range(2):
        await kkini("backup", "usb/nightly.db")
    assert modes(Path("usb")) == modes(Path("data")) == PRIVATE
    Path("notes.txt").write_text("mine")
    for precious in ("notes.txt", "data/kkini.db"):
        assert "left alone" in (await kkini("backup", precious, exits=1)).stderr

    assert daily.name in (await kkini("restore", exits=1)).stderr
    assert "Stop it first" in (await kkini("restore", daily, exits=1)).stderr
    moved = await kkini("restore", "usb", data_dir="new/data")
    assert moved.stdout.startswith("Restored usb/nightly.db")
    assert "Lost: whatever happened from" in moved.stdout and "is missing" in moved.stderr
    assert "OK" in (await kkini("verify", "new/data")).stdout

    await bot.stop()
    assert "cannot be read" in (await kkini("restore", daily, "--erasures", "no", exits=1)).stderr
    here = await kkini("restore", daily.name)
    assert "kept for 14 days" in here.stdout and here.stderr == ""


async def test_documents_from_before_a_field_was_added_can_be_read(bot, joined, kkini):
    older = "UPDATE lifecycles SET document = json_remove(document, '$.away_told_on')"
    await bot.service.store.commit(lambda tx: tx._db.execute(older))
    await bot.stop()
    assert len((await kkini("export")).stdout.splitlines()) == 2


async def test_without_a_database_each_says_so_and_makes_none(kkini):
    for command in ("status", "explain", "export", "backup", "import someone file.csv"):
        (line,) = (await kkini(*command.split(), exits=1)).stderr.splitlines()
        assert "KKINI_DATA_DIR" in line
    assert [*Path().iterdir()] == []
