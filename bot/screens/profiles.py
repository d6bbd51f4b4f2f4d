"""The coach's side of a profile: its card, its approval, the first day, and open fields."""

from bot.api.posts import Button, Post
from bot.scene import Scene, notices, view
from bot.screens.summary import answer_line, summary
from bot.turn import Turn, action
from bot.words import dotted, gist, lines, paragraphs
from coaching.pack import CannotCompute
from coaching.targets import compute_targets, describe_targets
from compiler import wording
from compiler.reconcile import Reconciliation
from lifecycle.acts import require
from lifecycle.intake import activation, answers, reconciliation
from lifecycle.intake.reconciliation import Revision
from lifecycle.machines import Phase
from lifecycle.state import Lifecycle, Ref
from lifecycle.store.ledger import address
from lifecycle.targets import reconciled, targets_of

notices("start_needs_answers")


@action("coach")
def show_profile(turn: Turn) -> None:
    require(turn.life.reconciliation is not None, "no_profile")
    turn.show("profile_card")


@view
def profile_card(scene: Scene) -> Post | None:
    life = scene.life
    if not life.live:
        return None
    verdict = reconciled(scene.tx, life)
    reviews = [
        f"🔎 {wording.label(flag.field, scene.language)}: "
        + wording.describe_reason(flag.reason, scene.language)
        for flag in reconciliation.open_reviews(life, verdict)
    ]
    standing, buttons = _next_step(scene, bool(reviews))
    more = [scene.button("change_answer")]
    if life.advice and scene.tx.blobs.get(life, life.advice)["notes"]:
        more.append(scene.button("show_advice"))
    text = paragraphs(
        scene.about_them("profile_card"),
        summary(scene, verdict.canonical, life.answers),
        _changes(scene, verdict),
        _targets(scene, verdict),
        lines(*reviews),
        lines(standing, scene.about_them("reply_goes_to")),
    )
    return Post(text, [*([button] for button in buttons), more], on_reply=scene.action("write_to"))


def _changes(scene: Scene, verdict: Reconciliation) -> str | None:
    life = scene.life
    if life.profile is None or life.approved:
        return None
    before = reconciled(scene.tx, life, life.profile).canonical
    changed = [field for field in before if before[field] != verdict.canonical.get(field)]
    was = (f"· {answer_line(scene, field, before, {})}" for field in changed)
    return lines(scene.say("profile_card.before"), *was) if changed else None


def _targets(scene: Scene, verdict: Reconciliation) -> str:
    life = scene.life
    try:
        if life.approved:
            targets = targets_of(scene.tx, life)
        else:
            today = life.day_at(scene.tx.now)
            targets = compute_targets(
                verdict.canonical, today, limited=life.limited, overrides=life.overrides
            )
    except CannotCompute as refusal:
        return refusal.describe(scene.language)
    limits = scene.say("limited") if life.limited else None
    return lines(scene.say("targets"), describe_targets(targets, scene.language), limits)


def _next_step(scene: Scene, reviews_open: bool) -> tuple[str, list[Button]]:
    life, shown = scene.life, scene.life.reconciliation
    if life.holds:
        return scene.say("profile.held"), [scene.button("show_holds")]
    if not life.attested:
        return scene.say("profile.unattested"), []
    if reviews_open:
        return scene.say("profile.reviews"), [scene.button("accept_reviews", shown=shown)]
    if not life.approved:
        approve = scene.button("approve_profile", scene.say("button.approve"), shown=shown)
        return scene.say("profile.attested"), [approve]
    if life.phase is Phase.ACTIVE:
        return scene.say("profile.active"), []
    assert life.planned_starts_on is not None
    today = scene.button("activate", shown=shown, today=True)
    day = scene.day(life.planned_starts_on)
    if life.phase is Phase.ACTIVATION_INTENT:
        return scene.say("profile.planned", day=day), [today]
    later = scene.button(
        "activate", scene.say("button.start_on", day=day), shown=shown, today=False
    )
    is_ahead = life.planned_starts_on > life.day_at(scene.tx.now)
    return scene.say("profile.ready"), [later, today] if is_ahead else [today]


@action("coach")
def accept_reviews(turn: Turn, shown: Ref) -> None:
    reconciliation.accept_reviews(turn.tx, turn.life, shown)
    turn.redraw("profile_card")


@action("coach")
def approve_profile(turn: Turn, shown: Ref) -> None:
    turn.redraw("profile_card")
    reconciliation.approve(turn.tx, turn.life, shown)


@action("coach")
def activate(turn: Turn, shown: Ref, today: bool) -> None:
    turn.redraw("profile_card")
    activation.start(turn.tx, turn.life, shown, today=today)


@action("coach")
def show_advice(turn: Turn) -> None:
    turn.show("advice")


@view
def advice(scene: Scene) -> Post:
    notes = scene.tx.blobs.get(scene.life, scene.life.advice)["notes"]
    return Post(lines(scene.about_them("advice"), *(f"· {gist(note, 300)}" for note in notes)))


def _answer_ref(life: Lifecycle, field: str) -> Ref:
    return address(life, f"{field} {life.answers.get(field)}".encode())


@view
def field_card(scene: Scene) -> Post | None:
    life, field = scene.life, scene.args["field"]
    if not life.live:
        return None
    issues = [issue for issue in reconciled(scene.tx, life).issues if issue.field == field]
    text = paragraphs(
        scene.about_them("field_card", field=wording.label(field, scene.language)),
        lines(
            answer_line(scene, field, {}, life.answers),
            *(wording.describe_reason(issue.reason, scene.language) for issue in issues),
        ),
        scene.say("field_card.asked", question=wording.prompt(field, scene.language)),
        scene.say("field_card.how"),
    )
    enter = scene.action("enter_field", field=field, shown=_answer_ref(life, field))
    return Post(text, [[scene.button("start_message")]], on_reply=enter)


@action("coach")
def enter_field(turn: Turn, field: str, shown: Ref) -> None:
    life = turn.life
    require(shown == _answer_ref(life, field))
    require(turn.text, "text_only")
    answers.enter_for_customer(turn.tx, life, Revision.of(life, field), turn.text)
    line = answer_line(turn, field, reconciled(turn.tx, life).canonical, life.answers)
    turn.reply("field_entered", line=line)


@view
def proposal(scene: Scene) -> Post:
    labels = {field: wording.label(field, scene.language) for field in scene.args["fields"]}
    buttons = [
        [scene.button("ask_about", scene.say("button.ask_about", field=label), field=field)]
        for field, label in labels.items()
    ]
    return Post(scene.about_them("proposal", fields=dotted(labels.values())), buttons)


@action("coach")
def ask_about(turn: Turn, field: str) -> None:
    require(turn.life.asking is None, "busy_answering")
    answers.reopen(turn.tx, turn.life, field)
    turn.toast = turn.say("asked")
