"""The card of one reply. It always shows the whole text that its buttons would approve."""

from itertools import islice

from bot.api.posts import LONGEST_TEXT, Button, Post
from bot.scene import Scene, view
from bot.screens.facts import facts
from bot.turn import Turn, action
from bot.words import Words, clip, dotted, lines, paragraphs
from coaching.drafts.explain import describe_attention, describe_reason, explain
from coaching.drafts.verification import check_text, describe_finding
from compiler.digests import Json
from lifecycle.acts import require
from lifecycle.machines import APPROVED, UNDECIDED, Stage
from lifecycle.replies import approvals, desk, drafts
from lifecycle.state import Cycle, Lifecycle

RULE = "──────────"
WARNINGS_SHOWN = 4


@view
def card(scene: Scene) -> Post:
    return _card(scene, scene.tx.cycles.get(scene.args["cycle"]))


@view
def card_edit(scene: Scene) -> Post:
    return _card(scene, scene.tx.cycles.get(scene.args["cycles"][0]))


@view
def card_moved(scene: Scene) -> Post:
    return Post(scene.about_them("card_moved"))


def title(words: Words, life: Lifecycle, cycle: Cycle) -> str:
    kind = None if cycle.kind == "daily" else words.say(f"kind.{cycle.kind}")
    return dotted([life.name, kind, words.days(cycle.days)])


def standing(scene: Scene, life: Lifecycle, cycle: Cycle) -> str:
    if cycle.stage in APPROVED and cycle.send_at is not None:
        if cycle.send_at <= scene.tx.now:
            return scene.say("stage.DELIVERY_ATTEMPTED")
        return scene.say(
            "stage.scheduled", time=scene.moment(cycle.send_at, scene.tx.policy.timezone)
        )
    return scene.say("stage.approved" if cycle.stage in APPROVED else f"stage.{cycle.stage}")


def _card(scene: Scene, cycle: Cycle) -> Post:
    tx, life = scene.tx, scene.life
    heading, edit = title(scene, life, cycle), scene.action("edit_draft", cycle=cycle.id)
    given_up = cycle.stage in (Stage.SKIPPED, Stage.SUPERSEDED, Stage.CLOSED)
    text = drafts.text_of(tx, life, cycle) if cycle.text and not given_up else None
    draft = text and f"{RULE}\n{text}\n{RULE}"
    if not cycle.waiting:
        body = lines(heading, draft, standing(scene, life, cycle))
        return Post(body, [_undo(scene, cycle)], on_reply=edit)

    warnings = _warnings(scene, cycle, text)
    behind = tx.cycles.count_waiting(life.coach_id) - 1
    foot = lines(
        *warnings[:WARNINGS_SHOWN],
        scene.say("card.override") if warnings else None,
        _attention(scene, cycle),
        scene.say("card.possibly_answered") if cycle.possibly_answered else None,
        scene.say("card.carried") if cycle.carried else None,
        _failure(scene, cycle),
        scene.say(f"refused.{life.blocker}") if life.blocker else None,
        standing(scene, life, cycle) if cycle.stage in APPROVED else None,
        scene.say("card.edit" if text else "card.write"),
        scene.say("card.behind", count=behind) if behind else None,
    )
    room = LONGEST_TEXT - len(lines(heading, draft, foot)) - 2
    about = clip(lines(*facts(scene, cycle)), room)
    body = lines(heading, about, draft, foot) if draft else paragraphs(lines(heading, about), foot)
    return Post(body, _buttons(scene, cycle, len(warnings)), on_reply=edit)


def _warnings(scene: Scene, cycle: Cycle, text: str | None) -> list[str]:
    """A written draft was checked when it was made; the coach's own is checked each time."""
    if not text or cycle.author != "coach":
        return []
    findings = check_text(text, drafts.request_for(scene.tx, scene.life, cycle))
    return [f"⚠️ {clip(describe_finding(finding, scene.language), 110)}" for finding in findings]


def _attention(scene: Scene, cycle: Cycle) -> str | None:
    if cycle.routine or cycle.author in (None, "coach") or not cycle.answers_days:
        return None
    points = drafts.run_of(scene.tx, scene.life, cycle).attention
    return "👀 " + dotted(describe_attention(p, scene.language) for p in points) if points else None


def _failure(scene: Scene, cycle: Cycle) -> str | None:
    if cycle.failure is None:
        return None
    why = cycle.order.get("why") if cycle.run is None else None
    return f"✋ {why or describe_reason(cycle.failure, scene.language)}"


def _undo(scene: Scene, cycle: Cycle) -> list[Button]:
    pending = cycle.stage in APPROVED and (cycle.send_at is None or cycle.send_at > scene.tx.now)
    return [scene.button("undo", cycle=cycle.id, approval=cycle.approval)] if pending else []


