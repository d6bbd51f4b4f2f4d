"""The coach's list of customers, and the page of each."""

from bot.api.posts import Button, Post
from bot.scene import Scene, view
from bot.screens.cards import standing
from bot.screens.facts import day_lines, restrictions
from bot.screens.holds import reason_of
from bot.turn import Turn, action, command
from bot.words import clip, dotted, gist, lines, paragraphs, rows
from coaching.targets import describe_targets
from compiler.fields import FIELD_NAMES
from lifecycle import holds
from lifecycle.acts import require
from lifecycle.daily import care
from lifecycle.machines import INVITING, Phase, Stage
from lifecycle.replies import drafts
from lifecycle.state import Lifecycle
from lifecycle.targets import profile_of, targets_of

PAGE = 20
HISTORY_DAYS = 7


def status(scene: Scene, life: Lifecycle) -> str:
    if not life.live:
        return scene.say("status.ended")
    if life.holds:
        return scene.say("status.held", reasons=dotted(reason_of(scene, h) for h in life.holds))
    if life.unreachable:
        return scene.say("status.unreachable")
    if life.paused_until:
        return scene.say("status.paused", day=scene.day(life.paused_until))
    if life.phase in INVITING:
        expired = 0 < life.invite_expires_at < scene.tx.now
        return scene.say("status.expired" if expired else "status.invited")
    if life.profile and not life.attested:
        return scene.say("status.changing")
    if not life.attested:
        return scene.say("status.answering", done=len(life.answers), all=len(FIELD_NAMES))
    if not life.approved:
        return scene.say("status.to_approve")
    if life.phase is not Phase.ACTIVE:
        return scene.say("status.to_start")
    last = life.last_checkin_on
    return scene.say("status.active", day=scene.day(last)) if last else scene.say("status.new")


@command("customers", "coach")
def find_customers(turn: Turn, name: str) -> None:
    found = turn.tx.lifecycles.of_coach(turn.chat_id, name, limit=2)
    found = found or (turn.tx.lifecycles.ended(turn.chat_id, name) if name else [])
    require(found, "no_such_customer" if name else "no_customers")
    if name and len(found) == 1:
        turn.subject = found[0]
        turn.show("customer_page")
    else:
        turn.show("customer_list", name=name, page=0, does="show_customer", given={})


@view
def customer_list(scene: Scene) -> Post:
    """`does` is the action that a tap on a name takes, and `given` its arguments."""
    name, page, does, given = (scene.args[key] for key in ("name", "page", "does", "given"))
    found = scene.tx.lifecycles.of_coach(scene.intent.chat_id, name, PAGE + 1, page * PAGE)
    found = found or (scene.tx.lifecycles.ended(scene.intent.chat_id, name) if name else [])
    shown = found[:PAGE]
    buttons = [scene.button(does, clip(life.name, 30), life=life.id, **given) for life in shown]
    # What was searched for is kept out of buttons, which an erasure does not read.
    turns = [
        scene.button("turn_page", label, page=to, does=does, given=given)
        for label, to, wanted in (("◀", page - 1, page > 0), ("▶", page + 1, len(found) > PAGE))
        if wanted and not name
    ]
    listed = lines(*(f"{life.name} – {clip(status(scene, life), 80)}" for life in shown))
    return Post(paragraphs(scene.say(f"list.{does}"), listed), [*rows(buttons, 2), turns])


@action("coach")
def turn_page(turn: Turn, **shown: object) -> None:
    turn.redraw("customer_list", name="", **shown)


@action("coach")
def show_customer(turn: Turn) -> None:
    turn.show("customer_page")


