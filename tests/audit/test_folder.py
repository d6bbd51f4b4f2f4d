"""`kkini verify` on a data folder: sound records pass, and damage is named."""

import gzip
import json
import sqlite3
import tracemalloc

import pytest
from typer.testing import CliRunner

from audit.verify import verify
from kkini import golden
from kkini.cli import app
from tests.audit import practice
from tests.audit.forgery import forged, leaves, replaced, told, unguarded


def kkini(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_real_practice_verifies_and_is_left_as_it_was(folder, ids):
    before = contents(folder)
    report = verify(folder)
    assert report.findings == report.notes == []
    assert (report.lifecycles, report.archives, report.chain_only) == (3, 1, [ids.erased])
    assert report.deliveries == 6
    assert contents(folder) == before
    result = kkini("verify", folder)
    assert result.exit_code == 0
    assert f"{ids.erased}: erased, so chain only" in result.output


async def test_it_reads_beside_the_running_bot(bot, customer):
    first = verify(bot.settings.data_dir)
    await bot.send(customer, practice.CHECKIN)
    second = verify(bot.settings.data_dir)
    assert first.findings == second.findings == []
    assert (first.runs, second.runs) == (0, 1)


def test_a_commit_during_the_check_is_not_half_seen(folder, ids, monkeypatch):
    from audit import folder as reading

    check_lifecycle, writer = reading.check_lifecycle, sqlite3.connect(folder / "kkini.db")
    writer.execute("SELECT count(*) FROM events").fetchall()

    def while_a_writer_works(*arguments):
        with writer:
            writer.execute("DELETE FROM blobs")
        return check_lifecycle(*arguments)

    monkeypatch.setattr(reading, "check_lifecycle", while_a_writer_works)
    assert verify(folder).findings == []
    assert told(verify(folder), "expected the blob")
    writer.close()


THE_EVENT = "lifecycle_id = :id AND revision = 12"
THE_BLOB = "lifecycle_id = :id AND body LIKE '%180cm%'"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (f"UPDATE events SET body = replace(body, '2026', '2025') WHERE {THE_EVENT}", "12: digest"),
        (f"UPDATE events SET digest = '{'0' * 64}' WHERE {THE_EVENT}", "13: prev"),
        (f"UPDATE events SET body = substr(body, 1, 50) WHERE {THE_EVENT}", "expected JSON"),
        (f"UPDATE events SET body = CAST(x'ff' AS TEXT) WHERE {THE_EVENT}", "not UTF-8"),
        (f"UPDATE events SET body = body || ' ' WHERE {THE_EVENT}", "RFC 8785"),
        (f"UPDATE events SET revision = 'x' WHERE {THE_EVENT}", "no integer"),
        (f"UPDATE events SET seq = 9999 WHERE {THE_EVENT}", "seq of revision 13"),
        (f"DELETE FROM events WHERE {THE_EVENT}", "revision: expected 12, found 13"),
        ("DELETE FROM events WHERE lifecycle_id = :id AND revision > 60", "document.head"),
        (
            "UPDATE events SET (body, digest) = (SELECT body, digest FROM events"
            f" WHERE revision = 13 AND lifecycle_id = :id) WHERE {THE_EVENT}",
            "12: prev",
        ),
        (
            f"UPDATE blobs SET body = replace(body, '180', '181') WHERE {THE_BLOB}",
            "ref of its body",
        ),
        (f"DELETE FROM blobs WHERE {THE_BLOB}", "expected the blob"),
        ("INSERT INTO blobs VALUES (:id, 'ab', '{}')", "an event that names it"),
        ("DELETE FROM lifecycles WHERE id = :id", "events of no lifecycle"),
        ("UPDATE lifecycles SET document = '[]' WHERE id = :id", "document: expected an object"),
        ("UPDATE lifecycles SET document = json_set(document, '$.secret', '')", "document.secret"),
        ("UPDATE lifecycles SET document = json_set(document, '$.phase', 'READY')", "found READY"),
    ],
    ids=lambda value: value[:30],
)
def test_a_changed_row_is_named(folder, ids, change, words):
    with unguarded(folder) as db:
        assert db.execute(change, {"id": ids.active}).rowcount
    assert told(verify(folder), words)


def test_a_lifecycle_that_was_removed_whole_leaves_a_gap(folder, ids):
    with unguarded(folder) as db:
        db.execute("DELETE FROM lifecycles WHERE id = ?", (ids.sealed,))
        for table in ("events", "blobs"):
            db.execute(f"DELETE FROM {table} WHERE lifecycle_id = ?", (ids.sealed,))
    assert told(verify(folder), "the number of events")


def test_a_missing_trigger_is_a_finding(folder):
    db = sqlite3.connect(folder / "kkini.db")
    db.execute("DROP TRIGGER events_are_never_removed")
    db.close()
    assert told(verify(folder), "forbids DELETE")


