"""The demo's web page: two phones on the stand-in Telegram, kept live by server-sent events."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, Field, ValidationError

from compiler.catalogue import Catalogue, Language
from compiler.digests import Json
from fakes.telegram.chats import Message
from fakes.telegram.delivery import LOOPBACK
from fakes.telegram.limits import TEXT_CHARACTERS
from fakes.telegram.people import User
from fakes.telegram.server import FakeTelegram
from fakes.telegram.signals import Signal
from kkini.demo import samples
from kkini.demo.phones import phone
from kkini.demo.steps import STEPS, guide

STATIC = Path(__file__).parent / "static"
WORDS = Catalogue("kkini.demo", "page")
DAY_SECONDS = 24 * 3600
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

Body = TypeVar("Body", bound=BaseModel)


def make_app(
    telegram: FakeTelegram,
    coach: User,
    customers: Sequence[User],
    *,
    status: Callable[[int], Awaitable[Json]],
    changed: Signal,
    next_day: Callable[[], None],
    language: Language,
    timezone: str = "Asia/Seoul",
    picture: Callable[[bytes], Awaitable[bytes]] | None = None,
) -> web.Application:
    """Call `changed.notify()` after a commit, and the page asks for `status` again."""
    page = _Page(telegram, coach, customers, status, changed, next_day, language, timezone, picture)
    app = web.Application(middlewares=[_only_this_machine])
    app.add_routes(
        [
            web.get("/", page.index),
            web.static("/static", STATIC),
            web.get("/setup", page.setup),
            web.get(r"/events/{user:\d+}", page.events),
            web.get(r"/chats/{user:\d+}/files/{message:\d+}", page.file),
            web.post(r"/chats/{user:\d+}/send", page.send),
            web.post(r"/chats/{user:\d+}/tap", page.tap),
            web.post(r"/chats/{user:\d+}/photo", page.photo),
            web.post("/next-day", page.skip_day),
        ]
    )
    app.on_response_prepare.append(_add_headers)
    app.on_shutdown.append(page.close)
    return app


@web.middleware
async def _only_this_machine(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Another site must not work the phones, by a cross-site request or by rebinding its name."""
    own_origin = f"http://{request.host}"
    if request.url.host not in LOOPBACK or request.headers.get("Origin", own_origin) != own_origin:
        raise web.HTTPForbidden(text="The demo answers only its own page, on this machine.")
    return await handler(request)


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)


class _Typed(BaseModel):
    text: str = Field(min_length=1, max_length=TEXT_CHARACTERS)
    reply_to: int | None = None


class _Tapped(BaseModel):
    message: int
    data: str


@dataclass
class _Page:
    telegram: FakeTelegram
    coach: User
    customers: Sequence[User]
    status: Callable[[int], Awaitable[Json]]
    changed: Signal
    next_day: Callable[[], None]
    language: Language
    timezone: str
    picture: Callable[[bytes], Awaitable[bytes]] | None
    closed: bool = False

    async def index(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(STATIC / "index.html")

    async def setup(self, request: web.Request) -> web.Response:
        return web.json_response(
            {
                "language": self.language,
                "timezone": self.timezone,
                "words": WORDS.messages(self.language),
                "steps": STEPS,
                "botLink": self._bot_link,
                "customers": [{"id": user.id, "name": user.name} for user in self.customers],
            }
        )

    async def events(self, request: web.Request) -> web.StreamResponse:
        """The whole scene, again whenever it differs."""
        customer, stale, shown = self._user(request), asyncio.Event(), ""
        stream = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        with (
            self.changed.watched_by(stale),
            self.telegram.changed.watched_by(stale),
            suppress(ConnectionError),
        ):
            await stream.prepare(request)
            while not self.closed and request.transport:
                stale.clear()
                if (scene := json.dumps(await self._scene(customer))) != shown:
                    await stream.write(f"data: {scene}\n\n".encode())
                    shown = scene
                await stale.wait()
        return stream

    async def file(self, request: web.Request) -> web.Response:
        file = _message(self._user(request), int(request.match_info["message"])).attachment
        if file is None:
            raise web.HTTPNotFound(text="That message has no file.")
        if file.kind == "photo":
            data = await self.picture(file.data) if self.picture else file.data
            image = "image/png" if data.startswith(b"\x89PNG") else "image/jpeg"
            return web.Response(body=data, content_type=image)
        download = f"attachment; filename*=UTF-8''{quote(file.name)}"
        return web.Response(body=file.data, headers={"Content-Disposition": download})

    async def send(self, request: web.Request) -> web.Response:
        user, typed = self._user(request), await _body(request, _Typed)
        user.send(typed.text, user.chat.messages.get(typed.reply_to or 0))
        return web.Response(status=204)

    async def tap(self, request: web.Request) -> web.Response:
        user, tapped = self._user(request), await _body(request, _Tapped)
        user.tap_data(tapped.data, _message(user, tapped.message))
        return web.Response(status=204)

    async def photo(self, request: web.Request) -> web.Response:
        self._user(request).send_photo(samples.MEAL_PHOTO)
        return web.Response(status=204)

    async def skip_day(self, request: web.Request) -> web.Response:
        self.next_day()
        self.changed.notify()
        return web.Response(status=204)

    async def close(self, app: web.Application) -> None:
        self.closed = True
        self.changed.notify()

    @property
    def _bot_link(self) -> str:
        return f"t.me/{self.telegram.username}?start="

    async def _scene(self, customer: User) -> Json:
        status = await self.status(customer.id)
        link_waiting = any(self._bot_link in message.text for message in self.coach.received[-3:])
        now = int(self.telegram.clock.now())
        new_day = all(now - m.date >= DAY_SECONDS for m in customer.messages if not m.from_bot)
        return {
            "today": now - now % 60,
            "phase": status["phase"],
            "cycle": status["cycle"],
            "field": status["field"],
            **guide(status, link_waiting=link_waiting, new_day=new_day)._asdict(),
            "coach": phone(self.coach, samples.for_coach(status, self.language)),
            "customer": phone(customer, samples.for_customer(status, customer)),
        }

    def _user(self, request: web.Request) -> User:
        for user in (self.coach, *self.customers):
            if str(user.id) == request.match_info["user"]:
                return user
        raise web.HTTPNotFound(text="The demo has no such person.")


def _message(user: User, message_id: int) -> Message:
    if message := user.chat.messages.get(message_id):
        return message
    raise web.HTTPNotFound(text="The chat has no such message.")


async def _body(request: web.Request, model: type[Body]) -> Body:
    try:
        return model.model_validate_json(await request.read())
    except ValidationError as error:
        first = error.errors()[0]
        raise web.HTTPBadRequest(text=": ".join(map(str, (*first["loc"], first["msg"])))) from None
