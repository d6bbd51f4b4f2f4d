"""Keeps sends under Telegram's limits: about 30 a second in all, and about one a second a chat."""

OVERALL_BURST = 3
CHAT_BURST = 4
CHAT_INTERVAL = 1.0


class Pacer:
    """Each limit is one time: when its bucket will be full again."""

    def __init__(self, rate: float) -> None:
        self._interval = 1 / rate if rate else 0.0
        self._full_at = 0.0
        self._chats_full_at: dict[int, float] = {}

    @property
    def busy_chats(self) -> int:
        return len(self._chats_full_at)

    def opens_at(self, chat_id: int | None = None) -> float:
        """The earliest time for the next send to this chat, or to any."""
        overall = self._full_at - (OVERALL_BURST - 1) * self._interval
        own = self._chats_full_at.get(chat_id or 0, 0) - (CHAT_BURST - 1) * CHAT_INTERVAL
        return max(overall, own)

    def room(self, now: float, most: int) -> int:
        if not self._interval:
            return most
        return min(most, OVERALL_BURST) if self.opens_at() <= now else 0

    def spend(self, chat_id: int, now: float) -> None:
        if self._interval:
            self._full_at = max(self._full_at, now) + self._interval
            chats = {chat: at for chat, at in self._chats_full_at.items() if at > now}
            self._chats_full_at = chats | {chat_id: chats.get(chat_id, now) + CHAT_INTERVAL}
