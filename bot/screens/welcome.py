"""Coming in: /start, the language, the consents, and the first day's greeting."""

import hmac
from urllib.parse import urlsplit

from bot.api.posts import Button, Post
from bot.scene import Scene, notices, view
from bot.screens import help
from bot.turn import Turn, action, command
from bot.words import Words, paragraphs
from compiler.catalogue import LANGUAGES, Language
from compiler.digests import digest
from lifecycle.acts import require
from lifecycle.daily import care
from lifecycle.intake import asking, consents, invites
from lifecycle.state import Coach

notices("nudge")


@view
def starts_later(scene: Scene) -> Post | None:
    day = scene.life.planned_starts_on
    return Post(scene.say("starts_later", day=scene.day(day))) if day else None


@command("start", "coach")
def start_coach(turn: Turn, code: str) -> None:
    turn.calls.append(help.chat_menu("coach", turn.language, turn.chat_id))
    if code and turn.tx.lifecycles.invited_with(code):
        turn.reply("own_invite")
    else:
        turn.show("help")


@command("start", "stranger", "customer")
def start(turn: Turn, code: str) -> None:
    if turn.role == "stranger" and _claims(turn, code):
        turn.role = "coach"
        turn.reply("claimed", id=turn.chat_id)
        start_coach(turn, "")
    elif code and not _own_used_link(turn, code):
        life = invites.join(turn.tx, code, turn.chat_id, turn.update.sent_at, turn.update_id)
        turn.role, turn.subject = "customer", life
    elif turn.role == "stranger" or not turn.life.live:
        help.explain_standing(turn)
    elif not repeat_prompt(turn):
        turn.show("help")


def _own_used_link(turn: Turn, code: str) -> bool:
    """A customer who opens their link again just wants to go on."""
    return bool(turn.subject and turn.subject.live and not turn.tx.lifecycles.invited_with(code))


def _claims(turn: Turn, code: str) -> bool:
    expected = turn.setup.claim_code
    if not expected or turn.tx.coaches.active():
        return False
    if not hmac.compare_digest(code.encode(), expected.encode()):
        return False
    coach = turn.tx.coaches.find(turn.chat_id) or turn.tx.coaches.add(Coach(id=turn.chat_id))
    coach.active = coach.claimed = True
    return True


def receive(turn: Turn) -> bool:
    """A consent takes its button, which binds the notice that was read. A typed yes is told so."""
    if not (consents.pending(turn.tx, turn.life) and turn.says_only("yes_words")):
        return False
    turn.reply("consent.use_button")
    return repeat_prompt(turn)


def repeat_prompt(turn: Turn) -> bool:
    """Shows again what the customer is being asked. False if that is nothing."""
    tx, life = turn.tx, turn.life
    if consents.pending(tx, life):
        consents.go_on(tx, life)
        return True
    asking.repeat(tx, life)
    return life.asking is not None


def notice_of(scene: Scene, name: str) -> str:
    settings = scene.setup.settings
    text = scene.about_them(
        f"consent.{name}",
        archive_days=settings.archive_days,
        backup_days=settings.backup_days,
        model=settings.model_name,
        host=urlsplit(settings.model_url or "").hostname,
    )
    return paragraphs(text, settings.privacy_notice if name != "health" else None)


def consent_buttons(scene: Scene, name: str) -> list[Button]:
    bound = {"name": name, "notice": digest(notice_of(scene, name))}
    return [
        scene.button("give_consent", scene.say("button.agree"), given=True, **bound),
        scene.button("give_consent", scene.say("button.decline"), given=False, **bound),
    ]


@view
def consent(scene: Scene) -> Post | None:
    name = scene.args.get("name") or consents.pending(scene.tx, scene.life)
    if name is None:
        return None
    languages = [
        scene.button("read_in", Words(language).say("language"), language=language)
        for language in LANGUAGES
        if language != scene.language and name == consents.REQUIRED[0]
    ]
    return Post(notice_of(scene, name), [consent_buttons(scene, name), languages])


@action("customer")
def read_in(turn: Turn, language: Language) -> None:
    require(consents.pending(turn.tx, turn.life) == consents.REQUIRED[0])
    care.set_preference(turn.tx, turn.life, "language", language)
    turn.calls.append(help.chat_menu("customer", language, turn.chat_id))
    turn.redraw("consent")


@action("customer")
def give_consent(turn: Turn, name: str, given: bool, notice: str) -> None:
    if given or name not in consents.REQUIRED:
        turn.redraw("consent_answered", name=name, given=given)
    consents.answer(turn.tx, turn.life, name, given, notice)


@view
def consent_answered(scene: Scene) -> Post:
    answer = scene.say("consent.given" if scene.args["given"] else "consent.declined")
    return Post(paragraphs(notice_of(scene, scene.args["name"]), answer))


@view
def consent_needed(scene: Scene) -> Post:
    return Post(scene.say("consent_needed"), titled=False)


@view
def welcome(scene: Scene) -> Post:
    life = scene.life
    zone = scene.zone(life.timezone)
    reminder = life.reminder and scene.say(
        "welcome.reminder", time=f"{life.reminder:%H:%M}", zone=zone
    )
    how = scene.about_them("welcome" if life.numbers else "welcome.no_numbers")
    return Post(paragraphs(how, reminder), [[scene.button("open_settings")]])
