"""The rehearsal's bundle, its receipts, and what the gate makes of `kkini run`."""

import asyncio
import json
import re
import shutil
import sys
from asyncio.subprocess import PIPE
from copy import deepcopy
from zipfile import ZipFile

import pytest
from typer.testing import CliRunner

from audit.gate import reasons_against
from audit.verify import verify
from fakes.telegram.server import FakeTelegram
from kkini import build
from kkini.cli import app
from kkini.rehearsal import receipts
from kkini.rehearsal.checks import Broken
from kkini.rehearsal.steps import Rehearsal
from lifecycle import outbox
from lifecycle.replies import delivery
from tests.process import kkini

WHEEL = "kkini-0-py3-none-any.whl"


def rehearse(*arguments):
    return CliRunner().invoke(app, ["rehearse", *map(str, arguments)], env={"no_proxy": "*"})


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def built(checkout, test="assert True"):
    """A checkout of the installed packages with one test of its own, and its wheel."""
    for package in build.PACKAGES:
        (checkout / package).symlink_to(build.INSTALLED_IN / package)
    for folder in ("tests", "dist"):
        (checkout / folder).mkdir()
    (checkout / "tests/test_one.py").write_text(f"def test_one():\n    {test}\n")
    pytest_alone = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 '{sys.executable}' -m pytest"
    (checkout / "Makefile").write_text(f"test:\n\t{pytest_alone} tests $(ARGS)\n")
    with ZipFile(checkout / "dist" / WHEEL, "w") as wheel:
        for name in build.inventory():
            wheel.write(build.INSTALLED_IN / name, name)
    receipts.record_build(checkout, checkout / "dist")
    return checkout / "dist"


@pytest.fixture(scope="module")
def rehearsed(tmp_path_factory):
    """The one whole rehearsal: its bundle, what it printed, and the runs that it made."""
    checkout, performed, perform = tmp_path_factory.mktemp("checkout"), [], Rehearsal.perform
    receipts.record_tests(checkout, built(checkout))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Rehearsal, "perform", lambda self: performed.append(self) or perform(self))
        result = rehearse("--out", checkout / "evidence", "--dist", checkout / "dist")
    assert result.exit_code == 0, result.output
    return checkout / "evidence", result.output, performed[0]


@pytest.fixture
def evidence(rehearsed, tmp_path):
    return shutil.copytree(rehearsed[0], tmp_path / "evidence")


@pytest.fixture
def same_runs(rehearsed, monkeypatch):
    """The next rehearsal takes the runs that were made already, to save their seconds."""

    async def perform(self):
        vars(self).update(vars(rehearsed[2]), receipts=deepcopy(rehearsed[2].receipts))

    monkeypatch.setattr(Rehearsal, "perform", perform)


def test_a_built_tested_and_rehearsed_candidate_gets_a_go(rehearsed):
    evidence, output, _ = rehearsed
    assert reasons_against(evidence) == []
    assert re.findall(r"ok .* branch (\d+):", output) == [str(n) for n in range(1, 14)]
    assert json.loads((evidence / "bundle-seal.json").read_text())["seal"] in output
    assert (evidence / "independent-verification.json").is_file()


def test_health_text_lies_only_in_files_that_others_cannot_read(rehearsed):
    evidence, files = rehearsed[0], contents(rehearsed[0])
    fixture = json.loads(files["fixture-manifest.private.json"])
    cases = [case for listed in fixture["cases"].values() for case in listed]
    said = [text for part in (fixture, *cases) for text in part["answers"].values()]
    assert all(text in files["blobs.private.jsonl"].decode() for text in said)
    public = {name for name in files if (evidence / name).stat().st_mode & 0o077}
    assert public == {n for n in files if ".private." not in n and not n.startswith("archives/")}
    for name in public - {WHEEL}:
        text = files[name].decode()
        assert text.isascii() and "\\u" not in text, name  # all that is said is in Korean
        assert not re.search(r'1990-01-15|"male"|"2200|\b[12]000001\b', text), name


def test_without_a_wheel_it_replaces_the_earlier_bundle_and_gets_no_go(evidence, same_runs):
    result = rehearse("--out", evidence)
    assert result.exit_code == 0 and "NO-GO" in result.output
    assert verify(evidence).ok and WHEEL not in contents(evidence)
    assert any("wheel" in reason for reason in reasons_against(evidence))


