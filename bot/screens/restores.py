"""What coaches and customers hear after the database was put back from a backup."""

from bot.api.posts import Post
from bot.scene import Scene, notices, view
from bot.words import paragraphs
from lifecycle.machines import INVITING

notices("going_back")


@view
def restored(scene: Scene) -> Post:
    tx, args = scene.tx, scene.args
    since, until = (scene.moment(args[end], tx.policy.timezone) for end in ("since", "until"))
    lives = map(tx.lifecycles.get, args["look_at"])
    names = sorted(
        life.name for life in lives if life.live and life.coach_id == scene.intent.chat_id
    )
    text = paragraphs(
        scene.say("restored", since=since, until=until),
        names and scene.say("restored.look_at", names=", ".join(names)),
        None if args["journal_found"] else scene.say("restored.no_journal"),
        scene.say("restored.buttons"),
    )
    return Post(text, loud=True)


@view
def invite_voided(scene: Scene) -> Post | None:
    life = scene.life
    if life.phase not in INVITING or life.invite_code is not None:
        return None
    button = scene.button("reissue", expires_at=life.invite_expires_at)
    return Post(scene.about_them("invite_voided"), [[button]])