def test_only_an_erasure_excuses_a_missing_archive(folder, ids):
    (folder / f"archives/{ids.sealed}.jsonl.gz").unlink()
    assert told(verify(folder), ids.sealed, "expected a file")
    with (folder / "erasures.jsonl").open("a") as journal:
        journal.write(f'\n{{"lifecy\n{json.dumps({"lifecycle": ids.sealed})}\n')
    report = verify(folder)
    assert report.findings == []
    assert report.notes == [
        f"lifecycle {ids.sealed}: its erasure was asked for and has not finished."
    ]


def test_an_erasure_must_leave_nothing(folder, ids):
    (folder / f"archives/{ids.erased}.jsonl.gz").write_bytes(b"left")
    with unguarded(folder) as db:
        db.execute("INSERT INTO blobs VALUES (?, 'ab', '{}')", (ids.erased,))
        secret = "json_set(document, '$.secret', hex(zeroblob(32)))"
        db.execute(f"UPDATE lifecycles SET document = {secret} WHERE id = ?", (ids.erased,))
    report = verify(folder)
    assert all(told(report, left, "none after erase") for left in ("archive", "blobs", "secret"))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda lines: lines[:-1], "its blobs"),
        (lambda lines: [*lines, lines[-1]], "once"),
        (lambda lines: lines[:5] + lines[6:], "line 6: prev"),
        (lambda lines: [line.replace(b"180cm", b"181cm") for line in lines], "line "),
    ],
)
def test_an_archive_is_read_through(folder, ids, change, words):
    file = folder / f"archives/{ids.sealed}.jsonl.gz"
    lines = gzip.decompress(file.read_bytes()).splitlines(keepends=True)
    file.write_bytes(gzip.compress(b"".join(change(lines))))
    report = verify(folder)
    assert told(report, "its SHA-256")
    assert told(report, "archives/", words)


def test_data_that_others_can_read_is_a_finding(folder):
    (folder / "kkini.db").chmod(0o644)
    report = verify(folder)
    assert report.ok
    assert report.notes
    folder.chmod(0o755)
    assert told(verify(folder), "kkini.db", "0600", "0644")


def test_findings_hold_no_personal_data(folder, ids):
    with forged(folder, ids.active) as chain:
        chain.find("receipt_invite")["data"] |= {"김하늘": practice.FIRST_CHAT}
        chain.find("answer")["data"]["field"] = golden.ANSWERS["height_cm"]
        with chain.blob(chain.find("set_targets"), "targets") as targets:
            targets["calories_kcal"] = 123456
        with chain.blob(chain.find("draft"), "text") as text:
            text["text"] = "Haneul"
    result = kkini("verify", folder)
    assert "findings: 4." in result.output
    assert result.output.replace("…", "").isascii()
    assert not any(word in result.output for word in ("20000001", "123456", "Haneul"))


def _newer(file):
    db = sqlite3.connect(file)
    db.execute("PRAGMA user_version = 2")
    db.close()


@pytest.mark.parametrize("command", ["verify", "provenance"])
@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda file: file.parent.rename(file.parent.with_name("gone")), "found nothing"),
        (lambda file: file.unlink(), "expected kkini.db or bundle-seal.json"),
        (lambda file: file.write_bytes(b""), "not kkini's"),
        (lambda file: file.write_text("no database" * 20), "not a database"),
        (lambda file: file.write_bytes(file.read_bytes()[:20_000]), "kkini.db"),
        (_newer, "a newer kkini wrote it"),
    ],
)
def test_bad_input_gets_one_line(folder, command, spoil, words):
    spoil(folder / "kkini.db")
    result = kkini(command, folder)
    assert result.exit_code == 1
    assert words in result.output
    assert len(result.output.splitlines()) == 1


@pytest.mark.parametrize("wrong", [None, [[]], {"a": {}}, -1.5])
def test_a_wrong_type_in_every_event_at_once_is_only_findings(folder, ids, wrong):
    for lifecycle in (ids.active, ids.sealed):
        with forged(folder, lifecycle) as chain:
            for turn, event in enumerate(chain.events):
                for name in event["blobs"]:
                    body = json.loads(chain.blobs[event["blobs"][name]])
                    paths = list(leaves(body))
                    path = paths[turn % len(paths)]
                    event["blobs"][name] = chain.store(replaced(body, path, lambda _: wrong))
    assert kkini("verify", folder).exit_code == kkini("provenance", folder).exit_code == 1


def test_memory_does_not_grow_with_the_cycles(folder, ids):
    def peak_with(count):
        with forged(folder, ids.active, alone=True) as chain:
            queue = chain.find("queue") | {"blobs": {}}
            # Without the large blobs, whose reading would hide a slow growth under its peak.
            opening = chain.events[: chain.events.index(chain.find("queue"))]
            chain.events = [event for event in opening if event["type"] != "set_targets"]
            chain.events += [queue | {"cycle": f"{n:016x}"} for n in range(count)]
        tracemalloc.start()
        try:
            assert verify(folder).findings == []
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak_with(1) + 20_000 > peak_with(600)
