"""A check-in item by item, and the one question that an unclear one-line check-in gets."""

from datetime import date

from compiler import questions
from compiler.checkin import CHECKIN_FIELDS, Checkin, read_checkin, read_item
from compiler.digests import Json
from lifecycle import calendar
from lifecycle.acts import plan, require, require_active, tell_customer
from lifecycle.daily import chat, checkins
from lifecycle.refusals import Refusal
from lifecycle.state import Entry, Lifecycle, Wizard
from lifecycle.store.tx import Tx

LEFT_AFTER = calendar.HOUR  # then what was entered is saved, and typing is a check-in again
LETTERS_OF_A_SLIP = 6  # an unread reply with more is worth the coach's reading


def start(tx: Tx, life: Lifecycle, day: date) -> None:
    require_active(life)
    finish(tx, life)
    life.wizard = Wizard(on=day, fields=list(CHECKIN_FIELDS))
    ask(tx, life, life.wizard)


def follow_up(tx: Tx, life: Lifecycle, day: date, checkin: Checkin) -> None:
    """Asks once about each item of a line that was not understood."""
    asked = {issue.field: _question(life, checkin, issue.field) for issue in checkin.issues}
    fields = [field for field in asked if field in CHECKIN_FIELDS]
    if not fields:
        tell_customer(tx, life, "checkin_unclear", question=next(iter(asked.values())))
        return
    life.wizard = Wizard(on=day, fields=fields, doubted=checkin.doubted, follow_up=True)
    life.wizard.unclear = asked
    ask(tx, life, life.wizard)


def _question(life: Lifecycle, checkin: Checkin, field: str) -> str:
    issue = next(issue for issue in checkin.issues if issue.field == field)
    return questions.Delivery(questions.render(issue, life.language)).text


def ask(tx: Tx, life: Lifecycle, wizard: Wizard) -> None:
    wizard.serial = life.next_serial()
    tell_customer(tx, life, "wizard_step", serial=wizard.serial)
    plan(tx, life, "leave_wizard", tx.now + LEFT_AFTER)


def current(life: Lifecycle, serial: int) -> Wizard:
    if life.wizard is None or life.wizard.serial != serial or not life.live:
        raise Refusal("stale")
    return life.wizard


def receive(tx: Tx, life: Lifecycle, wizard: Wizard, text: str) -> bool:
    """False if the text is no reply to the step, which ends the wizard."""
    field, weights = wizard.fields[0], checkins.recent_weights(tx, life, wizard.on)
    whole = read_checkin(text, language=life.language, today=wizard.on, recent_weights=weights)
    item = read_item(field, text, language=life.language, recent_weights=weights)
    if item.doubted and item.doubted == wizard.doubted:  # said twice, so it is meant
        confirm(tx, life, wizard)
    elif field != "note" and len(whole.values.keys() - {"note"}) > 1:
        finish(tx, life)
        return False
    elif not item.issues:
        _enter(wizard, item.values)
        step_on(tx, life, wizard)
    elif wizard.follow_up:
        finish(tx, life)
        return False
    elif field in wizard.unclear:  # one question an item; the coach gets the words
        _enter(wizard, {"note": text})
        step_on(tx, life, wizard)
    else:
        if sum(map(str.isalpha, text)) > LETTERS_OF_A_SLIP:
            _enter(wizard, {"note": text})
        wizard.unclear[field] = _question(life, item, item.issues[0].field)
        wizard.doubted = item.doubted
        ask(tx, life, wizard)
    return True


def _enter(wizard: Wizard, values: Json) -> None:
    notes = [known["note"] for known in (wizard.values, values) if "note" in known]
    wizard.values |= values | ({"note": "\n".join(notes)} if notes else {})


def confirm(tx: Tx, life: Lifecycle, wizard: Wizard) -> None:
    wizard.values |= wizard.doubted
    step_on(tx, life, wizard)


def step_on(tx: Tx, life: Lifecycle, wizard: Wizard) -> None:
    field = wizard.fields.pop(0)
    wizard.asked.append(field)
    wizard.unclear.pop(field, None)
    wizard.doubted.pop(field, None)
    while wizard.fields and wizard.fields[0] in wizard.values.keys() - {"note", *wizard.asked}:
        wizard.fields.pop(0)  # "no exercise" also gives the minutes
    if wizard.fields:
        ask(tx, life, wizard)
    elif not finish(tx, life):
        tell_customer(tx, life, "nothing_entered")


def back(tx: Tx, life: Lifecycle, wizard: Wizard) -> None:
    require(wizard.asked, "first_question")
    field = wizard.asked.pop()
    wizard.values.pop(field, None)
    if wizard.follow_up:
        wizard.fields.insert(0, field)
    else:
        wizard.fields = list(CHECKIN_FIELDS[CHECKIN_FIELDS.index(field) :])
        for later in wizard.fields[:-1]:
            wizard.values.pop(later, None)
    ask(tx, life, wizard)


def leave(tx: Tx, life: Lifecycle) -> None:
    """Says so, or the late answer to a step would be read as a check-in of its own."""
    was_open = life.wizard is not None and not life.wizard.follow_up
    finish(tx, life)
    if was_open:
        tell_customer(tx, life, "wizard_closed")


def finish(tx: Tx, life: Lifecycle) -> bool:
    """Ends the wizard, if one is open. True if it had something to save."""
    wizard, life.wizard = life.wizard, None
    tx.jobs.cancel("leave_wizard", life.id)
    if wizard is None or not wizard.values:
        return False
    entry = Entry(values=wizard.values)
    chat.relay_note(tx, life, checkins.add(tx, life, wizard.on, entry), entry)
    tell_customer(tx, life, "checkin_saved", day=str(wizard.on), values=wizard.values)
    return True
