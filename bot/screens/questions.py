"""The customer's side of a profile: the 22 questions, clarifications and the summary."""

from collections.abc import Mapping

from bot.api.posts import Post
from bot.scene import Scene, notices, view
from bot.screens.summary import answer_line, summary
from bot.turn import Turn, action, command
from bot.words import Words, dotted, lines, paragraphs, rows
from coaching.foods.meals import read_meal
from compiler import questions, wording
from compiler.checkin import read_checkin
from compiler.fields import FIELD_NAMES
from compiler.reconcile import Checked, Issue
from lifecycle.acts import require
from lifecycle.daily import wizard
from lifecycle.intake import answers, asking, reconciliation
from lifecycle.machines import Phase
from lifecycle.refusals import Refusal
from lifecycle.state import Asking, Ref
from lifecycle.targets import reconciled

_ABOUT_WEIGHT = ("weight_kg", "goal_type", "target_weight_kg", "activity_rationale")
_ABOUT_MEALS = ("dietary_preferences", "cooking_access", "meal_count", "schedule_constraints")

notices("coach_is_checking", "attested", "profile_changed", "unchanged")


def echo(words: Words, field: str, given: Mapping[str, str], checked: Checked) -> str:
    """The last answer as it was understood."""
    line = answer_line(words, field, {field: checked.value} if checked.understood else {}, given)
    if checked.holds:
        return lines(f"✓ {line}", words.say("echo.held"))
    return f"✓ {line}" if checked.understood else lines(line, words.say("echo.open"))


def numbered(field: str, text: str) -> str:
    return f"{FIELD_NAMES.index(field) + 1}/{len(FIELD_NAMES)}\n{text}"


def clarification(words: Words, issue: Issue) -> str:
    return questions.Delivery(questions.render(issue, words.language)).text


def choice_rows(labels: tuple[str, ...]) -> list[list[str]]:
    longest = max((len(label.encode()) for label in labels), default=0)
    return rows(labels, 5 if longest <= 4 else 3 if longest <= 12 else 2 if longest <= 22 else 1)


@view
def question(scene: Scene) -> Post:
    life, current = scene.life, scene.life.asking
    assert current is not None
    before, last = None, scene.args.get("echo")
    if last is not None and last in life.answers:
        before = echo(scene, last, life.answers, asking.check(scene.tx, life, last))
    if current.field is None:
        return _summary(scene, before if life.profile or life.tries else None)
    field, serial = current.field, current.serial
    issue, others = _issue(scene, current)
    text = clarification(scene, issue) if issue else wording.prompt(field, scene.language)
    buttons = [
        [scene.button("answer", label, serial=serial, text=label) for label in row]
        for row in choice_rows(wording.choices(field, scene.language))
    ]
    if issue is not None and issue.confirmable:
        buttons.append([scene.button("confirm_answer", serial=serial)])
    if life.earlier or (issue is None and life.phase is not Phase.ONBOARDING_COLLECTING):
        buttons.append([scene.button("leave_answer", serial=serial)])
    intro = scene.say("questions.intro") if scene.args.get("first") else None
    return Post(paragraphs(intro, before, numbered(field, text), others), buttons, titled=False)


def _issue(scene: Scene, current: Asking) -> tuple[Issue | None, str | None]:
    """The issue that is being asked about, and a line on the others that show with it."""
    life = scene.life
    if current.issue is None or current.field is None:
        return None, None
    if life.phase is Phase.ONBOARDING_COLLECTING:
        return asking.check(scene.tx, life, current.field).issue, None
    verdict = reconciled(scene.tx, life, scene.args["reconciliation"])
    shown = reconciliation.askable(scene.tx, life, verdict)
    later = dotted(wording.label(i.field, scene.language) for i in shown if i.id != current.issue)
    issue = next((issue for issue in verdict.issues if issue.id == current.issue), None)
    return issue, later and scene.say("questions.next", fields=later)


def _summary(scene: Scene, before: str | None) -> Post:
    shown = scene.args["reconciliation"]
    canonical = reconciled(scene.tx, scene.life, shown).canonical
    body = summary(scene, canonical, scene.life.answers)
    buttons = [[scene.button("attest", shown=shown), scene.button("change_answer")]]
    return Post(paragraphs(scene.say("summary"), body, before, scene.say("summary.ask")), buttons)


