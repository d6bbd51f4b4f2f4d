"""The bots that kkini is compared with. Each runs as a process of its own."""

import json
import os
from pathlib import Path


def address() -> tuple[str, str]:
    """The stand-in's URL and token. There is no default, so no peer can reach Telegram."""
    return os.environ["BENCH_URL"], os.environ["BENCH_TOKEN"]


def questions() -> tuple[list[str], list[str]]:
    """The fields, and the text to send after 0, 1, 2… answers."""
    given = json.loads(Path("questions.json").read_text("utf-8"))
    return given["fields"], given["texts"]
