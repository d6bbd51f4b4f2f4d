"""A bundle's files, and the seal that binds them."""

import stat
from dataclasses import dataclass
from pathlib import Path

from audit.bundle import formats
from audit.canonical import Json, digest, sha256
from audit.findings import CannotCheck, Report, show_key

_LARGEST = 64 * 2**20  # bytes in one file; a bundle is read into memory


@dataclass(frozen=True)
class Bundle:
    path: Path
    files: dict[str, bytes]  # those under the seal
    documents: dict[str, Json]  # the JSON files, each well-formed


def is_bundle(path: Path) -> bool:
    """Any of its files tells, so that a bundle without its seal is reported as that."""
    return any((path / name).exists() for name in (formats.SEAL, *formats.REQUIRED))


def open_bundle(path: Path, report: Report) -> Bundle:
    """Stops unless every file is there and well-formed. A broken seal is only a finding."""
    files = {name: _read(path, name, report) for name in _names(path)}
    for name in (formats.SEAL, *formats.REQUIRED):
        if name not in files:
            raise CannotCheck(name, "the file", "it in the bundle", "none")
    documents = {
        name: report.at(name).parse("its JSON", files[name], shape, stop=True)
        for name, shape in formats.DOCUMENTS.items()
        if name in files
    }
    del files[formats.SEAL]
    _check_seal(documents[formats.SEAL], files, report)
    return Bundle(path, files, documents)


def _names(path: Path) -> list[str]:
    entries = (entry for entry in path.rglob("*") if entry.is_symlink() or not entry.is_dir())
    names = sorted(entry.relative_to(path).as_posix() for entry in entries)
    return [n for n in names if n != formats.VERIFICATION and not n.startswith("checks/")]


def _read(path: Path, name: str, report: Report) -> bytes:
    status, where = (path / name).lstat(), show_key(name)
    if not stat.S_ISREG(status.st_mode):
        raise CannotCheck(where, "the file", "a plain file", "a link or a device")
    if status.st_size > _LARGEST:
        raise CannotCheck(where, "its bytes", f"at most {_LARGEST}", str(status.st_size))
    if (".private." in name or name.startswith("archives/")) and status.st_mode & 0o077:
        report.at(where).fail("its mode", "0600", f"{stat.S_IMODE(status.st_mode):04o}")
    return (path / name).read_bytes()


def _check_seal(seal: Json, files: dict[str, bytes], report: Report) -> None:
    sealed = {key: value for key, value in seal.items() if key != "seal"}
    report.at(formats.SEAL).equal("seal", digest(sealed), seal["seal"])
    for name in sorted(files.keys() | seal["files"].keys()):
        check = report.at(show_key(name))
        if name not in files:
            check.fail("the file", "it in the bundle", "none")
        elif check.that(name in seal["files"], "the file", "it in the seal", "a stray one"):
            check.equal("its SHA-256", seal["files"][name], sha256(files[name]))
