"""The coach tries the questions as a customer would. No lifecycle is made or touched."""

from bot.api.posts import Post
from bot.scene import Scene, view
from bot.screens import questions
from bot.screens.summary import summary
from bot.turn import Turn, action, command
from bot.words import paragraphs
from coaching.pack import CannotCompute
from coaching.targets import compute_targets, describe_targets
from compiler import wording
from compiler.digests import Json
from compiler.fields import FIELD_NAMES
from compiler.reconcile import Context, check_answer, reconcile
from lifecycle import calendar
from lifecycle.acts import require
from lifecycle.refusals import Refusal
from lifecycle.store.tx import Tx


def _context(tx: Tx) -> Context:
    today = calendar.local(tx.now, tx.policy.timezone).date()
    return Context(tx.policy.language, today, today)


def _current(turn: Turn, reason: str = "stale") -> Json:
    if (preview := turn.tx.coaches.get(turn.chat_id).preview) is None:
        raise Refusal(reason)
    return preview


def _go_to(turn: Turn, position: int, answers: Json, **shown: object) -> None:
    state: Json = {"position": position, "answers": answers, "unclear": False, **shown}
    finished = position == len(FIELD_NAMES)
    turn.tx.coaches.get(turn.chat_id).preview = None if finished else state
    turn.show("preview_summary" if finished else "preview_question", **state)


@command("preview", "coach")
def start(turn: Turn, _: str) -> None:
    _go_to(turn, 0, {})


@command("back", "coach")
def back(turn: Turn, _: str) -> None:
    preview = _current(turn, "nothing_to_go_back_to")
    require(preview["position"] > 0, "first_question")
    _go_to(turn, preview["position"] - 1, preview["answers"])


def leave(turn: Turn) -> None:
    turn.tx.coaches.get(turn.chat_id).preview = None


def receive(turn: Turn) -> bool:
    preview = turn.tx.coaches.get(turn.chat_id).preview
    if preview is not None and turn.text:
        preview_answer(turn, preview["position"], turn.text)
    return preview is not None and bool(turn.text)


@action("coach")
def preview_answer(turn: Turn, position: int, text: str) -> None:
    preview = _current(turn)
    require(preview["position"] == position)
    field = FIELD_NAMES[position]
    answers = preview["answers"] | {field: text}
    if check_answer(field, answers, _context(turn.tx)).issue and not preview["unclear"]:
        _go_to(turn, position, answers, unclear=True)
    else:
        _go_to(turn, position + 1, answers, echo=field)


@action("coach")
def leave_preview(turn: Turn) -> None:
    _current(turn)
    leave(turn)
    turn.reply("preview.left")


@view
def preview_question(scene: Scene) -> Post:
    position, answers, context = scene.args["position"], scene.args["answers"], _context(scene.tx)
    field = FIELD_NAMES[position]
    issue = check_answer(field, answers, context).issue if scene.args["unclear"] else None
    text = questions.clarification(scene, issue) if issue else wording.prompt(field, scene.language)
    buttons = [
        [scene.button("preview_answer", label, position=position, text=label) for label in row]
        for row in questions.choice_rows(wording.choices(field, scene.language))
    ]
    last = scene.args.get("echo")
    before = last and questions.echo(scene, last, answers, check_answer(last, answers, context))
    body = paragraphs(scene.say("preview"), before, questions.numbered(field, text))
    return Post(body, [*buttons, [scene.button("leave_preview")]])


@view
def preview_summary(scene: Scene) -> Post:
    answers, context = scene.args["answers"], _context(scene.tx)
    verdict = reconcile(answers, context)
    open_points = [f"❓ {questions.clarification(scene, issue)}" for issue in verdict.issues]
    open_points += [f"⚠️ {wording.describe_reason(f.reason, scene.language)}" for f in verdict.holds]
    try:
        targets = compute_targets(verdict.canonical, context.reference_date)
        figures = describe_targets(targets, scene.language)
    except CannotCompute as refusal:
        figures = refusal.describe(scene.language)
    body = summary(scene, verdict.canonical, answers)
    return Post(paragraphs(scene.say("preview.done"), body, "\n".join(open_points), figures))
