"""`kkini import`: a customer's past weights and intake, from a file."""

import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from kkini.commands.trend import DateOrder, WeightUnit
from kkini.operating import DataDir, find_customer, installation, require_owner, shown, stop

_OPTION_THAT_SETTLES = {"ambiguous_date": "--date-order", "which_weight_unit": "--weight-unit"}
_IN_THE_CHAT = (
    "Send the file to the bot in Telegram, with the customer's name as its caption;"
    " or stop the bot and run this again."
)


def import_history(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="CUSTOMER FILE", help="A name or an id, and CSV or xlsx (- reads stdin)."
        ),
    ],
    named: Annotated[str | None, typer.Option("--customer", "-c", help="As CUSTOMER.")] = None,
    date_order: Annotated[
        DateOrder | None, typer.Option(case_sensitive=False, help="How to read 03/04/2026.")
    ] = None,
    weight_unit: Annotated[
        WeightUnit | None, typer.Option(case_sensitive=False, help="Of weights that name none.")
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Import a customer's past days, all of the file or none. The bot must be stopped."""
    import asyncio

    from coaching.files.history import read_history
    from coaching.files.problem import FileProblem
    from lifecycle.daily import checkins
    from lifecycle.refusals import Refusal
    from lifecycle.status import lifecycles_in
    from lifecycle.store.database import Store, snapshot
    from lifecycle.store.folder import Locked

    wanted, file = _sort_out(words, named)
    with installation(data_dir) as settings:
        with snapshot(settings.folder) as tx:
            lives = [life for life in lifecycles_in(tx) if not life.erased]
        life = max(find_customer(lives, wanted), key=lambda life: life.live)
        require_owner(settings)

        async def commit() -> None:
            async with Store.open(settings.folder, settings.policy()) as store:
                await store.commit(
                    lambda tx: checkins.import_days(tx, tx.lifecycles.get(life.id), days)
                )

        try:
            days = read_history(
                sys.stdin.buffer.read() if file == "-" else Path(file).expanduser().read_bytes(),
                today=life.day_at(time.time()),
                date_order=date_order.value if date_order else None,
                weight_unit=weight_unit.value if weight_unit else None,
            )
            asyncio.run(commit())
        except FileProblem as problem:
            option = _OPTION_THAT_SETTLES.get(problem.cause)
            way_out = f" Or pass {option}." if option else ""
            stop(f"Nothing was imported. {problem.describe('en')}{way_out}")
        except Locked as problem:
            stop(f"Nothing was imported. {problem} {_IN_THE_CHAT}")
        except Refusal as refusal:
            why = "has ended" if refusal.reason == "ended" else "has no consent yet"
            stop(f"Nothing was imported. The coaching of {shown(life.name)} {why}.")
    typer.echo(f"Imported for {shown(life.name)}: {len(days)} days, {days[0].on} to {days[-1].on}.")


def _sort_out(words: list[str], named: str | None) -> tuple[str, str]:
    """The file may come first or last, and a name with a space needs no quotes."""

    def is_file(word: str) -> bool:
        return word == "-" or Path(word).is_file()

    file, *name = (
        words if is_file(words[0]) and not is_file(words[-1]) else [words[-1], *words[:-1]]
    )
    if bool(name) == bool(named):
        stop("Name one customer and one file: kkini import CUSTOMER FILE")
    return named or " ".join(name), file
