"""The first start, for a coach who is no programmer: the token, and claiming the bot."""

import re
import sys
from getpass import getpass
from pathlib import Path

from pydantic import SecretStr

from bot.settings import TOKEN, CannotRun, Settings
from compiler.catalogue import LANGUAGES, Catalogue
from lifecycle.store.folder import write_private

ENV_FILE = Path(".env")
TRIES = 3

_WORDS = Catalogue("kkini", "first_run")


def _say(settings: Settings, key: str, **values: str) -> None:
    """In both languages, until one has been chosen."""
    chosen = "language" in settings.model_fields_set
    for language in (settings.language,) if chosen else LANGUAGES:
        print(_WORDS.text(language, key, **values), end="\n\n", flush=True)


def _read_line() -> str | None:
    try:
        return getpass("Token: ") if sys.stdin.isatty() else input()
    except EOFError:
        return None


def ask_for_token(settings: Settings) -> Settings:
    _say(settings, "botfather")
    for _ in range(TRIES):
        if (line := _read_line()) is None:
            break
        if found := TOKEN.findall(line):  # a copied message may hold a time, too
            return settings.model_copy(update={"bot_token": SecretStr(max(found, key=len))})
        _say(settings, "not_a_token")
    raise CannotRun("KKINI_BOT_TOKEN: is not set. Put the token from @BotFather into .env.")


def keep_token(settings: Settings) -> None:
    """Only once Telegram has accepted it, so that a wrong one is asked for again."""
    earlier = ENV_FILE.read_text("utf-8-sig") if ENV_FILE.exists() else ""
    line = f"KKINI_BOT_TOKEN={settings.secrets[0]}"
    text, replaced = re.subn(r"(?mi)^ *(export +)?KKINI_BOT_TOKEN *=.*", line, earlier)
    try:
        with write_private(ENV_FILE.resolve()) as file:
            file.write((text if replaced else f"{line}\n{earlier}").encode())
    except OSError as error:
        raise CannotRun(f"KKINI_BOT_TOKEN: cannot be saved in .env ({error.strerror}).") from None
    _say(settings, "kept")


def offer_claim(settings: Settings, link: str) -> None:
    _say(settings, "claim")
    print(f"    {link}\n", flush=True)
