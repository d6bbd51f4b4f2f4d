"""Routine drafts on one card. It shows each text whole, and its button binds every one."""

from bot.api.posts import LONGEST_TEXT, Post
from bot.scene import Scene, view
from bot.screens.cards import standing, title
from bot.screens.facts import against_targets, restrictions
from bot.turn import Turn, action
from bot.words import lines, paragraphs
from lifecycle.acts import require
from lifecycle.machines import APPROVED
from lifecycle.replies import approvals, desk, drafts
from lifecycle.state import Cycle, Lifecycle
from lifecycle.targets import profile_of, targets_of

FRAME = 150  # the card's own first and last lines
LONGEST_STANDING = 60  # after the approval, it takes the place of a member's facts


@action("coach")
def show_batch(turn: Turn) -> None:
    require(next(desk.batchable(turn.tx, turn.chat_id), None), "no_routine")
    turn.subject = None  # a batch belongs to no one customer
    turn.show("batch", once=True)


def _heading(scene: Scene, life: Lifecycle, cycle: Cycle) -> str:
    return f"■ {title(scene, life, cycle)}"


def _facts(scene: Scene, life: Lifecycle, cycle: Cycle) -> str:
    log = scene.tx.days.on(life.id, cycle.days[-1]) if cycle.kind == "daily" else None
    day = log and against_targets(scene, log, targets_of(scene.tx, life))
    return lines(day, restrictions(scene, profile_of(scene.tx, life)))


@view
def batch(scene: Scene) -> Post | None:
    members, parts, room = [], [], LONGEST_TEXT - FRAME
    for life, cycle in desk.batchable(scene.tx, scene.intent.chat_id):
        facts, text = _facts(scene, life, cycle), drafts.text_of(scene.tx, life, cycle)
        part = lines(_heading(scene, life, cycle), facts, "┄┄┄", text)
        needed = len(part) + 2 + max(LONGEST_STANDING - len(facts), 0)
        if needed <= room:
            room -= needed
            members.append((cycle.id, cycle.shown))
            parts.append(part)
    if not members:
        return None
    text = paragraphs(scene.say("batch", count=len(members)), *parts, scene.say("batch.how"))
    label = scene.say("button.approve_batch", count=len(members))
    buttons = [[scene.button("approve_batch", label, members=members)], [scene.button("next_card")]]
    return Post(text, buttons, on_reply=scene.action("reply_to_batch"))


@action("coach")
def reply_to_batch(turn: Turn) -> None:
    turn.reply("batch.no_reply")


@action("coach")
def approve_batch(turn: Turn, members: list[tuple[str, str]]) -> None:
    approvals.approve_batch(turn.tx, turn.chat_id, members, turn.update.message_id)
    if next(desk.batchable(turn.tx, turn.chat_id), None):
        turn.show("batch", once=True)
    elif not desk.advance(turn.tx, turn.chat_id):
        turn.toast = turn.say("queue.empty")


@view
def batch_edit(scene: Scene) -> Post:
    tx, parts, pending = scene.tx, [], []
    for id in scene.args["cycles"]:
        if (cycle := tx.cycles.find(id)) is None:
            continue
        life = tx.lifecycles.get(cycle.lifecycle_id)
        if cycle.card != scene.args["edit"] or cycle.text is None:
            parts.append(lines(_heading(scene, life, cycle), scene.say("batch.left_out")))
            continue
        text = drafts.text_of(tx, life, cycle)
        parts.append(lines(_heading(scene, life, cycle), text, standing(scene, life, cycle)))
        if cycle.stage in APPROVED and (cycle.send_at or 0) > tx.now:
            pending.append((cycle.id, cycle.approval))
    undo = (
        [scene.button("undo_batch", scene.say("button.undo"), members=pending)] if pending else []
    )
    return Post(paragraphs(scene.say("batch.approved"), *parts), [undo])


@action("coach")
def undo_batch(turn: Turn, members: list[tuple[str, int]]) -> None:
    tx = turn.tx
    cycles = [
        cycle
        for id, approval in members
        if (cycle := tx.cycles.find(id)) and cycle.approval == approval and cycle.stage in APPROVED
    ]
    require(cycles, "already_sent")
    for cycle in cycles:
        approvals.revoke(tx, tx.lifecycles.get(cycle.lifecycle_id), cycle, "undo")
    desk.advance(tx, turn.chat_id)
