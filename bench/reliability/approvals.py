"""Every draft in a customer's chat needs a card of its own on which the coach released it."""

from collections import Counter
from collections.abc import Iterator

from bench.reliability.cast import Cast
from bench.reliability.people import Tap, approves_batch, label, say
from bot.screens.cards import RULE

BATCH_RULE = "\n┄┄┄\n"


def drafts_on(card: str) -> list[tuple[str, str]]:
    """The heading and the text of each draft that a card shows."""
    if RULE in card:
        return [(card.partition("\n")[0], card.split(RULE)[1].strip())]
    members = card.rpartition("\n\n")[0].split("\n\n■ ")[1:]
    return [(m.partition("\n")[0], m.split(BATCH_RULE)[1]) for m in members if BATCH_RULE in m]


def _releases(cast: Cast) -> list[tuple[Tap, str, str]]:
    """(tap, heading, text). A tap does not count if it was refused, or was undone after."""
    log, releases, approved = cast.telegram.log, {}, set()
    answers = [call.params for call in log if call.method == "answerCallbackQuery"]
    toasts = {answer["callback_query_id"]: answer.get("text") for answer in reversed(answers)}
    for tap in cast.taps:
        if tap.message.chat is not cast.coach.user.chat:
            continue
        if toasts.get(tap.id) not in (None, say("queue.empty")):
            continue
        for heading, text in drafts_on(tap.shown.text):
            draft = (tap.message.id, heading, text)
            if tap.label == label("approve"):
                approved.add(draft)
            elif tap.label == label("undo") and tap.id in toasts:
                releases.pop(draft, None)
            elif (
                approves_batch(tap.label)
                or tap.label == label("approve_and_send")
                or (tap.label == label("send") and draft in approved)
            ):
                releases.setdefault(draft, (tap, heading, text))
    return list(releases.values())


def check_approvals(
    cast: Cast, drafts: set[str], counts: Counter[str]
) -> Iterator[tuple[str, str]]:
    """`drafts` are those in the record; the ones on any card are added, as erasure takes them."""
    log, coach_id = cast.telegram.log, cast.coach.user.id
    names = {customer.user.id: customer.name for customer in cast.customers}
    cards = (call.params.get("text", "") for call in log if call.chat_id == coach_id)
    drafts = drafts | {text for card in cards for _, text in drafts_on(card)}
    unused, arrived = _releases(cast), set()
    for position, call in enumerate(log):
        text = call.params.get("text")
        if not call.took_effect or call.chat_id in (None, coach_id) or text not in drafts:
            continue
        name = names.get(call.chat_id, "a stranger")
        counts["approved texts delivered"] += 1
        for release in unused:
            tap, heading, released = release
            if released == text and heading.startswith(name) and tap.calls_before <= position:
                unused.remove(release)
                counts["of those, from a batch"] += approves_batch(tap.label)
                break
        else:
            yield "delivered twice" if (name, text) in arrived else "unapproved", f"{name}: {text}"
        arrived.add((name, text))
