"""Local days and local times, right across daylight-saving changes."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
NIGHT = (time(21), time(9))


def local(at: float, timezone: str) -> datetime:
    return datetime.fromtimestamp(at, ZoneInfo(timezone))


def moment(on: date, clock: time, timezone: str) -> float:
    """A skipped time counts as the hour after it; a repeated one, as its first occurrence."""
    return datetime.combine(on, clock, ZoneInfo(timezone)).timestamp()


def next_moment(after: float, clock: time, timezone: str) -> float:
    today = local(after, timezone).date()
    at = moment(today, clock, timezone)
    return at if at > after else moment(today + timedelta(days=1), clock, timezone)


def after_quiet(at: float, quiet: tuple[time, time] | None, timezone: str) -> float:
    """`at`, or the end of the quiet hours if it falls inside them."""
    if quiet is None:
        return at
    begins, ends = (next_moment(at, clock, timezone) for clock in quiet)
    return ends if ends < begins else at
