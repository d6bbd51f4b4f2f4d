"""The candidate: what is installed, and the source, wheel, policy and harness that go with it."""

import json
from dataclasses import asdict
from io import BytesIO
from zipfile import ZipFile

from bot.settings import Settings
from compiler.digests import Json, digest
from kkini import build
from kkini.rehearsal.checks import check
from kkini.rehearsal.fixture import MODEL

HARNESS = ("fakes/", "kkini/rehearsal/", "kkini/sandbox.", "kkini/golden.")


def seal(source: dict[str, str] | None = None, wheel: bytes | None = None) -> Json:
    """`candidate-seal.json`. A source or wheel that is not what is installed is refused."""
    inventory, policy = build.inventory(), _policy()
    if source is not None:
        packaged = {p: sha for p, sha in source.items() if p.split("/")[0] in build.PACKAGES}
        _must_match("source", packaged, inventory)
    if wheel is not None:
        _must_match("wheel", _members(wheel), inventory)
    parts = {
        "source": None if source is None else digest(source),
        "wheel": None if wheel is None else build.sha256(wheel),
        "inventory": digest(inventory),
        "policy": digest(policy),
        "harness": digest({p: sha for p, sha in inventory.items() if p.startswith(HARNESS)}),
    }
    return {"candidate": digest(parts), "parts": parts, "inventory": inventory, "policy": policy}


def _policy() -> Json:
    values = asdict(Settings.only(**MODEL).policy())
    del values["build"]
    return dict(json.loads(json.dumps(values, default=str)))


def _members(wheel: bytes) -> dict[str, str]:
    with ZipFile(BytesIO(wheel)) as packed:
        names = [name for name in packed.namelist() if ".dist-info/" not in name]
        return {name: build.sha256(packed.read(name)) for name in names}


def _must_match(what: str, listed: dict[str, str], inventory: dict[str, str]) -> None:
    differing = sorted({path for path, _ in listed.items() ^ inventory.items()})
    check(not differing, f"the {what} is not what is installed: {', '.join(differing[:3])}")
