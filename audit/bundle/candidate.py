"""That a bundle is evidence of the installed code, with its build and test receipts."""

import io
import zipfile
import zlib
from pathlib import Path
from xml.etree import ElementTree

from audit.bundle.files import Bundle
from audit.bundle.formats import BUILD, CANDIDATE, RESULTS, SEAL, TESTS
from audit.canonical import Json, digest, file_sha256, sha256
from audit.findings import Check, Report, show_key

INSTALLED = Path(__file__).resolve().parents[2]
_PACKAGES = ("kkini", "bot", "lifecycle", "coaching", "compiler", "audit", "fakes")
_HARNESS = ("fakes/", "kkini/rehearsal/", "kkini/sandbox.", "kkini/golden.")
_NAMED = 3  # files that differ; the rest are counted


def inventory_of(root: Path) -> dict[str, str]:
    files = (file for package in _PACKAGES for file in (root / package).rglob("*"))
    return {
        name.as_posix(): file_sha256(root / name)
        for name in (file.relative_to(root) for file in files if file.is_file())
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def check_installed(bundle: Bundle, installed: Path, report: Report) -> None:
    sealed = bundle.documents[CANDIDATE]["inventory"]
    what = "the installed files (if they differ, the evidence is another candidate's)"
    _same_files(report.at(CANDIDATE), what, sealed, inventory_of(installed))


def check_candidate(bundle: Bundle, report: Report) -> set[str]:
    """Returns the names of the optional files that are accounted for."""
    seal, build = bundle.documents[CANDIDATE], bundle.documents.get(BUILD)
    inventory = seal["inventory"]
    parts = {
        "inventory": digest(inventory),
        "harness": digest({k: v for k, v in inventory.items() if k.startswith(_HARNESS)}),
        "policy": digest(seal["policy"]),
        "wheel": build and build["wheel"]["sha256"],
        "source": build and digest(build["source"]),
    }
    report.at(CANDIDATE).equal("parts", parts, seal["parts"])
    report.at(CANDIDATE).equal("candidate", digest(seal["parts"]), seal["candidate"])
    for name in sorted(bundle.documents.keys() & {SEAL, BUILD, TESTS}):
        report.at(name).equal("candidate", seal["candidate"], bundle.documents[name]["candidate"])
    if not build:
        return set()
    _check_build(bundle, build, inventory, report)
    if TESTS not in bundle.documents:
        return {BUILD, build["wheel"]["file"]}
    _check_tests(bundle.documents[TESTS], bundle.files.get(RESULTS, b""), report)
    return {BUILD, build["wheel"]["file"], TESTS, RESULTS}


def _check_build(bundle: Bundle, build: Json, inventory: dict[str, str], report: Report) -> None:
    source = {k: v for k, v in build["source"].items() if k.partition("/")[0] in _PACKAGES}
    _same_files(report.at(BUILD), "source", inventory, source)
    wheel, check = bundle.files.get(build["wheel"]["file"]), report.at(build["wheel"]["file"])
    if wheel is None or not check.equal("its SHA-256", build["wheel"]["sha256"], sha256(wheel)):
        return
    try:
        with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
            members = {
                member.filename: sha256(archive.read(member))
                for member in archive.infolist()
                if not member.is_dir()
                and not member.filename.partition("/")[0].endswith(".dist-info")
            }
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        check.fail("the wheel", "a zip file", "damaged data")
    else:
        _same_files(check, "its members", inventory, members)


def _check_tests(receipt: Json, results: bytes, report: Report) -> None:
    """That the receipt is true to the results. Whether they are good is the gate's question."""
    try:
        cases = list(ElementTree.fromstring(results).iter("testcase"))
    except (ElementTree.ParseError, LookupError, ValueError):
        report.at(RESULTS).fail("the results", "XML", "something else")
        return
    children = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    expected = {
        "results": sha256(results),
        "tests": len(cases),
        "digest": digest({key: value for key, value in receipt.items() if key != "digest"}),
    } | {key: sum(case.find(tag) is not None for case in cases) for key, tag in children.items()}
    for key, value in expected.items():
        report.at(TESTS).equal(key, value, receipt[key])


def _same_files(check: Check, what: str, sealed: dict[str, str], found: dict[str, str]) -> None:
    names = sorted({name for name, _ in sealed.items() ^ found.items()})
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    changed = ", ".join(map(show_key, names[:_NAMED])) + more
    check.that(not names, what, "those of the inventory", f"a difference in {changed}")
