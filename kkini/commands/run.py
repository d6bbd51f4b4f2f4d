"""`kkini run`: the production service."""

import os
import sqlite3

import typer


def run() -> None:
    """Run the bot. Settings come from the environment or .env (see .env.example)."""
    import asyncio

    from bot import logs
    from bot.settings import CannotRun, load_settings, misspelt_settings
    from kkini import first_run, serving
    from lifecycle.store.folder import StoreError

    os.umask(0o077)
    try:
        settings = load_settings()
        asked = settings.bot_token is None
        if asked:
            settings = first_run.ask_for_token(settings)
        logs.configure(settings.log_level, settings.secrets)
        for line in misspelt_settings():
            typer.echo(line, err=True)
        asyncio.run(serving.serve(settings, keep_token=asked))
    except (CannotRun, StoreError) as problem:
        typer.echo(str(problem), err=True)
        raise typer.Exit(1) from None
    except sqlite3.DatabaseError as problem:
        advice = "Stopped; nothing unsaved was confirmed. Run `kkini doctor`."
        typer.echo(f"KKINI_DATA_DIR: {problem}. {advice}", err=True)
        raise typer.Exit(1) from None
    except Exception:
        logs.log_crash()
        raise typer.Exit(1) from None
