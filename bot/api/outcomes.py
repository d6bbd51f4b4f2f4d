"""The one place that sorts a call into receipted, refused, not sent or unknown.

Whatever is not proved to be one of the first three is unknown.
"""

from datetime import timedelta

import aiohttp
import httpx
from telegram import error as errors

from lifecycle.work import Outcome, Result

_NEVER_LEFT = (
    *(httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout),
    *(aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError),
)


def of_answer(answer: object) -> Outcome:
    """Only a message is a receipt; an album answers with a list of them."""
    message = answer[-1] if isinstance(answer, list) and answer else answer
    if isinstance(message, dict) and isinstance(message.get("message_id"), int):
        return Outcome(Result.RECEIPTED, message_id=message["message_id"])
    return Outcome(Result.UNKNOWN, "no_receipt")


def of_error(error: Exception) -> Outcome:
    if isinstance(error.__cause__, _NEVER_LEFT):
        return Outcome(Result.NOT_SENT, "no_connection")
    if isinstance(error, errors.RetryAfter):
        return Outcome(Result.NOT_SENT, "flood", retry_after=seconds_of(error))
    if token_refused(error):  # it keeps until the token is put right
        return Outcome(Result.NOT_SENT, "token")
    if isinstance(error.__cause__, UnicodeEncodeError):  # it never left, and never could
        return Outcome(Result.REFUSED, "bad_request")
    if error.__cause__ is None:  # with a cause, the body was a proxy's page and not Telegram's word
        if isinstance(error, errors.Forbidden):
            return Outcome(Result.REFUSED, "blocked")
        if isinstance(error, errors.BadRequest | errors.ChatMigrated):
            return _of_refusal(error.message.lower())
    timed_out = isinstance(error, errors.TimedOut) or isinstance(error.__cause__, TimeoutError)
    return Outcome(Result.UNKNOWN, "timeout" if timed_out else "network")


def token_refused(error: Exception) -> bool:
    """A proxy's own 401 or 404 page raises the same error, with a parsing failure at its root."""
    cause = error.__cause__
    return isinstance(error, errors.InvalidToken) and (cause is None or cause.__cause__ is None)


def _of_refusal(description: str) -> Outcome:
    if description.startswith("message is not modified"):
        return Outcome(Result.RECEIPTED, "not_modified")
    if description.startswith("chat not found"):
        return Outcome(Result.REFUSED, "blocked")
    return Outcome(Result.REFUSED, "bad_request")


def seconds_of(error: errors.RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else float(wait)
