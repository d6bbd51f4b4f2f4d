"""The rehearsal as a whole: from the candidate to a bundle that the checker has accepted."""

import asyncio
import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from audit.verify import write_verification
from compiler.digests import Json
from kkini.rehearsal import bundle, receipts
from kkini.rehearsal.checks import check
from kkini.rehearsal.steps import Rehearsal, Steps


def rehearse(out: Path, dist: Path | None, report: Callable[[str], object]) -> Json:
    """Returns the bundle's seal, or raises `StepFailed`."""
    steps = Steps(report)
    with steps.step("the folder for the bundle", quiet=True):
        bundle.replaceable(out)
    with steps.step("the candidate"):
        candidate, built = receipts.collect(dist)
    rehearsal = Rehearsal(candidate["parts"]["inventory"], steps)
    asyncio.run(rehearsal.perform())
    with steps.step("independent verification"), TemporaryDirectory() as trial:
        files = bundle.files_of(rehearsal, candidate, built)
        bundle.write(Path(trial), files)
        findings = write_verification(Path(trial)).findings
        check(not findings, "".join(f"\n  {finding}" for finding in findings))
        files[bundle.VERIFICATION] = (Path(trial) / bundle.VERIFICATION).read_bytes()
    with steps.step("writing the bundle", quiet=True):
        bundle.write(out, files)
    return dict(json.loads(files[bundle.SEAL]))
