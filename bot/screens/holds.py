"""A hold's card, and the coach's decision on it."""

from bot.api.posts import Post
from bot.scene import Scene, notices, view
from bot.turn import Turn, action
from bot.words import Words, gist, lines, paragraphs
from compiler import wording
from compiler.screening.screen import describe_signal
from lifecycle import holds
from lifecycle.acts import require
from lifecycle.state import Hold, Ref

LONGEST_QUOTE = 4096

notices("referred", "held")


def reason_of(words: Words, hold: Hold) -> str:
    if hold.source == "answer":
        return wording.describe_reason(hold.reason, words.language)
    if hold.source == "message":
        return describe_signal(hold.reason, words.language)
    return words.say(f"sign.{hold.reason}")


def _grounds(scene: Scene, hold: Hold) -> str:
    said = (scene.tx.blobs.get(scene.life, ground)["text"] for ground in hold.grounds)
    quotes = (f"“{gist(text, LONGEST_QUOTE)}”" for text in said if text)
    title = scene.about_them("hold.danger" if hold.danger else "hold")
    return paragraphs(title, lines(reason_of(scene, hold), *quotes))


@view
def hold_card(scene: Scene) -> Post | None:
    hold = holds.find(scene.life, scene.args["hold"])
    if hold is None or not scene.life.live:
        return None
    verdicts = ("clear", "limit") if hold.referred else ("clear", "limit", "refer")
    buttons = [
        [
            scene.button(
                "decide_hold",
                scene.say(f"button.{verdict}"),
                hold=hold.id,
                shown=hold.grounds,
                verdict=verdict,
            )
        ]
        for verdict in verdicts
    ]
    text = paragraphs(
        _grounds(scene, hold),
        scene.say("hold.help_sent") if hold.danger else None,
        scene.say("hold.referred" if hold.referred else "hold.how"),
        scene.about_them("reply_goes_to"),
    )
    loud = hold.danger and not scene.args.get("again")
    return Post(text, buttons, on_reply=scene.action("write_to"), loud=loud)


@action("coach")
def show_holds(turn: Turn) -> None:
    require(turn.life.live and turn.life.holds)
    for hold in turn.life.holds:
        turn.show("hold_card", hold=hold.id, again=True)


@action("coach")
def decide_hold(turn: Turn, hold: str, shown: list[Ref], verdict: holds.Verdict) -> None:
    if verdict == "refer":
        turn.redraw("hold_card", hold=hold)
    elif decided := holds.find(turn.life, hold):
        turn.redraw("hold_decided", hold=decided.model_dump(), verdict=verdict)
    holds.decide(turn.tx, turn.life, hold, shown, verdict)


@view
def hold_decided(scene: Scene) -> Post:
    grounds = _grounds(scene, Hold(**scene.args["hold"]))
    decided = scene.say(f"hold.{scene.args['verdict']}")
    return Post(paragraphs(grounds, decided, scene.about_them("reply_goes_to")))
