"""The promises, judged by what the stand-in Telegram saw. The bot's record is the accused."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from audit.verify import verify
from bench.reliability.approvals import check_approvals
from bench.reliability.calm import has_left
from bench.reliability.people import say
from bench.reliability.world import World
from fakes.telegram.faults import Fault

Finding = tuple[str, str]  # one of KINDS, and what was seen
KINDS = (
    *("lost", "applied twice", "delivered twice", "unapproved", "stalled"),
    *("unexplained", "untold", "set aside", "error", "record"),
)
_KEEPS_A_TEXT = {
    "customer_message": "message",
    "coach_message": "message",
    "queue": "checkin",
    "edit": "text",
}


@dataclass
class Verdict:
    findings: list[Finding] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


class Record:
    def __init__(self, world: World) -> None:
        db = world.db
        self.events = [
            {**json.loads(body), "seq": seq}
            for seq, body in db.execute("SELECT seq, body FROM events ORDER BY seq")
        ]
        query = "SELECT digest, json_extract(body, '$.text') AS text FROM blobs WHERE text NOT NULL"
        self.texts: dict[str, str] = dict(db.execute(query))
        self.chats: dict[str, int | None] = dict(db.execute("SELECT id, chat_id FROM lifecycles"))

    def text(self, event: dict, name: str) -> str | None:
        return self.texts.get(event["blobs"].get(name))


def judge(world: World) -> Verdict:
    record, counts = Record(world), Counter[str]()
    drafts = {record.text(e, "text") for e in record.events if e["cycle"]} - {None}
    findings = [
        *_updates(world, counts),
        *_texts(world, record),
        *check_approvals(world.cast, drafts, counts),
        *_coach_messages(world, record, counts),
        *_outcomes(world, record, counts),
        *(("record", str(finding)) for finding in verify(world.folder.path).findings),
    ]
    if (integrity := world.db.execute("PRAGMA integrity_check").fetchall()) != [("ok",)]:
        findings.append(("record", str(integrity)))
    counts.update(f"fault {call.fault.name}" for call in world.telegram.log if call.fault)
    counts["taps that expired"] = sum("callback_query" in u for u in world.telegram.expired)
    return Verdict(findings, counts)


def _updates(world: World, counts: Counter[str]) -> Iterator[Finding]:
    """One that is ignored leaves no trace, and so may be ignored again."""
    seen = Counter(world.db.execute("SELECT update_id, state FROM witnessed"))
    counts["updates confirmed"] = len(world.telegram.confirmed)
    for update in world.telegram.confirmed:
        id = update["update_id"]
        if seen[id, "set_aside"]:
            yield "set aside", str(update)
        elif seen[id, "done"] > 1:
            yield "applied twice", str(update)
        elif not seen[id, "done"] and not seen[id, "ignored"]:
            yield "lost", str(update)


def _texts(world: World, record: Record) -> Iterator[Finding]:
    """Leaving the inbox is not yet an effect: each text must be in the record, and only once."""
    kept = Counter(
        (event["lifecycle"], record.text(event, _KEEPS_A_TEXT[event["type"]]))
        for before, event in pairwise(record.events)
        if event["type"] in _KEEPS_A_TEXT and not _is_carried(before, event)
    )
    most = {text: count for (_, text), count in reversed(kept.most_common())}
    confirmed = {update["update_id"] for update in world.telegram.confirmed}
    staying = {c.user.id for c in world.cast.customers if not has_left(world, c)}
    for said in world.cast.said:
        owed = said.certain and said.update["update_id"] in confirmed
        if most.get(said.text, 0) > 1:
            yield "applied twice", said.text
        elif owed and said.message.chat.id in staying:
            if said.text not in most:
                yield "lost", f"not in the record: {said.text}"
            elif said.kind == "chat" and not _coach_was_shown(world, said.text):
                yield "lost", f"not passed on: {said.text}"


def _is_carried(before: dict, event: dict) -> bool:
    """A reply that replaces another takes over the coach's text, as soon as it is drafted."""
    drafted = before["type"] in ("draft", "fail_generation") and event["type"] == "edit"
    return drafted and (before["cycle"], before["at"]) == (event["cycle"], event["at"])


def _coach_was_shown(world: World, *words: str) -> bool:
    """Or would have been, had Telegram not refused the message."""
    return any(
        all(word in call.params.get("text", "") for word in words)
        for call in world.telegram.log
        if call.chat_id == world.cast.coach.user.id
        and (call.took_effect or call.fault is Fault.BAD_REQUEST)
    )


def _coach_messages(world: World, record: Record, counts: Counter[str]) -> Iterator[Finding]:
    written = {s.text: s for s in world.cast.said if s.kind in ("reply", "broadcast")}
    heading = say("from_coach") + "\n"
    for customer in world.cast.customers:
        texts = (message.text for message in customer.user.received)
        arrived = Counter(text.removeprefix(heading) for text in texts if text.startswith(heading))
        counts["coach's messages delivered"] += len(arrived)
        for text, copies in arrived.items():
            said = written.get(text)
            if copies > 1:
                yield "delivered twice", f"to {customer.name}: {text}"
            if said is None or (
                (to := said.message.reply_to)
                and not any(customer.name in shown.text for shown in (to.content, *to.versions))
            ):
                yield "unapproved", f"not written to {customer.name}: {text}"
        if has_left(world, customer):
            continue
        for event in record.events:
            theirs = record.chats[event["lifecycle"]] == customer.user.id
            if theirs and event["type"] == "coach_message":
                text = record.text(event, "message")
                if not arrived[text] and not _coach_was_shown(world, f"“{text}”", customer.name):
                    yield "untold", f"never reached {customer.name}: {text}"


def _outcomes(world: World, record: Record, counts: Counter[str]) -> Iterator[Finding]:
    """Each receipt is true, and each unknown has a crash or a fault of its own behind it."""
    doubtful = [
        call
        for call in world.telegram.log
        if call.method == "sendMessage" and call.fault and call.fault.is_ambiguous
    ]
    users = {customer.user.id: customer.user for customer in world.cast.customers}
    revisions = {(event["lifecycle"], event["revision"]): event for event in record.events}
    begun: dict[object, dict] = {}
    for event in record.events:
        type, life, data = event["type"], event["lifecycle"], event["data"]
        send, chat = (life, event["cycle"], data.get("written")), record.chats[life]
        if type in ("attempt", "attempt_message", "invite", "reissue"):
            begun[send] = event
        elif type == "receipt" and chat is not None:
            message = users[chat].chat.messages.get(data["message"])
            if message is None or message.text != record.text(begun[send], "text"):
                yield "lost", f"the receipt of event {event['seq']} is for no such message"
        elif type in ("lose_receipt", "lose_invite") or data.get("result") == "unknown":
            if type == "lose_invite":
                chat, text = world.cast.coach.user.id, "?start="
            elif type == "lose_receipt":
                text = record.text(begun[send], "text")
            else:
                text = record.text(revisions[life, data["written"]], "message")
            # Erasure takes the chat and the text, and then any such fault has to do.
            faults = (
                call
                for call in doubtful
                if chat in (None, call.chat_id) and (text or "") in call.params["text"]
            )
            if any(begun[send]["seq"] <= crash < event["seq"] for crash in world.crashes):
                counts["unknown after a crash"] += 1
            elif fault := next(faults, None):
                doubtful.remove(fault)
                counts["unknown after a fault"] += 1
            else:
                yield "unexplained", f"{type}, event {event['seq']}"
