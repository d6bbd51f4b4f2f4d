"""`verify`: recomputes everything that a data folder or a bundle claims."""

from pathlib import Path

from audit.findings import CannotCheck, Report
from audit.folder import DATABASE, check_folder


def verify(path: Path) -> Report:
    """Never raises on bad input: what cannot be checked is a finding."""
    report = Report()
    with report.stopping_at_bad_input(path):
        if not (path / DATABASE).is_file():
            raise CannotCheck(path, "the folder", DATABASE, "none")
        check_folder(path, report)
    return report