def receive(turn: Turn) -> bool:
    """False if no question is open, or the text is an active customer's check-in."""
    tx, life, message_id = turn.tx, turn.life, turn.update.message_id
    if (current := life.asking) is None:
        return False
    if current.field is None and turn.says_only("yes_words"):
        if asking.had_seen(tx, life, current, message_id):
            assert life.reconciliation is not None
            reconciliation.attest(tx, life, life.reconciliation)
        return True
    if life.phase is Phase.ACTIVE and (not current.field or _is_checkin(turn, current.field)):
        return False
    if turn.says_only("filler_words"):
        asking.repeat(tx, life)
    else:
        life.answered_until = message_id
        answers.receive(tx, life, current, turn.text, message_id)
    return True


def _is_checkin(turn: Turn, field: str) -> bool:
    """A day's intake, a weight where none is asked for, or a named meal is no such answer."""
    today = turn.life.day_at(turn.tx.now)
    values = read_checkin(turn.text, language=turn.language, today=today).values
    weighed = "weight_kg" in values and not turn.text.replace(".", "").isdecimal()
    if "calories_kcal" in values or (weighed and field not in _ABOUT_WEIGHT):
        return True
    meal = read_meal(turn.text, turn.setup.pantry, turn.language)
    return meal is not None and meal.slot is not None and field not in _ABOUT_MEALS


def recall(turn: Turn) -> None:
    """After a check-in: an open change of profile holds back the replies, so it shows again."""
    if turn.life.asking is not None and turn.life.wizard is None:
        if not turn.life.attested:
            turn.reply("change_is_open")
        asking.repeat(turn.tx, turn.life)


@action("customer")
def answer(turn: Turn, serial: int, text: str) -> None:
    answers.answer(turn.tx, turn.life, serial, text)


@action("customer")
def confirm_answer(turn: Turn, serial: int) -> None:
    answers.confirm(turn.tx, turn.life, serial)


@action("customer")
def leave_answer(turn: Turn, serial: int) -> None:
    require(turn.life.asking is not None and turn.life.asking.serial == serial)
    answers.give_up(turn.tx, turn.life)


@action("customer")
def attest(turn: Turn, shown: Ref) -> None:
    turn.redraw("own_profile")
    reconciliation.attest(turn.tx, turn.life, shown)


@command("back", "customer")
def back(turn: Turn, _: str) -> None:
    life = turn.life
    if life.wizard is not None and not (life.asking and life.asking.field):
        wizard.back(turn.tx, life, life.wizard)
    elif life.asking is not None:
        answers.back(turn.tx, life, life.asking)
    else:
        raise Refusal("nothing_to_go_back_to")


@command("profile", "customer")
def profile(turn: Turn, _: str) -> None:
    life = turn.life
    require(life.live, "ended")
    require(life.reconciliation is not None, "profile_unfinished")
    if life.attested:
        turn.show("own_profile")
    elif life.asking is not None:
        asking.repeat(turn.tx, life)
    else:
        turn.reply("coach_is_checking")


@view
def own_profile(scene: Scene) -> Post:
    body = summary(scene, reconciled(scene.tx, scene.life).canonical, scene.life.answers)
    return Post(paragraphs(scene.say("own_profile"), body), [[scene.button("change_answer")]])


@action("customer", "coach")
def change_answer(turn: Turn) -> None:
    require(turn.life.live, "ended")
    turn.show("field_picker")


@view
def field_picker(scene: Scene) -> Post:
    buttons = (
        scene.button("pick_field", wording.label(field, scene.language), field=field)
        for field in FIELD_NAMES
    )
    return Post(scene.say("field_picker"), rows(buttons, 2))


@action("customer", "coach")
def pick_field(turn: Turn, field: str) -> None:
    require(turn.life.live, "ended")
    if turn.role == "coach":
        turn.spend_buttons()
        turn.redraw("field_card", field=field)
    else:
        turn.conclude("changing", field=wording.label(field, turn.language))
        answers.reopen(turn.tx, turn.life, field)
