"""One run: a fresh data folder, one customer, and a transcript of all that happens to them."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from compiler.digests import Json
from fakes.clock import FakeClock
from fakes.model import FakeModel
from fakes.telegram.chats import Message
from fakes.telegram.faults import Fault
from fakes.telegram.people import User
from fakes.telegram.server import FakeTelegram
from kkini import golden
from kkini.rehearsal.checks import one, same
from kkini.rehearsal.fixture import MODEL
from kkini.rehearsal.transcript import Transcript
from kkini.sandbox import Sandbox
from lifecycle.refusals import Refusal
from lifecycle.state import Lifecycle
from lifecycle.store.database import connect_read_only
from lifecycle.store.tx import Tx

CUSTOMER_ID = 2_000_001


@dataclass(frozen=True)
class Record:
    """What outlives a run's data folder."""

    lifecycle: str
    secret: str
    events: list[Json]
    blobs: dict[str, Json]
    transcript: list[Json]
    archives: dict[str, bytes]


class Run(Sandbox):
    def __init__(
        self, folder: Path, telegram: FakeTelegram, model: FakeModel, build: str, **settings: Any
    ) -> None:
        super().__init__(folder, telegram, model=model.transport(), build=build, **settings)
        if "telegram_url" in settings:
            self._outside = replace(self._outside, telegram=None, model=None)
        self.model = model
        self.customer = telegram.user(CUSTOMER_ID, "Customer")
        self.transcript = Transcript()
        self.faults: dict[tuple[str, int], Fault] = {}  # by method and chat
        self.errors_expected = False
        self._connections = ExitStack()
        telegram.choose_fault = self._arrived

    @classmethod
    @asynccontextmanager
    async def open(
        cls, build: str, *, with_model: bool = False, over_http: bool = False
    ) -> AsyncIterator["Run"]:
        telegram, model = FakeTelegram(FakeClock(golden.START)), FakeModel()
        settings: Json = {}
        async with AsyncExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="kkini-rehearsal-")))
            stack.push_async_callback(telegram.stop)
            stack.push_async_callback(model.stop)
            if over_http:
                settings["telegram_url"] = await telegram.start()
            if with_model:
                settings |= MODEL
            if with_model and over_http:
                settings["model_url"] = await model.start()
            yield await stack.enter_async_context(cls(folder, telegram, model, build, **settings))

    def _arrived(self, method: str, params: Json) -> Fault | None:
        self.transcript.arrived(self.telegram.log[-1])
        return self.faults.get((method, params.get("chat_id", 0)))

    # Acting

    async def start(self) -> None:
        await super().start()
        store = self.service.store
        # Kept open, because it reads after every commit.
        db = self._connections.enter_context(closing(connect_read_only(store.folder.database)))

        def committed() -> None:
            self.transcript.committed(Tx(db, store.policy, self.clock.now()))

        store.listeners.append(committed)
        committed()

    async def crash(self) -> None:
        with self._connections:
            await super().crash()

    async def restart(self) -> None:
        """Whatever was wrong with Telegram is over by then."""
        await self.crash()
        self.transcript.act("crash")
        self.faults.clear()
        self.transcript.act("restart")
        await self.start()
        await self.settle()

    def write(self, user: User, text: str, reply_to: Message | None = None) -> Message:
        """Without waiting for what follows."""
        message = user.send(text, reply_to)
        self._note(message.update, user, message.id, text=text)
        return message

    async def send(self, user: User, text: str, reply_to: Message | None = None) -> Message:
        message = self.write(user, text, reply_to)
        await self.settle()
        return message

    async def tap(self, user: User, label: str, message: Message | None = None) -> Json:
        return await self._tapped(user.tap(label, message), user, label)

    async def replay(self, tap: Json, label: str) -> None:
        """Telegram repeats the coach's tap, and then the coach taps that old button again."""
        self.telegram.repeat(tap)
        await self._tapped(tap, self.coach, label)
        query = tap["callback_query"]
        card = self.coach.chat.messages[query["message"]["message_id"]]
        await self._tapped(self.coach.tap_data(query["data"], card), self.coach, label)

    async def _tapped(self, update: Json, user: User, label: str) -> Json:
        self._note(update, user, update["callback_query"]["message"]["message_id"], button=label)
        await self.settle()
        return update

    def _note(self, update: Json, user: User, message: int, **did: str) -> None:
        said = {"text": None, "button": None, **did}
        self.transcript.add(
            "update", update=update["update_id"], chat=user.id, message=message, **said
        )

    async def decide(self, act: str, given: Json, decision: Callable[[Tx, Lifecycle], None]) -> str:
        """Asks for a decision that no button would offer."""
        try:
            await self.service.engine.commit(lambda tx: decision(tx, self.life(tx)))
            result = "accepted"
        except Refusal as refusal:
            result = refusal.reason
        self.transcript.act(act, given, result)
        await self.settle()
        return result

    # Looking

    def life(self, tx: Tx) -> Lifecycle:
        return tx.lifecycles.get(self.transcript.lifecycle)

    @property
    def revision(self) -> int:
        return self.transcript.revision

    def events(self, type: str | None = None) -> list[Json]:
        events = self.read(lambda tx: list(tx.events.of(self.life(tx).id)))
        return [event for event in events if type in (None, event["type"])]

    def event(self, type: str) -> Json:
        return one(f"`{type}` events", self.events(type))

    def blob(self, event: Json, name: str) -> Json:
        return self.read(lambda tx: tx.blobs.get(self.life(tx), event["blobs"][name]))

    def calls(self, to: User, containing: str = "", **equal: Any) -> list[Json]:
        return self.transcript.lines(
            lambda line: containing in line["text"], kind="call", chat=to.id, **equal
        )

    def window(self, before: int, *types: str, after: int | None = None) -> Json:
        """Exactly these events have followed `before`."""
        after = after or self.revision
        found = [event["type"] for event in self.events()[before:after]]
        same(f"the events after revision {before}", found, list(types))
        return {"before": before, "after": after, "events": found}

    def archives(self) -> dict[str, bytes]:
        folder = self.settings.folder.path
        paths = sorted(folder.glob("archives/*"))
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

    def left(self) -> Json:
        return self.read(
            lambda tx: {
                "lifecycles": sum(tx.lifecycles.count_by_phase().values()),
                "inbox": tx.inbox.count("pending") + tx.inbox.count("set_aside"),
                "outbox": tx.outbox.count(),
                "keyboards": tx.keyboards.count(self.life(tx).id),
                "open_cycles": len(tx.cycles.all_open()),
                "tasks": len(self.service.engine.tasks),
                "jobs": sorted(job.kind for job in tx.jobs.of(self.life(tx).id)),
                "archives": list(self.archives()),
            }
        )

    def model_calls(self) -> list[str]:
        return [json.loads(r["messages"][-1]["content"])["task"] for r in self.model.requests]

    def end(self) -> Record:
        self.transcript.add("end", left=self.left(), model_calls=self.model_calls())
        life = self.read(self.life)
        blobs = self.read(lambda tx: dict(tx.blobs.of(life.id)))
        lines = [{"lifecycle": life.id, **line} for line in self.transcript.lines()]
        return Record(life.id, life.secret, self.events(), blobs, lines, self.archives())