@view
def customer_page(scene: Scene) -> Post:
    tx, life = scene.tx, scene.life
    if not life.live:
        buttons = [
            scene.button("export"),
            scene.button("ask_to_end", scene.say("button.ask_to_erase")),
        ]
        return Post(lines(life.name, status(scene, life)), [buttons])
    notes = [tx.blobs.get(life, ref) for ref in life.notes]
    text = paragraphs(
        lines(life.name, status(scene, life), _local_time(scene)),
        life.profile and restrictions(scene, profile_of(tx, life)),
        life.targets and "🎯 " + describe_targets(targets_of(tx, life), scene.language),
        lines(
            scene.say("limited") if life.limited else None,
            None if life.numbers else scene.say("no_numbers"),
        ),
        lines(*(f"🔒 {scene.day(note['on'])}: {gist(note['text'], 280)}" for note in notes)),
        scene.about_them("reply_goes_to") if life.chat_id else None,
    )
    return Post(text, rows(_actions(scene), 2), on_reply=scene.action("write_to"))


def _local_time(scene: Scene) -> str | None:
    zone = scene.life.timezone
    if zone == scene.tx.policy.timezone:
        return None
    return scene.say("local_time", time=scene.moment(scene.tx.now, zone), zone=scene.zone(zone))


def _actions(scene: Scene) -> list[Button]:
    life = scene.life
    active, joined = life.phase is Phase.ACTIVE, life.chat_id is not None
    offered = {
        "show_holds": bool(life.holds),
        "show_profile": life.reconciliation is not None,
        "show_history": active,
        "show_chart": active,
        "show_targets": life.profile is not None,
        "show_plans": active,
        "start_message": joined,
        "start_note": True,
        "show_pause": active,
        "lift_limits": life.limited,
        "export": life.consented,
        "ask_to_end": True,
    }
    buttons = [scene.button(name) for name, applies in offered.items() if applies]
    if joined:
        label = scene.say("button.hide_numbers" if life.numbers else "button.show_numbers")
        buttons.insert(-1, scene.button("set_numbers", label, numbers=not life.numbers))
    else:
        buttons.insert(0, scene.button("reissue", expires_at=life.invite_expires_at))
    return buttons


@action("coach")
def set_numbers(turn: Turn, numbers: bool) -> None:
    require(turn.life.numbers != numbers)
    turn.redraw("customer_page")
    care.set_preference(turn.tx, turn.life, "numbers", numbers)


@action("coach")
def lift_limits(turn: Turn) -> None:
    require(turn.life.live and turn.life.limited)
    turn.redraw("customer_page")
    holds.set_limits(turn.tx, turn.life, False)


@action("coach")
def start_note(turn: Turn) -> None:
    turn.show("note_prompt")


@view
def note_prompt(scene: Scene) -> Post:
    text = scene.about_them("note_prompt")
    return Post(text, on_reply=scene.action("add_note"), asks_for_reply=True)


@action("coach")
def add_note(turn: Turn) -> None:
    require(not turn.update.media, "text_only")
    care.add_note(turn.tx, turn.life, turn.text)
    turn.reply("note_saved")


@action("coach")
def show_history(turn: Turn, before: str | None = None) -> None:
    require(turn.life.live, "ended")
    turn.show("history", before=before)


@view
def history(scene: Scene) -> Post:
    """Each logged day, and how its reply ended."""
    tx, life = scene.tx, scene.life
    logs = tx.days.newest(life.id, scene.args["before"], HISTORY_DAYS + 1)
    shown, targets, parts = logs[:HISTORY_DAYS], targets_of(tx, life), []
    for log in reversed(shown):
        cycle = tx.cycles.answering(life.id, log.on)
        reply = cycle and standing(scene, life, cycle)
        if cycle and cycle.stage is Stage.SENT_AUDITED:
            reply = f"{reply}: {gist(drafts.text_of(tx, life, cycle), 100)}"
        day = day_lines(scene, log, targets, note_length=100)
        parts.append(lines(f"▸ {scene.day(log.on)}", day, reply))
    more = [
        scene.button("show_history", scene.say("button.earlier"), before=str(log.on))
        for log in shown[-1:]
    ]
    text = paragraphs(scene.about_them("history"), *parts or [scene.say("chart.empty")])
    return Post(text, [more] if len(logs) > HISTORY_DAYS else [])
