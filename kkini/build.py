"""Which code is running: every file of the installed packages, by digest."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from compiler.digests import digest

PACKAGES = ("kkini", "bot", "lifecycle", "coaching", "compiler", "audit", "fakes")
INSTALLED_IN = Path(__file__).parent.parent  # a checkout, or site-packages


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def listing(root: Path, names: Iterable[str]) -> dict[str, str]:
    """The SHA-256 of each of these files, and of each file in these folders, by path."""
    listed = {}
    for name in names:
        for path in [root / name, *sorted((root / name).rglob("*"))]:
            relative = path.relative_to(root)
            hidden = any(part.startswith((".", "__pycache__")) for part in relative.parts)
            if not hidden and path.is_file():
                listed[relative.as_posix()] = sha256(path.read_bytes())
    return listed


def inventory() -> dict[str, str]:
    """Its paths are those in the wheel."""
    return listing(INSTALLED_IN, PACKAGES)


def build_digest() -> str:
    return digest(inventory())
