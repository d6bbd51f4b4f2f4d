"""Receipts for the build and the tests, bound to the candidate. The Makefile asks for them.

python -m kkini.rehearsal.receipts build|tests CHECKOUT DIST
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from shlex import quote
from xml.etree import ElementTree

from compiler.digests import Json, digest
from kkini import build
from kkini.rehearsal import candidate
from kkini.rehearsal.bundle import as_json
from kkini.rehearsal.checks import Broken, check, one, same

BUILD, TESTS, RESULTS = "build-receipt.json", "test-receipt.json", "test-results.private.xml"
SOURCE = (*build.PACKAGES, "tests", "pyproject.toml", "requirements.txt", "Makefile")


def record_build(checkout: Path, dist: Path) -> None:
    path = one(f"wheels in {dist}", dist.glob("*.whl"))
    source = build.listing(checkout, SOURCE)
    seal = candidate.seal(source, path.read_bytes())
    wheel = {"file": path.name, "sha256": seal["parts"]["wheel"]}
    receipt = {"candidate": seal["candidate"], "wheel": wheel, "source": source}
    (dist / BUILD).write_bytes(as_json(receipt))


def record_tests(checkout: Path, dist: Path) -> None:
    built, results = json.loads((dist / BUILD).read_bytes()), dist / RESULTS
    for earlier in (dist / TESTS, results):
        earlier.unlink(missing_ok=True)
    changed = "the checkout has changed since the wheel was built"
    check(build.listing(checkout, SOURCE) == built["source"], changed)
    command = ["make", "test", f"ARGS=--junitxml={quote(os.path.relpath(results, checkout))}"]
    # These could narrow the tests, or have make pass over a failure.
    env = {k: v for k, v in os.environ.items() if k not in ("PYTEST_ADDOPTS", "MAKEFLAGS")}
    exit_code = subprocess.run(command, cwd=checkout, env=env).returncode
    check(build.listing(checkout, SOURCE) == built["source"], changed)
    check(results.is_file(), "`make test` ended before the tests ran")
    receipt = {"candidate": built["candidate"], "command": command, "exit_code": exit_code}
    receipt |= _counts(results.read_bytes())
    (dist / TESTS).write_bytes(as_json(receipt | {"digest": digest(receipt)}))
    check(exit_code == 0, "the tests failed")


def _counts(results: bytes) -> Json:
    cases = list(ElementTree.fromstring(results).iter("testcase"))
    tags = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    counts = {name: sum(case.find(tag) is not None for case in cases) for name, tag in tags.items()}
    return {"results": build.sha256(results), "tests": len(cases), **counts}


def collect(dist: Path | None) -> tuple[Json, dict[str, bytes]]:
    """The candidate's seal, and the files in `dist` that belong in its bundle."""
    if dist is None:
        return candidate.seal(), {}
    check((dist / BUILD).is_file(), f"{dist} has no {BUILD}; `make wheel` writes one")
    built = json.loads((dist / BUILD).read_bytes())
    wheel = Path(built["wheel"]["file"]).name
    names = [BUILD, wheel, *([TESTS, RESULTS] if (dist / TESTS).exists() else [])]
    files = {name: (dist / name).read_bytes() for name in names}
    seal = candidate.seal(built["source"], files[wheel])
    for name in files.keys() & {BUILD, TESTS}:
        same(f"the candidate in {name}", json.loads(files[name])["candidate"], seal["candidate"])
    return seal, files


if __name__ == "__main__":
    what, checkout, dist = sys.argv[1:]
    try:
        {"build": record_build, "tests": record_tests}[what](Path(checkout), Path(dist))
    except Broken as problem:
        sys.exit(f"No good receipt for the {what}: {problem}.")
