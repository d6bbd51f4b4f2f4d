"""All the checks, in the order in which their problems are best put right."""

import asyncio
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bot import logs
from bot.settings import CannotRun, Settings, misspelt_settings
from compiler.digests import Json
from kkini.doctor import data, network
from kkini.doctor.finding import Finding, ok, problem
from kkini.first_run import ENV_FILE
from kkini.operating import settings_for
from lifecycle.store.database import snapshot
from lifecycle.store.folder import StoreError


def examine(data_dir: Path | None) -> Iterator[Finding]:
    try:
        settings = settings_for(data_dir)
    except CannotRun as wrong:
        yield problem(str(wrong), "Correct it in .env or the environment; see .env.example.")
        return
    logs.silence_libraries()
    yield ok("The settings can be read.")
    for line in misspelt_settings():
        yield problem(line, "Correct or remove it; .env.example lists every setting.")
    if settings.secrets and ENV_FILE.is_file() and ENV_FILE.stat().st_mode & 0o077:
        yield problem("Other users can read .env.", "chmod 600 .env")
    running = False
    try:
        running = settings.folder.in_use()
        yield from data.examine(settings, running)
    except OSError as error:
        text = f"{error.filename} cannot be read: {error.strerror}."
        yield problem(text, "Run this as the user that runs the bot, and check KKINI_DATA_DIR.")
    yield from asyncio.run(network.examine(settings, _bound_bot(settings), running))


def _bound_bot(settings: Settings) -> Json | None:
    with suppress(StoreError, OSError, sqlite3.DatabaseError), snapshot(settings.folder) as tx:
        return tx.meta.get("bot") if tx.events.cursor() else None
    return None
