"""From an update to its handler, by who sent it and what it is."""

from bot.api.posts import LONGEST_TEXT
from bot.screens import chat, checkins, help, preferences, preview, questions, uploads, welcome
from bot.turn import COMMANDS, Turn
from compiler.fields import SENSITIVE_FIELDS
from lifecycle import holds
from lifecycle.acts import require
from lifecycle.daily import reach
from lifecycle.machines import Phase
from lifecycle.refusals import Refusal, Wait

# An answer to these may well tell of past danger, and is still the answer.
_TOLD_WITH_DANGER = (*SENSITIVE_FIELDS, "allergies", "intolerances")


def route(turn: Turn) -> None:
    update = turn.update
    if not update.private:
        if update.kind == "message" and (update.text or update.media):
            help.tell_stranger(turn, "private_only")
    elif update.kind in ("blocked", "unblocked"):
        _membership(turn)
    elif update.kind == "tap":
        _hear(turn)
        _tap(turn)
    else:
        danger = _hear(turn)
        if len(turn.text) > LONGEST_TEXT:
            raise Refusal("too_long", length=len(turn.text), limit=LONGEST_TEXT)
        if update.command and update.kind == "message":
            _command(turn, *update.command)
        elif turn.role == "coach":
            _from_coach(turn)
        elif turn.role == "customer" and turn.life.live:
            _from_customer(turn, danger)
        elif not danger:
            help.explain_standing(turn)


def refuse(turn: Turn, refusal: Refusal) -> None:
    """The refused decision was rolled back whole, so the message is screened once more."""
    _hear(turn)
    key = f"refused.{refusal.reason}"
    if turn.update.kind == "tap":
        turn.toast, turn.alert = turn.say(key, **refusal.details), refusal.reason != "stale"
    elif turn.role == "stranger":
        help.tell_stranger(turn, key, **refusal.details)
    else:
        turn.reply(key, **refusal.details)


def _hear(turn: Turn) -> bool:
    """What holds for every message, whatever else happens to it. True if it tells of danger."""
    text = "" if turn.update.kind == "tap" else turn.text[: 2 * LONGEST_TEXT]
    if turn.role == "stranger":
        return turn.update.private and help.screen_stranger(turn, text)
    if turn.role == "coach":
        return False
    turn.life.heard_at = turn.tx.now
    reach.regain(turn.tx, turn.life)
    return bool(text) and holds.screen_message(
        turn.tx, turn.life, text, edited=turn.update.kind == "edit"
    )


def _membership(turn: Turn) -> None:
    if turn.role != "customer":
        return
    if turn.update.kind == "blocked":
        reach.lose(turn.tx, turn.life)
    elif reach.regain(turn.tx, turn.life):
        welcome.repeat_prompt(turn)


def _tap(turn: Turn) -> None:
    keyboard, _, index = turn.text.partition(":")
    require(index.isascii() and index.isdecimal())
    found = turn.tx.keyboards.find(keyboard, int(index), turn.chat_id, turn.update.message_id)
    if found is None:
        raise Refusal("stale")
    turn.perform(found)


def _command(turn: Turn, name: str, argument: str) -> None:
    if turn.role == "coach" and name != "back":
        preview.leave(turn)
    elif turn.role == "customer":
        turn.life.typing = None
    if handler := COMMANDS.get((turn.role, name)):
        handler(turn, argument.strip())
    elif turn.role == "stranger":
        help.explain_standing(turn)
    else:
        turn.reply("unknown_command")


def _from_coach(turn: Turn) -> None:
    tx, update = turn.tx, turn.update
    if update.kind == "edit":
        turn.reply("coach_edit_ignored")
    elif not update.content:
        turn.reply("unsupported")
    elif update.reply_to and (link := tx.links.find(turn.chat_id, update.reply_to)):
        turn.perform(link)
    elif update.reply_to and tx.outbox.busy(turn.chat_id):
        raise Wait  # its receipt, and so its meaning, may be on the way
    elif uploads.is_table(update):
        uploads.from_coach(turn)
    elif not preview.receive(turn):
        turn.reply("nothing_sent")


def _from_customer(turn: Turn, danger: bool) -> None:
    life, update = turn.life, turn.update
    asked = life.asking.field if life.asking else None
    active = life.phase is Phase.ACTIVE
    if not update.content:
        turn.reply("unsupported")
    elif update.kind == "edit":
        if not (active and checkins.correct(turn)):
            chat.pass_on_edit(turn)
    elif danger and not (asked in _TOLD_WITH_DANGER and not update.media):
        # The coach's alert shows the words, and they answer no question.
        if not life.consented or update.media:
            chat.pass_on(turn)
        elif active:
            checkins.receive_figures(turn)
    elif life.consented and uploads.is_table(update):
        chat.pass_on(turn)
        uploads.from_customer(turn)
    elif update.reply_to and turn.tx.links.find(turn.chat_id, update.reply_to):
        # Only the coach's own messages are linked here, and an answer to one is conversation.
        chat.pass_on(turn)
        if not (active and checkins.receive_whole(turn)):
            welcome.repeat_prompt(turn)
    elif not update.media and _answers_a_prompt(turn):
        return
    elif active and checkins.receive(turn):
        questions.recall(turn)
    else:
        chat.pass_on(turn)
        if not update.media:
            welcome.repeat_prompt(turn)


def _answers_a_prompt(turn: Turn) -> bool:
    typed_setting = bool(turn.life.typing) and preferences.receive(turn)
    return typed_setting or welcome.receive(turn) or questions.receive(turn)
