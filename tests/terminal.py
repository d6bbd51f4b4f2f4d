"""kkini's commands, run in this process beside a sandbox, and a look at what lies on its disk."""

import asyncio
import gzip
import os

import pytest
from typer.testing import CliRunner

from kkini.cli import app


@pytest.fixture
def kkini(tmp_path, monkeypatch):
    """Runs in `tmp_path`, whose `data` is the sandbox's folder, with no token and no Telegram."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("KKINI_")]:
        monkeypatch.delenv(name)

    async def kkini(*arguments, exits=0, input=None, **settings):
        settings = {"telegram_url": "http://127.0.0.1:9"} | settings
        env = {f"KKINI_{name.upper()}": str(value) for name, value in settings.items()}
        options = {"env": env, "input": input, "catch_exceptions": False}
        result = await asyncio.to_thread(CliRunner().invoke, app, [*map(str, arguments)], **options)
        assert result.exit_code == exits, result.output
        return result

    return kkini


def holding(folder, *words):
    """The files that hold any of the words. The service must not be running in this process."""
    found = []
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        if any(str(word).encode() in content for word in words):
            found.append(path.relative_to(folder).as_posix())
    return found


def modes(folder):
    return {(path.is_dir(), path.stat().st_mode & 0o777) for path in (folder, *folder.rglob("*"))}


PRIVATE = {(True, 0o700), (False, 0o600)}
