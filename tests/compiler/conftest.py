import json
from datetime import date
from pathlib import Path

import pytest

from compiler.reconcile import Context


@pytest.fixture(scope="session")
def golden():
    return json.loads((Path(__file__).parent / "cases" / "golden.json").read_text("utf-8"))


@pytest.fixture(scope="session")
def context():
    return Context("ko", date(2026, 8, 18), date(2026, 8, 24))
