"""Ending a coaching, taking one's data along, and having it erased."""

from functools import partial

from bot.api.posts import Post, Upload
from bot.scene import Scene, notices, view
from bot.turn import Turn, action, command
from lifecycle.acts import require
from lifecycle.ending import cleanup
from lifecycle.ending import export as exports
from lifecycle.state import Lifecycle
from lifecycle.store.tx import Tx

notices("cleanup_failed")


def _periods(scene: Scene) -> dict[str, int]:
    policy = scene.tx.policy
    return {"archive_days": policy.archive_days, "backup_days": policy.backup_days}


@action("coach")
def ask_to_end(turn: Turn) -> None:
    turn.show("end_question")


@view
def end_question(scene: Scene) -> Post:
    ids = [each.id for each in _erasable(scene.tx, scene.life)]
    if not scene.life.live:
        erase = scene.button("end", scene.say("button.erase"), erase=True, ids=ids)
        return Post(scene.about_them("erase_ended"), [[erase, scene.button("cancel")]])
    buttons = [
        [scene.button("end", erase=False)],
        [scene.button("end", scene.say("button.end_and_erase"), erase=True, ids=ids)],
        [scene.button("cancel")],
    ]
    return Post(scene.about_them("end_question", **_periods(scene)), buttons)


def _erasable(tx: Tx, life: Lifecycle) -> list[Lifecycle]:
    """This coaching, and each ended one between the same two people."""
    lives = tx.lifecycles.all_in_chat(life.chat_id) if life.chat_id else [life]
    theirs = (each for each in lives if each.coach_id == life.coach_id)
    return [each for each in theirs if each.id == life.id or not each.live]


@action("coach")
def end(turn: Turn, erase: bool, ids: list[str] | None = None) -> None:
    """`ids` is what the question was about, so that an old button spares a later coaching."""
    tx, life = turn.tx, turn.life
    require(life.live or erase, "ended")
    if not erase:
        cleanup.request(tx, life, "coach")
    else:
        for each in _erasable(tx, life):
            if ids is None or each.id in ids:
                cleanup.request_erasure(tx, each, "coach")
    turn.subject = None  # cleanup waits for, or drops, whatever is about this lifecycle
    turn.spend_buttons()
    turn.conclude("ending")


@view
def sealed(scene: Scene) -> Post:
    return Post(scene.about_them("sealed", **_periods(scene)))


@view
def farewell(scene: Scene) -> Post:
    return Post(scene.about_them("farewell", **_periods(scene)), titled=False)


@command("export", "customer")
def export_command(turn: Turn, _: str) -> None:
    export(turn)


@action("coach")
def export(turn: Turn) -> None:
    """A customer gets every coaching that they have had here; a coach, only their own."""
    own = turn.role == "customer"
    lives = turn.tx.lifecycles.all_in_chat(turn.chat_id) if own else [turn.life]
    for format in ("csv", "json"):
        turn.show("export_file", once=own, key=format, ids=[life.id for life in lives])


@view
def export_file(scene: Scene) -> Post:
    format, folder = scene.args["key"], scene.setup.settings.folder
    make = partial(
        exports.as_csv if format == "csv" else exports.as_json, folder, scene.args["ids"]
    )
    name = f"kkini-{scene.life.day_at(scene.tx.now)}.{format}"
    return Post(scene.about_them(f"export.{format}"), upload=Upload("document", name, make))


@command("delete", "customer")
def delete(turn: Turn, _: str) -> None:
    withdraw(turn)


@action("customer")
def withdraw(turn: Turn) -> None:
    turn.show("erase_question", once=True)


@view
def erase_question(scene: Scene) -> Post:
    buttons = [[scene.button("erase"), scene.button("cancel")]]
    return Post(scene.say("erase_question", **_periods(scene)), buttons)


@action("customer")
def erase(turn: Turn) -> None:
    for life in turn.tx.lifecycles.all_in_chat(turn.chat_id):
        cleanup.request_erasure(turn.tx, life, "customer")
    turn.spend_buttons()
    turn.toast = turn.say("erasing")


@view
def erased(scene: Scene) -> Post:
    return Post(scene.say("erased", **_periods(scene)))


@view
def customer_erased(scene: Scene) -> Post:
    return Post(scene.say("customer_erased", name=scene.args["name"], **_periods(scene)))
