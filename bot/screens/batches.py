"""Routine drafts on one card. It shows each text whole, and its button binds every one."""

from collections.abc import Iterator

from bot.api.posts import LONGEST_TEXT, Post
from bot.scene import Scene, view
from bot.screens.cards import standing, title
from bot.screens.facts import days_lines, restrictions
from bot.screens.queue import bring_card
from bot.turn import Turn, action
from bot.words import Words, lines, paragraphs
from lifecycle.acts import require
from lifecycle.machines import APPROVED
from lifecycle.replies import approvals, desk, drafts
from lifecycle.state import Cycle, Lifecycle
from lifecycle.store.tx import Tx
from lifecycle.targets import profile_of

FRAME = 150  # the card's own first and last lines
SHORTEST_PART = 200  # with less room than this, the rest of the queue is not tried
LONGEST_STANDING = 60  # after the approval, it takes the place of a member's facts


@action("coach")
def show_batch(turn: Turn) -> None:
    require(_bring_batch(turn), "no_routine")


def _bring_batch(turn: Turn) -> bool:
    """The photos of its days come first, as they do before a single card."""
    members = list(_fitting(turn, turn.tx, turn.chat_id))
    for life, cycle, _ in members:
        desk.show_photos(turn.tx, life, cycle.days if cycle.kind == "daily" else ())
    if members:
        turn.subject = None  # a batch belongs to no one customer
        turn.show("batch", once=True)
    return bool(members)


def _heading(words: Words, life: Lifecycle, cycle: Cycle) -> str:
    return f"■ {title(words, life, cycle)}"


def _facts(words: Words, tx: Tx, life: Lifecycle, cycle: Cycle) -> str:
    days = cycle.days if cycle.kind == "daily" else ()
    logged = days_lines(words, tx, life, days, note_length=100)
    return lines(restrictions(words, profile_of(tx, life)), *logged)


def _fitting(words: Words, tx: Tx, coach_id: int) -> Iterator[tuple[Lifecycle, Cycle, str]]:
    """As many as one message holds, each with its part of that message."""
    room = LONGEST_TEXT - FRAME
    for life, cycle in desk.batchable(tx, coach_id):
        if room < SHORTEST_PART:
            return
        facts, text = _facts(words, tx, life, cycle), drafts.text_of(tx, life, cycle)
        part = lines(_heading(words, life, cycle), facts, "┄┄┄", text)
        needed = len(part) + 2 + max(LONGEST_STANDING - len(facts), 0)
        if needed <= room:
            room -= needed
            yield life, cycle, part


@view
def batch(scene: Scene) -> Post | None:
    fitting = list(_fitting(scene, scene.tx, scene.intent.chat_id))
    members = [(cycle.id, cycle.shown) for _, cycle, _ in fitting]
    if not members:
        return None
    behind = scene.tx.cycles.count_waiting(scene.intent.chat_id) - len(members)
    foot = lines(scene.say("batch.how"), behind and scene.say("card.behind", count=behind))
    text = paragraphs(scene.say("batch", count=len(members)), *(part for *_, part in fitting), foot)
    label = scene.say("button.approve_batch", count=len(members))
    buttons = [[scene.button("approve_batch", label, members=members)], [scene.button("next_card")]]
    headings = [_heading(scene, life, cycle) for life, cycle, _ in fitting]
    return Post(text, buttons, headings=headings, on_reply=scene.action("reply_to_batch"))


@action("coach")
def reply_to_batch(turn: Turn) -> None:
    turn.reply("batch.no_reply")


@action("coach")
def approve_batch(turn: Turn, members: list[tuple[str, str]]) -> None:
    approvals.approve_batch(turn.tx, turn.chat_id, members, turn.update.message_id)
    if not _bring_batch(turn) and not bring_card(turn):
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
