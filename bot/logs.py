"""Logs hold ids, codes and places in the code: never a token, and never what someone wrote."""

import logging
import traceback
import warnings
from collections.abc import Sequence

# These print addresses with the token in them, or whole requests and bound values.
_TALKATIVE = ("telegram", "httpx", "httpcore", "aiosqlite", "aiohttp", "transitions")


class _Discreet(logging.Formatter):
    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        if record.name == "asyncio":  # the lines after the first show arguments and results
            record.msg, record.args = record.getMessage().partition("\n")[0].partition("(")[0], ()
        elif record.name.partition(".")[0] != "kkini":  # a library may quote what it was given
            record.msg, record.args = "at %s:%s", (record.filename, record.lineno)
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "<secret>")
        return line

    def formatException(self, info: object) -> str:
        """An exception's message may quote a customer, so only its type and its frames show."""
        assert isinstance(info, tuple)
        return "".join(traceback.format_tb(info[2])) + type(info[1]).__name__


def silence_libraries() -> None:
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)


def configure(level: str, secrets: Sequence[str]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("kkini").setLevel(level)
    logging.raiseExceptions = False  # a record that cannot be written would be printed raw
    warnings.showwarning = _log_warning
    silence_libraries()


def _log_warning(
    message: object, category: type[Warning], filename: str, lineno: int, *_: object, **__: object
) -> None:
    logging.getLogger("kkini").warning("%s at %s:%s", category.__name__, filename, lineno)


def log_crash() -> None:
    """In place of Python's own traceback, which would print the exception's message."""
    logging.getLogger("kkini").exception("kkini has stopped. A restart goes on where it left off")
