"""`kkini compile`: the bot's compiler on JSON Lines, with no database, token or network."""

import json
import sys
from typing import Annotated

import typer


def compile_answers(
    file: Annotated[
        typer.FileBinaryRead | None,
        typer.Argument(help="JSON Lines of answers or check-ins; standard input if left out."),
    ] = None,
) -> None:
    """Compile answers or check-ins to canonical values: one JSON line out per line in."""
    from compiler.batch import compile_lines

    failed = False
    for result in compile_lines(file or sys.stdin.buffer):
        failed |= "error" in result
        line = json.dumps(result, ensure_ascii=False) + "\n"
        sys.stdout.buffer.write(line.encode("utf-8", "backslashreplace"))
        sys.stdout.buffer.flush()
    raise typer.Exit(int(failed))
