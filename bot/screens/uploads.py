"""A file of past weights and intake, sent to the bot by the coach or by the customer."""

from bot.api.posts import Post
from bot.api.updates import Update
from bot.scene import Scene, view
from bot.turn import Turn, action
from compiler.digests import Json
from lifecycle.acts import require
from lifecycle.refusals import Refusal
from lifecycle.work import Job

LARGEST_FILE_MB = 5
_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xls")
# What a file can leave open, and the ways to settle it.
CHOICES = {
    "ambiguous_date": ("date_order", ("ymd", "dmy", "mdy")),
    "which_weight_unit": ("weight_unit", ("kg", "lb")),
}


def is_table(update: Update) -> bool:
    return update.media is not None and update.media.get("name", "").lower().endswith(_ENDINGS)


def _file(turn: Turn) -> str:
    assert turn.update.media is not None
    if turn.update.media["size"] > LARGEST_FILE_MB * 1024 * 1024:
        raise Refusal("file_too_big", limit=LARGEST_FILE_MB)
    return str(turn.update.media["file"])


def from_customer(turn: Turn) -> None:
    import_file(turn, _file(turn), {})


def from_coach(turn: Turn) -> None:
    """The caption may say whose it is. Unless that is exact and names one customer, they pick."""
    found = turn.tx.lifecycles.of_coach(turn.chat_id, turn.text, limit=2)
    if turn.text and len(found) == 1 and found[0].name == turn.text:
        turn.subject = found[0]
        import_file(turn, _file(turn), {})
        return
    require(turn.tx.lifecycles.of_coach(turn.chat_id, limit=1), "no_customers")
    given = {"file": _file(turn), "options": {}}
    turn.show("customer_list", name="", page=0, does="import_file", given=given)


@action("coach", "customer")
def import_file(turn: Turn, file: str, options: Json) -> None:
    life = turn.life
    require(life.live, "ended")
    require(life.consented, "not_joined")
    args = {"file": file, "options": options, "chat": turn.chat_id}
    turn.tx.jobs.schedule(Job("import", f"{life.id}:{turn.update_id}", turn.tx.now, life.id, args))
    if turn.update.kind == "tap":
        turn.spend_buttons()
        turn.conclude("importing")


@view
def imported(scene: Scene) -> Post:
    days = scene.args["days"]
    span = f"{days[0]} – {days[-1]}"
    return Post(scene.about_them("imported", count=scene.args["count"], span=span))


@view
def import_failed(scene: Scene) -> Post:
    option, values = CHOICES.get(scene.args["cause"], ("", ()))
    buttons = [
        scene.button(
            "import_file",
            scene.say(f"button.{value}"),
            file=scene.args["file"],
            options=scene.args["options"] | {option: value},
        )
        for value in values
    ]
    why = scene.args.get("why") or scene.say("import.not_fetched")
    return Post(scene.say("import_failed", why=why), [buttons])
