"""`kkini demo`: the real bot in a browser, with no token."""

from enum import StrEnum
from typing import Annotated

import typer


class DemoLanguage(StrEnum):
    KO = "ko"
    EN = "en"


def demo(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8765,
    language: Annotated[DemoLanguage, typer.Option(help="The coach's language.")] = DemoLanguage.KO,
    practice: Annotated[
        bool, typer.Option("--practice", help="Open after a month with 40 invented customers.")
    ] = False,
) -> None:
    """Try the bot in a browser: a coach's and a customer's phone, side by side."""
    import asyncio

    from bot import logs
    from bot.settings import CannotRun
    from kkini.demo.serving import serve

    logs.configure("WARNING", [])
    try:
        asyncio.run(serve(port, "ko" if language is DemoLanguage.KO else "en", practice=practice))
    except CannotRun as problem:
        typer.echo(str(problem), err=True)
        raise typer.Exit(1) from None
