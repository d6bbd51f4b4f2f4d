"""An approved text on its way, and what the coach hears if it may not have arrived."""

from bot.api.posts import Post
from bot.scene import Scene, notices, view
from bot.screens.cards import RULE, title
from bot.turn import Turn, action
from bot.words import lines
from lifecycle.acts import require
from lifecycle.machines import Stage
from lifecycle.replies import delivery as deliveries
from lifecycle.replies import drafts
from lifecycle.state import Cycle

notices("unreachable", "reachable")


@view
def delivery(scene: Scene) -> Post:
    """Exactly the approved text, with nothing around it."""
    cycle = scene.tx.cycles.get(scene.args["cycle"])
    return Post(drafts.text_of(scene.tx, scene.life, cycle), titled=False)


def _about(scene: Scene, cycle: Cycle, key: str) -> str:
    text = drafts.text_of(scene.tx, scene.life, cycle)
    heading, goes_to = title(scene, scene.life, cycle), scene.about_them("reply_goes_to")
    return lines(heading, RULE, text, RULE, scene.say(key), goes_to)


@view
def delivery_unknown(scene: Scene) -> Post | None:
    cycle = scene.tx.cycles.get(scene.args["cycle"])
    if cycle.stage is not Stage.DELIVERY_UNKNOWN:
        return None
    buttons = [
        scene.button("vouch", scene.say(f"button.{label}"), cycle=cycle.id, arrived=arrived)
        for label, arrived in (("arrived", True), ("did_not_arrive", False))
    ]
    text = _about(scene, cycle, "delivery_unknown")
    return Post(text, [buttons] if scene.life.live else [], on_reply=scene.action("write_to"))


@action("coach")
def show_unknown(turn: Turn, cycle: str) -> None:
    require(turn.cycle(cycle).stage is Stage.DELIVERY_UNKNOWN)
    turn.show("delivery_unknown", cycle=cycle)


@action("coach")
def vouch(turn: Turn, cycle: str, arrived: bool) -> None:
    deliveries.vouch(turn.tx, turn.life, turn.cycle(cycle), arrived=arrived)
    if arrived:
        turn.conclude("vouched")
    else:
        turn.redraw("undelivered", cycle=cycle, shown=turn.cycle(cycle).shown)


@view
def undelivered(scene: Scene) -> Post | None:
    cycle = scene.tx.cycles.get(scene.args["cycle"])
    if scene.args.get("shown", cycle.shown) != cycle.shown:
        return None  # an earlier copy of this notice arrived, and its button was used
    again = scene.button("send_again", cycle=cycle.id, shown=cycle.shown)
    return Post(_about(scene, cycle, "undelivered"), [[again]], on_reply=scene.action("write_to"))


@action("coach")
def send_again(turn: Turn, cycle: str, shown: str) -> None:
    turn.conclude("card_moved")
    # It no longer warns that a reply to it goes straight to the customer.
    turn.tx.links.remove(turn.chat_id, turn.update.message_id)
    deliveries.send_again(turn.tx, turn.life, turn.cycle(cycle), shown)
