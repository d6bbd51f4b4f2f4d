"""A sealed lifecycle's own copy of its record: gzipped JSON Lines, events and then blobs."""

import gzip
import hashlib
from pathlib import Path

from compiler.digests import Json, canonical_json
from lifecycle.store.database import snapshot
from lifecycle.store.folder import Folder, write_private


def write(folder: Folder, lifecycle_id: str, revision: int) -> Json:
    """Everything up to `revision`. Writing it again gives the same bytes. Returns the manifest."""
    path = folder.archive(lifecycle_id)
    with snapshot(folder) as tx, write_private(path) as file:
        events = [event for event in tx.events.of(lifecycle_id) if event["revision"] <= revision]
        named = {ref for event in events for ref in event["blobs"].values()}
        blobs = [(ref, body) for ref, body in tx.blobs.of(lifecycle_id) if ref in named]
        lines = [
            {"lifecycle": lifecycle_id, "secret": tx.lifecycles.get(lifecycle_id).secret},
            *({"event": event} for event in events),
            *({"blob": ref, "body": body} for ref, body in blobs),
        ]
        with gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
            packed.writelines(canonical_json(line) + b"\n" for line in lines)
    return {
        "file": path.relative_to(folder.path).as_posix(),
        "sha256": sha256_of(path),
        "events": len(events),
        "blobs": len(blobs),
        "head": events[-1]["digest"],
    }


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
