"""`verify`: recomputes everything that a data folder or a bundle claims."""

from pathlib import Path

from audit.bundle.candidate import INSTALLED, check_installed
from audit.bundle.check import check_bundle
from audit.bundle.files import Bundle, is_bundle, open_bundle
from audit.bundle.formats import SEAL, VERIFICATION
from audit.canonical import Json, pretty
from audit.findings import CannotCheck, Report
from audit.folder import DATABASE, check_folder
from audit.shapes import ANY


def verify(path: Path, installed: Path = INSTALLED) -> Report:
    """Only reads, and never raises on bad input: what cannot be checked is a finding.

    A bundle must be evidence of the packages that lie in `installed`.
    """
    report = Report()
    with report.stopping():
        if holds_bundle(path):
            verify_bundle(open_bundle(path, report), installed, report)
        else:
            check_folder(path, report)
    return report


def verify_bundle(bundle: Bundle, installed: Path, report: Report) -> None:
    check_bundle(bundle, report)
    if report.ok:
        check_output(bundle.path, VERIFICATION, _verification(bundle, report), report)
    check_installed(bundle, installed, report)


def write_verification(path: Path, installed: Path = INSTALLED) -> Report:
    """Verifies a bundle afresh and, if it is sound, says so in a file beside the evidence."""
    report = Report()
    with report.stopping():
        (path / VERIFICATION).unlink(missing_ok=True)
        bundle = open_bundle(path, report)
        verify_bundle(bundle, installed, report)
        if report.ok:
            (path / VERIFICATION).write_text(pretty(_verification(bundle, report)), "utf-8")
            (path / VERIFICATION).chmod(0o644)
    return report


def holds_bundle(path: Path) -> bool:
    """Otherwise it holds a database. Stops at a folder with neither."""
    if not path.is_dir():
        raise CannotCheck(path, "the path", "a folder", "a file" if path.exists() else "nothing")
    if (path / DATABASE).is_file() and not (path / SEAL).exists():
        return False
    if not is_bundle(path):
        raise CannotCheck(path, "the folder", f"{DATABASE} or {SEAL}", "neither")
    return True


def check_output(path: Path, name: str, recomputed: Json, report: Report) -> None:
    """A checker's earlier output is no evidence and may be absent, but it must not mislead."""
    if (path / name).is_file():
        check = report.at(name)
        stated = check.parse("its JSON", (path / name).read_bytes(), {"*": ANY}, stop=True)
        check.equal("its JSON", recomputed, stated)


def _verification(bundle: Bundle, report: Report) -> Json:
    seal = bundle.documents[SEAL]
    counts = ("lifecycles", "events", "blobs", "runs", "deliveries", "archives")
    return {
        "format": "kkini.verification/1",
        "seal": seal["seal"],
        "candidate": seal["candidate"],
        "findings": report.total_findings,
        "checked": {name: getattr(report, name) for name in counts},
    }
