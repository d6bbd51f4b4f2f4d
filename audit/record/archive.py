"""A sealed lifecycle's own copy: it must hold the chain up to the seal, its blobs, and no more."""

import gzip
import zlib
from collections.abc import Iterator

from audit.canonical import Json, canonical, digest, file_sha256, ref_of
from audit.findings import Check, Report
from audit.record.formats import EVENT
from audit.record.state import State
from audit.shapes import ANY, CODE, DIGEST

_LONGEST_LINE = 64 * 2**20


def check_archive(life: State, report: Report, manifest: Json) -> None:
    path = life.stored.archive
    check = report.at(f"{path.parent.name}/{path.name}")
    try:
        check.equal("its SHA-256", manifest["sha256"], file_sha256(path))
        with gzip.open(path) as file:
            _check_lines(life, check, manifest, iter(lambda: file.readline(_LONGEST_LINE), b""))
        report.archives += 1
    except FileNotFoundError:
        check.that(life.stored.erasure_asked(), "the archive", "a file", "none")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        check.fail("the archive", "gzip data", "damaged or cut-off data")
    except OSError as error:
        check.fail("the archive", "a file that can be read", str(error.strerror))


def _check_lines(life: State, check: Check, manifest: Json, lines: Iterator[bytes]) -> None:
    """Stops at the first fault, since all that follows would repeat it."""
    secret, sealed = life.stored.secret or b"", manifest["events"]
    header = check.parse("line 1", next(lines, b""), {"lifecycle": CODE, "secret": DIGEST})
    owner = {"lifecycle": life.stored.id, "secret": secret.hex()}
    if not header or not check.agrees("line 1", "the lifecycle's id and secret", owner, header):
        return
    head = None
    for number in range(2, sealed + 2):
        what = f"line {number}"
        line = check.parse(what, next(lines, b""), {"event": EVENT | {"digest": DIGEST}})
        if not line or not check.equal(f"{what}: prev", head, line["event"]["prev"]):
            return
        head = line["event"].pop("digest")
        if not check.equal(f"{what}: digest", digest(line["event"]), head):
            return
    check.equal("its last event", manifest["head"], head)
    blobs = 0
    for blobs, raw in enumerate(lines, 1):
        what = f"line {sealed + 1 + blobs}"
        line = check.parse(what, raw, {"blob": DIGEST, "body": ANY})
        if not line or not check.equal(what, ref_of(secret, canonical(line["body"])), line["blob"]):
            return
        named = life.scratch.tick_archived(line["blob"], sealed)
        if not check.that(named, what, "a blob that the events name, once", line["blob"]):
            return
    check.equal("its blobs", manifest["blobs"], blobs)
