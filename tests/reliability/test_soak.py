"""The smallest soak, so that `make soak` keeps working."""

import subprocess
import sys
import tempfile

import pytest

from bench.reliability import soak
from bench.reliability.checks import Verdict


async def test_the_real_process_survives_a_kill(tmp_path, monkeypatch):
    monkeypatch.setattr(soak, "LONGEST_LIFE", 0.5)
    verdict = await soak.Soak(tmp_path, customers=1, seed=0).run(kills=1)
    assert verdict.findings == []
    assert verdict.counts["kills"] == 1
    assert verdict.counts["approved texts delivered"]
    assert "taps [승인하고 보내기]" in (tmp_path / "calls").read_text(encoding="utf-8")


@pytest.mark.parametrize("findings", [[], [("lost", "an update")]])
def test_only_a_run_with_a_finding_is_kept(tmp_path, monkeypatch, findings):
    async def run(self, kills):
        return Verdict(findings)

    monkeypatch.setattr(soak.Soak, "run", run)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(sys, "argv", ["soak"])
    assert soak.main() == len(list(tmp_path.iterdir())) == len(findings)


def complaint(program):
    command = [sys.executable, "-c", program, "--multiprocessing-fork"]
    return subprocess.run(command, input="", capture_output=True, text=True).stderr


def test_every_traceback_is_an_error_but_that_of_a_worker_orphaned_at_its_start():
    orphan = complaint("from multiprocessing.spawn import spawn_main; spawn_main(0)")
    other = complaint("import pickle; pickle.loads(b'')")
    logged = "12:00 ERROR kkini.jobs: Job 1 failed"
    assert orphan.endswith("Ran out of input\n") and other.endswith("Ran out of input\n")
    assert soak.errors_in(f"{orphan}{other}{logged}\n") == [other.strip(), logged]
