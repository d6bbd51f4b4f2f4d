"""A data folder and a bundle, each made once by the real bot, and copies to spoil."""

import asyncio
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from kkini import build
from tests.audit import practice

ROOT = Path(__file__).parents[2]
_REHEARSE = """
from pathlib import Path
from kkini.cli import app
from kkini.rehearsal import receipts
receipts.record_build(Path.cwd(), Path.cwd() / "dist")
receipts.record_tests(Path.cwd(), Path.cwd() / "dist")
app(["rehearse", "--dist", "dist", "--out", "evidence"])
"""


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    """The folder, and its lifecycles' ids: one active, one sealed and one erased."""
    folder = tmp_path_factory.mktemp("practice") / "data"
    return folder, asyncio.run(practice.live_through(folder))


@pytest.fixture
def folder(pristine, tmp_path):
    return shutil.copytree(pristine[0], tmp_path / "copy")


@pytest.fixture
def ids(pristine):
    return pristine[1]


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A copy of the packages, with one test, a wheel, and the evidence of its rehearsal."""
    root = tmp_path_factory.mktemp("installed")
    for package in build.PACKAGES:
        shutil.copytree(ROOT / package, root / package)
    for name in ("tests", "dist"):
        (root / name).mkdir()
    (root / "tests/test_one.py").write_text("def test_one():\n    assert 1 + 1 == 2\n")
    pytest_alone = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 '{sys.executable}' -m pytest"
    (root / "Makefile").write_text(f"test:\n\t{pytest_alone} tests $(ARGS)\n")
    with ZipFile(root / "dist/kkini-0-py3-none-any.whl", "w") as wheel:
        for package in build.PACKAGES:
            for file in (root / package).rglob("*"):
                name = file.relative_to(root).as_posix()
                if file.is_file() and "/." not in name and "__pycache__" not in name:
                    wheel.write(file, name)
    done = subprocess.run(
        [sys.executable, "-c", _REHEARSE], cwd=root, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return root


@pytest.fixture
def bundle(installed, tmp_path):
    return shutil.copytree(installed / "evidence", tmp_path / "evidence")
