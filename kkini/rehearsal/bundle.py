"""The bundle's files, their seal, and the folder that they go into."""

import json
from collections.abc import Iterable
from pathlib import Path

from compiler.digests import Json, canonical_json, digest
from kkini.build import sha256
from kkini.rehearsal import fixture
from kkini.rehearsal.checks import check
from kkini.rehearsal.run import Record
from kkini.rehearsal.steps import Rehearsal
from lifecycle.store.folder import open_private

SEAL = "bundle-seal.json"
VERIFICATION = "independent-verification.json"


def as_json(value: Json) -> bytes:
    return (json.dumps(value, ensure_ascii=False, indent=1) + "\n").encode()


def _as_lines(lines: Iterable[Json]) -> bytes:
    return b"".join(canonical_json(line) + b"\n" for line in lines)


def _chain(run: Record) -> bytes:
    last = run.events[-1]
    end = {"lifecycle": run.lifecycle, "revision": last["revision"], "head": last["digest"]}
    return _as_lines([*run.events, {"seal": end}])


def _blobs(run: Record) -> bytes:
    lines: list[Json] = [{"blob": ref, "body": body} for ref, body in run.blobs.items()]
    return _as_lines({"lifecycle": run.lifecycle, **x} for x in [{"secret": run.secret}, *lines])


def files_of(rehearsal: Rehearsal, candidate: Json, built: dict[str, bytes]) -> dict[str, bytes]:
    """The seal, and then everything under it."""
    runs, manifest = rehearsal.records, fixture.manifest()
    transcripts = _as_lines(line for run in runs for line in run.transcript)
    basis = {"fixture": digest(manifest), "transcripts": sha256(transcripts)}
    documents = {
        "candidate-seal.json": candidate,
        "fixture-manifest.private.json": manifest,
        "adversarial-matrix.json": {**basis, "branches": rehearsal.branches},
        **rehearsal.receipts,
    }
    files = {
        **{name: as_json(document) for name, document in documents.items()},
        "lifecycle-events.jsonl": _chain(runs[0]),
        "branch-events.jsonl": b"".join(map(_chain, runs[1:])),
        "blobs.private.jsonl": b"".join(map(_blobs, runs)),
        "transcripts.private.jsonl": transcripts,
        **{name: archive for run in runs for name, archive in run.archives.items()},
        **built,
    }
    listed = {name: sha256(files[name]) for name in sorted(files)}
    seal = {"format": "kkini.bundle/1", "candidate": candidate["candidate"], "files": listed}
    return {SEAL: as_json(seal | {"seal": digest(seal)}), **files}


def replaceable(folder: Path) -> list[Path]:
    """The files of the bundle that is there, its seal last. Anything else is refused."""
    check(folder.is_dir() or not folder.exists(), f"{folder} is not a folder")
    found = [path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir()]
    try:
        ours = {SEAL, VERIFICATION, *json.loads((folder / SEAL).read_bytes())["files"]}
    except (OSError, ValueError, LookupError, TypeError):
        ours = set()
    for path in sorted(found):
        name = path.relative_to(folder).as_posix()
        belongs = name in ours or (ours and name.startswith("checks/"))
        check(belongs, f"{path} is no part of a bundle. Name a new or empty folder")
    return sorted(found, key=lambda path: path.name == SEAL)


def write(folder: Path, files: dict[str, bytes]) -> None:
    """The seal goes last and comes first, so that what an interruption leaves can be replaced."""
    for path in replaceable(folder):
        path.unlink()
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with open_private(path, "wb") as file:
            file.write(content)
        if ".private." not in name and not name.startswith("archives/"):
            path.chmod(0o644)
