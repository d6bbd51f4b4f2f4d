"""`gate`: whether the installed candidate may meet real customers. It trusts no earlier verdict."""

from pathlib import Path

from audit.bundle.candidate import INSTALLED
from audit.bundle.files import Bundle, is_bundle, open_bundle
from audit.bundle.formats import BUILD, PROVENANCE, SEAL, TESTS
from audit.findings import CannotCheck, Report
from audit.provenance import PACKS, complaints, provenance
from audit.verify import check_output, verify_bundle


def reasons_against(path: Path, installed: Path = INSTALLED) -> list[str]:
    """One line for each reason to say NO-GO. None means GO. Only reads, and never raises."""
    report, reasons = Report(), []
    with report.stopping():
        if not is_bundle(path):
            raise CannotCheck(path, "the evidence", f"a bundle with {SEAL}", "none")
        bundle = open_bundle(path, report)
        reasons += _build_and_tests(bundle)
        traced = provenance(path, installed / PACKS)
        reasons += complaints(traced)
        verify_bundle(bundle, installed, report)
        if report.ok:
            check_output(path, PROVENANCE, traced, report)
    # Both checkers see a broken seal, and it is one reason.
    return list(dict.fromkeys([*map(str, report.findings), *reasons]))


def _build_and_tests(bundle: Bundle) -> list[str]:
    """That the receipts are true, and this candidate's, is for `verify` to say."""
    reasons = []
    if BUILD not in bundle.documents:
        reasons.append("No wheel was built for this rehearsal. `make gate` builds one.")
    tests = bundle.documents.get(TESTS)
    if tests is None:
        reasons.append("No tests were run for this rehearsal. `make gate` runs them.")
    elif tests["exit_code"] or tests["failures"] or tests["errors"]:
        reasons.append(
            f"The tests did not pass: exit code {tests['exit_code']},"
            f" failures: {tests['failures']}, errors: {tests['errors']}."
        )
    elif tests["tests"] <= tests["skipped"]:
        reasons.append("The test receipt holds no test that ran.")
    return reasons
