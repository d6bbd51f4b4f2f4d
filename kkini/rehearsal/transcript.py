"""What is seen of one run from outside the bot, in order: commits, updates, calls and acts."""

from collections.abc import Callable
from typing import Any

from compiler.digests import Json
from fakes.telegram.faults import Call
from lifecycle.store.tx import Tx


class Transcript:
    def __init__(self) -> None:
        self.lifecycle: str | None = None
        self.revision = 0
        self._lines: list[Json] = []
        self._calls: list[tuple[Json, Call]] = []

    def add(self, kind: str, **rest: Any) -> Json:
        line = {"n": len(self._lines) + 1, "kind": kind, "revision": self.revision, **rest}
        self._lines.append(line)
        return line

    def act(self, act: str, given: Json | None = None, result: object = None) -> None:
        self.add("act", act=act, given=given or {}, result=result)

    def committed(self, tx: Tx) -> None:
        event = tx.events.last()
        if event is not None and event["revision"] != self.revision:
            id = event["lifecycle"]
            self.lifecycle, self.revision = id, event["revision"]
            outbox = sorted(i.kind for i in tx.outbox.all() if i.lifecycle_id == id)
            self.add("commit", jobs=sorted(job.kind for job in tx.jobs.of(id)), outbox=outbox)

    def arrived(self, call: Call) -> None:
        """It takes its place now. How it ended is filled in when the lines are read."""
        if call.method.startswith(("send", "edit")) and call.method != "sendChatAction":
            self._calls.append((self.add("call"), call))

    def lines(self, wanted: Callable[[Json], object] | None = None, **equal: Any) -> list[Json]:
        for line, call in self._calls:
            line |= _described(call)
        return [
            line
            for line in self._lines
            if equal.items() <= line.items() and (wanted is None or wanted(line))
        ]


def labels(params: Json) -> list[str]:
    rows = (params.get("reply_markup") or {}).get("inline_keyboard", [])
    return [button["text"] for row in rows for button in row]


def _described(call: Call) -> Json:
    params, made = call.params, call.result if isinstance(call.result, dict) else {}
    return {
        "method": call.method,
        "chat": call.chat_id,
        "message": params.get("message_id", made.get("message_id")),
        "text": params.get("text") or params.get("caption") or "",
        "buttons": labels(params),
        "took_effect": call.took_effect,
        "fault": call.fault and call.fault.name,
    }
