"""Each chat's share of the loop, so that a stream of long messages delays only its sender.

Reading a text takes time by its length, and the loop does nothing else meanwhile.
"""

FREE_LENGTH = 200  # of each message, so that ordinary talk never waits
CHARACTERS_A_SECOND = 1000
BURST_SECONDS = 12  # four of the longest messages are read at once


class Shares:
    def __init__(self) -> None:
        self._paid_at: dict[int | None, float] = {}  # when each chat's reading is paid off

    def opens_at(self, chat_id: int | None) -> float:
        return self._paid_at.get(chat_id, 0) - BURST_SECONDS

    def spend(self, chat_id: int, length: int, now: float) -> None:
        if length > FREE_LENGTH:
            owing = {chat: at for chat, at in self._paid_at.items() if at > now}
            seconds = (length - FREE_LENGTH) / CHARACTERS_A_SECOND
            self._paid_at = owing | {chat_id: owing.get(chat_id, now) + seconds}
