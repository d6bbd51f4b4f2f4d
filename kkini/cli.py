"""The `kkini` command."""

import typer

from kkini.commands import (
    backup,
    compile,
    demo,
    doctor,
    explain,
    export,
    foods,
    gate,
    import_,
    provenance,
    rehearse,
    restore,
    run,
    status,
    trend,
    verify,
)

# A traceback with local variables would print the token and customers' words.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def main() -> None:
    """kkini: a self-hosted Telegram bot for nutrition coaches."""


app.command("run")(run.run)
app.command("demo")(demo.demo)
app.command("trend")(trend.trend)
app.command("compile")(compile.compile_answers)
app.command("rehearse")(rehearse.rehearse)
app.command("verify")(verify.verify)
app.command("provenance")(provenance.provenance)
app.command("gate")(gate.gate)
app.command("explain")(explain.explain)
app.command("status")(status.status)
app.command("doctor")(doctor.doctor)
app.command("backup")(backup.backup)
app.command("restore")(restore.restore)
app.command("export")(export.export)
app.command("import")(import_.import_history)
app.add_typer(foods.app, name="foods")
