"""The coach's side of an invite."""

import io
import re

import segno

from bot.api.posts import Post, Upload
from bot.dates import DATE, read_date
from bot.scene import Scene, notices, view
from bot.turn import Turn, action, command
from bot.words import paragraphs
from lifecycle import calendar
from lifecycle.acts import require
from lifecycle.intake import invites
from lifecycle.refusals import Refusal

_ENDS_IN_A_DATE = re.compile(rf"(?:(.*?) )??({DATE})(?:부터)?", re.IGNORECASE)

notices("joined", "consent_declined")


@command("invite", "coach")
def invite_someone(turn: Turn, argument: str) -> None:
    name, starts_on = " ".join(argument.split()), None
    if dated := _ENDS_IN_A_DATE.fullmatch(name):
        today = calendar.local(turn.tx.now, turn.tx.policy.timezone).date()
        name, starts_on = dated[1] or "", read_date(dated[2], today, turn.language)
        require(starts_on, "no_such_date")
    invites.prepare(turn.tx, turn.chat_id, name, starts_on)


@view
def invite(scene: Scene) -> Post:
    """Worded for the customer, so that the coach can paste it whole into any messenger."""
    life = scene.life
    until = scene.moment(life.invite_expires_at, life.timezone)
    link = scene.setup.link(life.invite_code)
    starts = life.planned_starts_on and scene.say(
        "invite.starts", day=scene.day(life.planned_starts_on)
    )
    return Post(paragraphs(scene.about_them("invite", until=until), starts, link), titled=False)


@view
def invite_qr(scene: Scene) -> Post | None:
    if scene.life.invite_code is None:
        return None
    picture = io.BytesIO()
    segno.make_qr(scene.setup.link(scene.life.invite_code)).save(picture, kind="png", scale=10)
    namesakes = scene.tx.lifecycles.count_named(scene.life.coach_id, scene.life.name)
    twin = scene.say("invite.same_name") if namesakes > 1 else None
    text = paragraphs(scene.about_them("invite_qr"), twin)
    return Post(text, upload=Upload("photo", "invite.png", picture.getvalue()))


@view
def invite_unknown(scene: Scene) -> Post | None:
    if scene.life.invite_code is None:
        return None
    button = scene.button("reissue", expires_at=scene.life.invite_expires_at)
    return Post(scene.about_them("invite_unknown"), [[button]])


@action("coach")
def reissue(turn: Turn, expires_at: float) -> None:
    if turn.life.invite_expires_at != expires_at:
        raise Refusal("stale")
    invites.issue(turn.tx, turn.life)
    turn.toast = turn.say("reissued")
