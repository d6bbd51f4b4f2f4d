"""The check-in item by item. Every item can be skipped."""

from bot.api.posts import Post
from bot.scene import Scene, notices, view
from bot.screens.facts import understood
from bot.screens.questions import choice_rows
from bot.turn import Turn, action
from bot.words import paragraphs
from compiler import wording
from compiler.checkin import CHECKIN_FIELDS
from lifecycle.acts import require, tell_customer
from lifecycle.daily import wizard

notices("nothing_entered", "wizard_closed")


def receive(turn: Turn) -> bool:
    """False if no wizard is open, or the text has ended it."""
    current = turn.life.wizard
    if current is None:
        return False
    if turn.text.lower() in turn.say("skip_words").split(","):
        wizard.step_on(turn.tx, turn.life, current)
    elif not wizard.receive(turn.tx, turn.life, current, turn.text):
        return False
    turn.life.answered_until = turn.update.message_id
    return True


@view
def wizard_step(scene: Scene) -> Post | None:
    current = scene.life.wizard
    if current is None or current.serial != scene.args["serial"]:
        return None
    field, serial = current.fields[0], current.serial
    text = current.unclear.get(field) or wording.prompt(field, scene.language, checkin=True)
    buttons = [
        [scene.button("enter_item", label, serial=serial, text=label) for label in row]
        for row in choice_rows(wording.choices(field, scene.language, checkin=True))
    ]
    if field in current.doubted:
        buttons.append(
            [scene.button("confirm_item", scene.say("button.confirm_answer"), serial=serial)]
        )
    buttons.append([scene.button("skip_item", scene.say("button.skip"), serial=serial)])
    if not current.follow_up:
        buttons[-1].append(scene.button("finish_wizard", serial=serial))
        text = f"{CHECKIN_FIELDS.index(field) + 1}/{len(CHECKIN_FIELDS)}\n{text}"
    last = {name: current.values[name] for name in current.asked[-1:] if name in current.values}
    first = not current.asked and not current.unclear
    intro = scene.say("wizard", day=scene.day(current.on)) if first else None
    echo = f"✓ {understood(scene, last)}" if last else None
    return Post(paragraphs(intro, echo, text), buttons, titled=False)


@view
def checkin_unclear(scene: Scene) -> Post:
    return Post(scene.args["question"], titled=False)


@action("customer")
def enter_item(turn: Turn, serial: int, text: str) -> None:
    require(wizard.receive(turn.tx, turn.life, wizard.current(turn.life, serial), text))


@action("customer")
def confirm_item(turn: Turn, serial: int) -> None:
    wizard.confirm(turn.tx, turn.life, wizard.current(turn.life, serial))


@action("customer")
def skip_item(turn: Turn, serial: int) -> None:
    wizard.step_on(turn.tx, turn.life, wizard.current(turn.life, serial))


@action("customer")
def finish_wizard(turn: Turn, serial: int) -> None:
    wizard.current(turn.life, serial)
    if not wizard.finish(turn.tx, turn.life):
        tell_customer(turn.tx, turn.life, "nothing_entered")
