"""Targets by the coach's hand, and the weekly change that the logs call for."""

from bot.api.posts import Post
from bot.scene import Scene, view
from bot.screens.facts import trend_line
from bot.turn import Turn, action
from bot.words import dotted, lines, paragraphs
from coaching.pack import describe_trace
from coaching.targets import FLOORS, describe_targets
from compiler import wording
from compiler.checkin import read_checkin
from lifecycle.acts import require
from lifecycle.daily import care
from lifecycle.refusals import Refusal
from lifecycle.state import Ref
from lifecycle.targets import floor_of, history, targets_of


@action("coach")
def show_targets(turn: Turn) -> None:
    require(turn.life.live and turn.life.targets, "no_profile")
    turn.show("targets_card")


@view
def targets_card(scene: Scene) -> Post:
    life = scene.life
    by_hand = dotted(wording.label(name, scene.language, checkin=True) for name in life.overrides)
    text = paragraphs(
        scene.about_them("targets_card"),
        describe_targets(targets_of(scene.tx, life), scene.language),
        by_hand and scene.say("targets.by_hand", names=by_hand),
        scene.say("targets.how"),
    )
    reset = scene.button(
        "set_targets", scene.say("button.reset_targets"), overrides={}, shown=life.targets
    )
    buttons = [[scene.button("show_workings", shown=life.targets)], [reset] if by_hand else []]
    return Post(text, buttons, on_reply=scene.action("type_targets"))


@action("coach")
def type_targets(turn: Turn) -> None:
    """Read as a check-in is, so `1800kcal 단130` works here too."""
    life, text = turn.life, turn.text
    if text.replace(",", "").isdecimal():
        text += "kcal"
    read = read_checkin(
        text, language=turn.language, today=life.day_at(turn.tx.now), recent_weights=()
    )
    values = read.values | read.doubted
    typed = {name: values[name] for name in FLOORS if name in values}
    require(typed and all(issue.field in typed for issue in read.issues), "targets_usage")
    overrides = life.overrides | typed
    try:
        low = care.under_floor(turn.tx, life, overrides)
    except Refusal:  # the earlier figures leave no room for these, so these replace them
        overrides = typed
        low = care.under_floor(turn.tx, life, overrides)
    if low:
        turn.show("floor_warning", overrides=overrides, low=low)
    else:
        care.set_targets(turn.tx, life, overrides, confirmed=False)
        turn.show("targets_card")


@view
def floor_warning(scene: Scene) -> Post:
    life, overrides = scene.life, scene.args["overrides"]
    low = dotted(wording.label(name, scene.language, checkin=True) for name in scene.args["low"])
    floor = floor_of(life, targets_of(scene.tx, life))
    text = lines(
        scene.about_them("floor_warning", names=low, floor=floor),
        wording.describe_checkin(overrides, scene.language),
    )
    confirm = scene.button("set_targets", overrides=overrides, shown=life.targets)
    return Post(text, [[confirm, scene.button("cancel")]])


@action("coach")
def set_targets(turn: Turn, overrides: dict[str, int], shown: Ref) -> None:
    require(turn.life.targets == shown)
    if overrides:  # the warning's Cancel comes too late; a reset's card keeps its workings
        turn.spend_buttons()
    turn.redraw("targets_card")
    care.set_targets(turn.tx, turn.life, overrides, confirmed=True)


@action("coach")
def show_workings(turn: Turn, shown: Ref) -> None:
    turn.show("workings", shown=shown)


@view
def workings(scene: Scene) -> Post:
    traces = scene.tx.blobs.get(scene.life, scene.args["shown"])["traces"]
    steps = dict.fromkeys(
        step for trace in traces for step in describe_trace(trace, scene.language)
    )
    return Post(lines(scene.about_them("workings"), *(f"· {step}" for step in steps)))


@view
def adjustment(scene: Scene) -> Post | None:
    life, shown = scene.life, scene.args["adjustment"]
    if life.adjustment != shown:
        return None
    change, now = scene.tx.blobs.get(life, shown), targets_of(scene.tx, life).calories_kcal
    buttons = [
        [
            scene.button("take_adjustment", shown=shown),
            scene.button("keep_targets", scene.say("button.keep"), shown=shown),
        ],
        [scene.button("show_workings", shown=shown)],
    ]
    trend = trend_line(scene, history(scene.tx, life), targets_of(scene.tx, life))
    return Post(lines(scene.about_them("adjustment", now=now, **change), trend), buttons)


@action("coach")
def take_adjustment(turn: Turn, shown: Ref) -> None:
    care.take_adjustment(turn.tx, turn.life, shown)
    turn.conclude("adjustment.taken", kcal=targets_of(turn.tx, turn.life).calories_kcal)
    _show_adjustment(turn)


@action("coach")
def keep_targets(turn: Turn, shown: Ref) -> None:
    care.keep_targets(turn.life, shown)
    turn.conclude("adjustment.kept")
    _show_adjustment(turn)


@action("coach")
def next_adjustment(turn: Turn) -> None:
    require(any(turn.tx.lifecycles.adjusting(turn.chat_id)))
    _show_adjustment(turn)


def _show_adjustment(turn: Turn) -> None:
    """One at a time, and after the last of them, the replies."""
    if first := next(turn.tx.lifecycles.adjusting(turn.chat_id), None):
        turn.subject = first
        turn.show("adjustment", adjustment=turn.life.adjustment)
    else:
        turn.subject = None
        turn.show("queue", once=True)