def test_a_bundle_that_the_checker_rejects_is_not_written(tmp_path, same_runs, monkeypatch):
    perform = Rehearsal.perform

    async def miscount(self):
        await perform(self)
        self.receipts["transport-receipts.json"]["replay"]["deliveries"] = 0

    monkeypatch.setattr(Rehearsal, "perform", miscount)
    result = rehearse("--out", tmp_path / "out")
    assert result.exit_code == 1 and not (tmp_path / "out").exists()
    assert re.search(
        'failed at "independent verification".*transport-receipts', result.stderr, re.S
    )


def test_a_failed_step_is_named_and_the_earlier_bundle_stays(evidence, monkeypatch):
    def send_it_twice(tx, intent, outcome):
        delivery.settle(tx, intent, outcome)
        life, cycle = tx.lifecycles.get(intent.lifecycle_id), tx.cycles.get(intent.args["cycle"])
        text = tx.blobs.get(life, cycle.text)["text"]
        delivery.tell_customer(tx, life, "checkin_unclear", question=text)

    monkeypatch.setitem(outbox.SETTLE, "delivery", send_it_twice)
    before, result = contents(evidence), rehearse("--out", evidence)
    assert result.exit_code == 1 and contents(evidence) == before
    assert 'at "one delivery, and its replay": deliveries: expected 1, found 2' in result.stderr


@pytest.mark.parametrize("sealed", [True, False])
def test_a_folder_with_someones_own_file_is_refused(evidence, sealed):
    if sealed:
        (evidence / "notes.txt").write_text("mine")
    else:
        (evidence / "bundle-seal.json").write_text("[]")
    before, result = contents(evidence), rehearse("--out", evidence)
    assert result.exit_code == 1 and contents(evidence) == before
    assert "is no part of a bundle" in result.stderr


def test_a_wheel_that_is_not_what_is_installed_is_refused(tmp_path):
    with ZipFile(built(tmp_path) / WHEEL, "a") as wheel:
        wheel.writestr("bot/extra.py", "")
    result = rehearse("--out", tmp_path / "out", "--dist", tmp_path / "dist")
    assert result.exit_code == 1
    assert "the wheel is not what is installed: bot/extra.py" in result.stderr


def test_a_failed_test_stops_the_gate_and_is_in_the_receipt(tmp_path):
    dist = built(tmp_path, "assert False")
    with pytest.raises(Broken, match="the tests failed"):
        receipts.record_tests(tmp_path, dist)
    receipt = json.loads((dist / receipts.TESTS).read_text())
    assert receipt["exit_code"] != 0 and (receipt["tests"], receipt["failures"]) == (1, 1)


def test_tests_of_a_checkout_that_changes_get_no_receipt(tmp_path):
    dist = built(tmp_path, "open('tests/new.py', 'w').close()")
    with pytest.raises(Broken, match="has changed since the wheel was built"):
        receipts.record_tests(tmp_path, dist)
    assert not (dist / receipts.TESTS).exists()


async def start(folder, **settings):
    """What `kkini run` says until it is running or has ended, and how many calls it made."""
    telegram, said = FakeTelegram(), []
    settings |= {"bot_token": telegram.token, "telegram_url": await telegram.start()}
    async with kkini("run", cwd=folder, settings=settings, stderr=PIPE) as process:
        async with asyncio.timeout(60):
            async for line in process.stderr:
                said.append(line.decode())
                if "is running" in said[-1]:
                    process.terminate()
                    break
            code = await process.wait()
    await telegram.stop()
    return code, said, len(telegram.log)


async def test_with_a_go_the_bot_starts_and_says_nothing_of_the_gate(evidence):
    code, said, _ = await start(evidence.parent, require_gate=True)
    assert code == 0 and "is running" in said[-1] and "GO" not in "".join(said)


async def test_with_no_go_the_bot_starts_and_says_so_in_one_line(tmp_path):
    code, said, _ = await start(tmp_path)
    assert code == 0 and len(said) == 2
    assert "no GO" in said[0] and "make gate" in said[0] and "is running" in said[1]


async def test_a_required_gate_with_no_go_refuses_before_anything_is_touched(evidence):
    (evidence / "cleanup-receipt.json").unlink()
    code, said, calls = await start(evidence.parent, require_gate=True)
    assert (code, len(said), calls) == (1, 1, 0)
    assert said[0].startswith("KKINI_REQUIRE_GATE") and "cleanup-receipt.json" in said[0]
    assert not (evidence.parent / "data").exists()
