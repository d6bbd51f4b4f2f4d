"""Which code is running: every file of the installed packages, by digest."""

import hashlib
from importlib.resources import files
from pathlib import Path

from compiler.digests import digest

PACKAGES = ("kkini", "bot", "lifecycle", "coaching", "compiler", "audit", "fakes")


def inventory() -> dict[str, str]:
    """The SHA-256 of each file, by its path in the wheel."""
    listed = {}
    for package in PACKAGES:
        root = Path(str(files(package)))
        for path in sorted(root.rglob("*")):
            name = path.relative_to(root.parent)
            if path.is_file() and not any(
                part.startswith((".", "__pycache__")) for part in name.parts
            ):
                listed[name.as_posix()] = hashlib.sha256(path.read_bytes()).hexdigest()
    return listed


def build_digest() -> str:
    return digest(inventory())
