"""The `kkini` command."""

import typer

from kkini.commands import compile, demo, foods, run, trend, verify

# A traceback with local variables would print the token and customers' words.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def main() -> None:
    """kkini: a self-hosted Telegram bot for nutrition coaches."""


app.command("run")(run.run)
app.command("demo")(demo.demo)
app.command("trend")(trend.trend)
app.command("compile")(compile.compile_answers)
app.command("verify")(verify.verify)
app.add_typer(foods.app, name="foods")
