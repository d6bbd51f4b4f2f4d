"""`kkini status`: how an installation stands, in counts."""

import json
import time
from typing import Annotated

import typer

from kkini.operating import DataDir, DataDirArgument, installation, moment, span

_LABELS = {
    "replies_waiting": "Replies waiting",
    "customers_held": "Customers on hold",
    "deliveries_unknown": "Deliveries unknown",
    "cleanups_unfinished": "Cleanups unfinished",
    "inbox_pending": "Updates to apply",
    "inbox_set_aside": "Updates set aside",
    "outbox_pending": "Messages to send",
}


def status(
    folder: DataDirArgument = None,
    data_dir: DataDir = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show whether the bot runs, and what waits. Read-only; it names no customer."""
    from lifecycle.machines import INVITING, LIVE, Phase
    from lifecycle.status import status_of
    from lifecycle.store import backups
    from lifecycle.store.database import snapshot

    with installation(folder or data_dir) as settings, snapshot(settings.folder) as tx:
        state, taken = status_of(tx), backups.listed(settings.folder)
        facts = {
            "running": settings.folder.in_use(),
            "bot": (tx.meta.get("bot") or {}).get("username"),
            "coaches": len(tx.coaches.active()),
            "last_contact": tx.meta.get("last_contact"),
            "last_backup": taken[-1][0] if taken else None,
        }
    if as_json:
        typer.echo(json.dumps(facts | {"phases": state.phases} | state.counts))
        return

    def when(at: float | None) -> str:
        return f"{moment(at, settings)} ({span(time.time() - at)} ago)" if at else "never"

    groups = {
        "active": [Phase.ACTIVE],
        "onboarding": [phase for phase in LIVE if phase not in (*INVITING, Phase.ACTIVE)],
        "invited": INVITING,
        "ended": [phase for phase in Phase if phase not in LIVE],
    }
    customers = (
        f"{sum(state.phases.get(phase, 0) for phase in phases)} {name}"
        for name, phases in groups.items()
    )
    rows = {
        "Bot": f"@{facts['bot']}" if facts["bot"] else "not connected yet",
        "Service": "running" if facts["running"] else "not running",
        "Data folder": settings.folder.path.resolve(),
        "Telegram last reached": when(facts["last_contact"]),
        "Last backup": when(facts["last_backup"]),
        "Coaches": facts["coaches"],
        "Customers": ", ".join(customers),
        **{_LABELS[name]: count for name, count in state.counts.items()},
    }
    for label, value in rows.items():
        typer.echo(f"{label:<23}{value}")