def _buttons(scene: Scene, cycle: Cycle, warnings: int) -> list[list[Button]]:
    life = scene.life
    this: Json = {"cycle": cycle.id, "shown": cycle.shown}
    if cycle.stage in APPROVED:
        return [
            [scene.button("send", cycle=cycle.id, approval=cycle.approval)],
            _undo(scene, cycle),
        ]
    skip = scene.button("skip", None, **this)
    why = [scene.button("why", cycle=cycle.id)] if cycle.run else []
    others = [scene.button("put_off", None, **this), *why, scene.button("start_message")]
    if life.blocker:
        return [[scene.button("show_holds")] if life.holds else [], [skip]]
    if cycle.stage is Stage.GENERATION_FAILED:
        again = [scene.button("rewrite", None, **this, built_in=False)]
        if cycle.answers_days and drafts.may_use_model(scene.tx, life):
            again.append(
                scene.button("rewrite", scene.say("button.built_in"), **this, built_in=True)
            )
        return [again, [scene.button("write_draft", cycle=cycle.id), skip], others]
    this |= {"warnings": warnings}
    approve = [
        [scene.button("approve", scene.say("button.approve_and_send"), **this, send=True)],
        [scene.button("approve", None, **this, send=False), skip],
    ]
    if cycle.plan and cycle.author != "coach":
        return [*approve, [scene.button("show_swaps", cycle=cycle.id, shown=cycle.shown)], others]
    several = len(list(islice(desk.batchable(scene.tx, life.coach_id), 2))) > 1
    return [*approve, others, [scene.button("show_batch")] if several else []]


@action("coach")
def approve(turn: Turn, cycle: str, shown: str, warnings: int, send: bool) -> None:
    card = turn.update.message_id
    approvals.approve(
        turn.tx, turn.life, turn.cycle(cycle), shown, card, send=send, warnings=warnings
    )
    say_if_done(turn)


def say_if_done(turn: Turn) -> None:
    if next(desk.decidable(turn.tx, turn.chat_id), None) is None:
        turn.toast = turn.say("queue.empty")


@action("coach")
def send(turn: Turn, cycle: str, approval: int) -> None:
    approvals.send(turn.tx, turn.life, turn.cycle(cycle), approval)


@action("coach")
def undo(turn: Turn, cycle: str, approval: int) -> None:
    approvals.undo(turn.tx, turn.life, turn.cycle(cycle), approval)


@action("coach")
def skip(turn: Turn, cycle: str, shown: str) -> None:
    approvals.skip(turn.tx, turn.life, turn.cycle(cycle), shown)
    say_if_done(turn)


@action("coach")
def put_off(turn: Turn, cycle: str, shown: str) -> None:
    waiting = turn.cycle(cycle)
    require(waiting.shown == shown and waiting.stage in UNDECIDED and waiting.offered)
    require(len(list(islice(desk.decidable(turn.tx, turn.chat_id), 2))) > 1, "last_in_queue")
    desk.put_off(turn.tx, turn.life, waiting)


@action("coach")
def rewrite(turn: Turn, cycle: str, shown: str, built_in: bool) -> None:
    drafts.rewrite(turn.tx, turn.life, turn.cycle(cycle), shown, built_in=built_in)


@action("coach")
def write_draft(turn: Turn, cycle: str) -> None:
    require(turn.cycle(cycle).stage in UNDECIDED)
    turn.show("draft_prompt", cycle=cycle)


@view
def draft_prompt(scene: Scene) -> Post:
    edit = scene.action("edit_draft", cycle=scene.args["cycle"])
    return Post(scene.about_them("draft_prompt"), on_reply=edit, asks_for_reply=True)


@action("coach")
def edit_draft(turn: Turn, cycle: str) -> None:
    require(not turn.update.media, "text_only")
    edited = turn.cycle(cycle)
    if edited.stage is Stage.SUPERSEDED:  # something was logged while the coach was typing
        later = turn.tx.cycles.open_of(turn.life.id)
        same = (new for new in later if new.kind == edited.kind and {*new.days} & {*edited.days})
        edited = next(same, edited)
    approvals.edit(turn.tx, turn.life, edited, turn.text)


@action("coach")
def why(turn: Turn, cycle: str) -> None:
    written = turn.cycle(cycle)
    require(written.run)
    turn.show("reasons", run=written.run, edited=written.author == "coach")


@view
def reasons(scene: Scene) -> Post:
    run = scene.tx.blobs.get(scene.life, scene.args["run"])
    edited = scene.say("reasons.edited") if scene.args["edited"] else None
    return Post(paragraphs(scene.about_them("reasons"), edited, explain(run, scene.language)))


@view
def photos(scene: Scene) -> Post:
    caption = lines(
        scene.about_them("photos", day=scene.day(scene.args["day"])),
        scene.about_them("reply_goes_to"),
    )
    media = [{"kind": "photo", "file": file} for file in scene.args["files"]]
    return Post(caption, media=media, on_reply=scene.action("write_to"))
