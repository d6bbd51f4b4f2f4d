"""The two ways in which a decision ends with nothing changed."""

from typing import Any


class Refusal(Exception):
    """The command may not happen. Its savepoint rolls back, and the sender is told why."""

    def __init__(self, reason: str, **details: Any) -> None:
        super().__init__(reason)
        self.reason = reason
        self.details = details


class Wait(Exception):
    """The command depends on a send that is in flight. It stays in the inbox until that ends."""
