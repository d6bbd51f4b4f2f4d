"""The settings that decisions depend on. No secret and no deployment value belongs here."""

from dataclasses import dataclass
from datetime import time

from compiler.catalogue import Language


@dataclass(frozen=True)
class Policy:
    build: str = "unknown"  # digest of the running code
    language: Language = "ko"
    timezone: str = "Asia/Seoul"
    ask_customers: bool = True
    has_model: bool = False
    model_daily_cap: int = 200
    undo_seconds: int = 0
    quiet_hours: tuple[time, time] | None = None
    digest_time: time = time(9)
    invite_days: int = 7
    archive_days: int = 365
    backup_days: int = 14
