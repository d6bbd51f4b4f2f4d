"""`kkini gate`: GO only for the installed candidate, and only if everything passed."""

import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from audit.bundle import formats
from audit.canonical import pretty
from audit.gate import reasons_against
from audit.provenance import provenance
from audit.verify import verify
from kkini.cli import app
from tests.audit.forgery import digest, edited, reseal, sha256, told


def test_a_whole_rehearsal_of_the_installed_candidate_is_a_go(installed):
    command = [sys.executable, "-m", "kkini", "gate", "evidence"]
    done = subprocess.run(command, cwd=installed, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, "GO\n", "")


def test_a_changed_byte_makes_the_evidence_another_candidates(installed, tmp_path):
    other = shutil.copytree(installed, tmp_path / "other")
    with (other / "bot/engine.py").open("a") as file:
        file.write("\n")
    (other / "coaching/packs/kkini-1.json").unlink()
    assert told(verify(other / "evidence", other), "another candidate's", "bot/engine.py")
    reasons = "\n".join(reasons_against(other / "evidence", other))
    assert "another candidate's" in reasons
    assert "a valid pack kkini-1" in reasons


@pytest.mark.parametrize(
    ("exit_code", "child", "counted", "reason"),
    [
        (2, "", None, "The tests did not pass: exit code 2"),
        (0, "<failure/>", "failures", "The tests did not pass: exit code 0, failures: 1"),
        (0, "<error/>", None, "test-receipt.json: errors: expected 1, found 0"),
        (0, "<skipped/>", "skipped", "The test receipt holds no test that ran"),
    ],
)
def test_tests_that_did_not_pass_are_a_no_go(bundle, installed, exit_code, child, counted, reason):
    results = f"<testsuite><testcase>{child}</testcase></testsuite>".encode()
    (bundle / formats.RESULTS).write_bytes(results)
    with edited(bundle / formats.TESTS) as receipt:
        del receipt["digest"]
        receipt |= {"exit_code": exit_code, "results": sha256(results)}
        receipt |= {counted: 1} if counted else {}
        receipt["digest"] = digest(receipt)
    reseal(bundle)
    (only,) = reasons_against(bundle, installed)
    assert only.startswith(reason)


def test_a_rehearsal_without_a_wheel_verifies_but_is_a_no_go(bundle, installed):
    for file in [*bundle.glob("test-*"), *bundle.glob("*.whl"), bundle / formats.BUILD]:
        file.unlink()
    with edited(bundle / formats.CANDIDATE) as candidate, edited(bundle / formats.SEAL) as seal:
        candidate["parts"] |= {"wheel": None, "source": None}
        seal["candidate"] = candidate["candidate"] = digest(candidate["parts"])
    reseal(bundle)
    reasons = reasons_against(bundle, installed)
    assert [reason.split()[:2] for reason in reasons] == [["No", "wheel"], ["No", "tests"]]


def test_the_checkers_own_reports_are_worked_out_again(bundle, installed):
    report = provenance(bundle, installed / "coaching/packs")
    assert report["ok"]
    report["total"]["validated"] += 1
    (bundle / "checks").mkdir()
    (bundle / formats.PROVENANCE).write_text(pretty(report))
    (only,) = reasons_against(bundle, installed)
    assert only.startswith(f"{formats.PROVENANCE}: its JSON.total.validated")


@pytest.mark.parametrize("content", [None, "", "[]", "{"])
def test_bad_input_is_a_no_go_with_one_reason(tmp_path, content):
    if content is not None:
        for name in (formats.SEAL, *formats.REQUIRED):
            (tmp_path / name).touch(0o600)
            (tmp_path / name).write_text(content)
    result = CliRunner().invoke(app, ["gate", str(tmp_path)], catch_exceptions=False)
    verdict, reason = result.output.splitlines()
    assert (result.exit_code, verdict) == (1, "NO-GO")
    assert formats.SEAL in reason
