"""The peers, as the benchmark starts them and reads what they stored."""

import asyncio
import json
import pickle
import shutil
import socket
import sys
from collections.abc import Sequence
from importlib.util import find_spec

from bench.speed.bots import Answers, Bot, Command, Kkini
from bench.speed.options import Options
from bench.speed.processes import DEADLINE, Failed, spawn
from bench.speed.stores import Practice, Stores
from bot.screens.questions import numbered
from compiler import wording
from compiler.fields import FIELD_NAMES
from fakes.telegram.people import User


def require_installed() -> None:
    if not (find_spec("aiogram") and find_spec("redis")):
        raise Failed("aiogram or redis is missing. `make bench` installs the `bench` extra.")
    if not shutil.which("redis-server"):
        raise Failed(
            "redis-server is not on the PATH, and the aiogram peer needs it."
            " Install it (on Debian: apt install redis-server); the benchmark starts its own."
        )


class Peer(Bot):
    async def admit(self, customers: int) -> list[User]:
        users = [self.telegram.user(next(self._joined), "고객") for _ in range(customers)]
        for user in users:
            user.send("/start")
        await asyncio.gather(*(user.expect(deadline=DEADLINE) for user in users))
        await self.settle()
        return users

    async def _prepare(self) -> None:
        texts = [numbered(field, wording.prompt(field, "ko")) for field in FIELD_NAMES]
        questions = {"fields": FIELD_NAMES, "texts": [*texts, "고마워요!"]}
        (self.folder / "questions.json").write_text(json.dumps(questions))

    def _module(self, name: str, **settings: object) -> Command:
        settings |= {"BENCH_URL": self.url, "BENCH_TOKEN": self.telegram.token}
        return (sys.executable, "-m", f"bench.speed.peers.{name}"), settings


class Conversation(Peer):
    name = "ConversationHandler"

    def __init__(self, at_once: int, *, latency: float) -> None:
        super().__init__(latency=latency)
        self._at_once = at_once

    def stored(self, users: Sequence[User]) -> list[Answers]:
        path = self.folder / "state.pickle"
        kept = pickle.loads(path.read_bytes())["user_data"] if path.exists() else {}
        return [kept.get(user.id, {}) for user in users]

    def _command(self) -> Command:
        return self._module("conversation", BENCH_AT_ONCE=self._at_once)


class Fsm(Peer):
    name = "aiogram on Redis"

    def stored(self, users: Sequence[User]) -> list[Answers]:
        from redis import Redis

        with Redis.from_url(self._redis) as redis:
            kept = redis.mget([f"fsm:{user.id}:{user.id}:data" for user in users])
        return [json.loads(answers or "{}") for answers in kept]

    async def _prepare(self) -> None:
        await super()._prepare()
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
        command += ["--appendonly", "yes", "--appendfsync", "always"]
        redis = await self._stack.enter_async_context(spawn(command, self.folder, {}, "redis.log"))
        async with asyncio.timeout(DEADLINE):
            while "Ready to accept connections" not in redis.last_words():
                if redis.child.returncode is not None:
                    raise Failed(f"redis-server ended as it started:\n{redis.last_words()}")
                await asyncio.sleep(0.02)
        self.helpers, self._redis = [redis], f"redis://127.0.0.1:{port}"

    def _command(self) -> Command:
        return self._module("fsm", BENCH_REDIS=self._redis)


class Echo(Peer):
    name = "echo (ceiling)"
    asks = False

    def stored(self, users: Sequence[User]) -> list[Answers]:
        return [{} for _ in users]

    def _command(self) -> Command:
        return self._module("echo")


def entered(
    options: Options, shelf: Stores, customers: int, latency: float = 0, profile: str | None = None
) -> dict[str, Bot]:
    """A new one of each bot that was asked for, with room for this many customers."""
    bots = {
        "kkini": Kkini(shelf, Practice(joined=customers), latency=latency, profile=profile),
        "aiogram": Fsm(latency=latency),
        "conversation": Conversation(options.handlers, latency=latency),
        "echo": Echo(latency=latency),
    }
    return {key: bots[key] for key in options.bots}
