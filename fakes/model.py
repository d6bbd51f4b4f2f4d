"""A stand-in for an OpenAI-compatible chat endpoint, on loopback or in process.

Left alone, it writes a valid draft from the points in its prompt, proposes nothing, and gives
onboarding advice that asks again for what it was never shown. Each call uses up one scripted
turn, if any is waiting:

    model.reply("...")            that very text (a dict goes as JSON)
    model.draft("Eat 900 kcal.")  a well-formed draft that says this
    model.fail("rate_limited")    one of FAULTS
    hold = model.hold()           the usual reply, once `hold.release()` is called
"""

import asyncio
import json
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

import httpx
from aiohttp import web

Json = dict[str, Any]
Response = tuple[int, str]  # status and body
Turn = Callable[[Json], Awaitable[Response]]  # given the data in the prompt


def _completion(content: str | Json, finish_reason: str = "stop") -> Response:
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    message = {"role": "assistant", "content": text}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return 200, json.dumps({"object": "chat.completion", "choices": [choice]})


def _error(status: int, message: str) -> Response:
    return status, json.dumps({"error": {"message": message}})


_BAD_RESPONSES = {
    "rate_limited": _error(429, "Rate limit reached"),
    "server_error": _error(500, "The server had an error"),
    "unauthorized": _error(401, "Incorrect API key"),
    "bad_json": (200, "<html>Welcome to the proxy</html>"),
    "prose": _completion("Sure! Here is a draft for you."),
    "empty": _completion(""),
    "cut_off": _completion('{"claims": [{"text": "', "length"),
}
FAULTS = (*_BAD_RESPONSES, "hang_up", "never_answers")

_GREETINGS = {"ko": "기록 꼼꼼히 읽었어요.", "en": "I read your check-in closely."}
_NEEDLESS_QUESTIONS = {
    "ko": ("생년월일을 다시 확인해 주시겠어요?", "계산에 쓸 성별 기준이 무엇인가요?"),
    "en": ("Could you confirm your date of birth?", "Which sex should the equation use?"),
}


@dataclass
class Hold:
    reached: asyncio.Event = field(default_factory=asyncio.Event)
    released: asyncio.Event = field(default_factory=asyncio.Event)

    def release(self) -> None:
        self.released.set()


class FakeModel:
    def __init__(self) -> None:
        self.requests: list[Json] = []
        self._turns: deque[Turn] = deque()
        self._holds: list[Hold] = []
        self._runner: web.AppRunner | None = None

    def reply(self, content: str | Json) -> None:
        self._script(lambda _: _completion(content))

    def draft(self, *claims: str) -> None:
        def citing_every_point(data: Json) -> Response:
            evidence = [point["id"] for point in data["points"]]
            return _completion({"claims": [{"text": c, "evidence": evidence} for c in claims]})

        self._script(citing_every_point)

    def fail(self, fault: str) -> None:
        if fault not in FAULTS:
            raise ValueError(f"no fault is called {fault!r}; choose from {', '.join(FAULTS)}")
        if fault == "never_answers":
            self.hold()
        else:
            self._script(_hang_up if fault == "hang_up" else lambda _: _BAD_RESPONSES[fault])

    def hold(self) -> Hold:
        hold = Hold()

        async def turn(data: Json) -> Response:
            hold.reached.set()
            await hold.released.wait()
            return _usual(data)

        self._holds.append(hold)
        self._turns.append(turn)
        return hold

    def transport(self) -> httpx.AsyncBaseTransport:
        async def handle(request: httpx.Request) -> httpx.Response:
            try:
                status, body = await self._answer(request.url.path, request.content)
            except ConnectionResetError:
                raise httpx.RemoteProtocolError("Server disconnected") from None
            return httpx.Response(status, text=body)

        return httpx.MockTransport(handle)

    async def start(self) -> str:
        """Serves on a free loopback port, and returns the base URL."""
        app = web.Application()
        app.router.add_post("/{path:.*}", self._serve)
        self._runner = web.AppRunner(app, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    async def stop(self) -> None:
        for hold in self._holds:
            hold.release()
        if self._runner:
            await self._runner.cleanup()
            self._runner = None

    def _script(self, respond: Callable[[Json], Response]) -> None:
        async def turn(data: Json) -> Response:
            return respond(data)

        self._turns.append(turn)

    async def _serve(self, request: web.Request) -> web.Response:
        try:
            status, body = await self._answer(request.path, await request.read())
        except ConnectionResetError:
            if request.transport:
                request.transport.abort()
            return web.Response()
        return web.Response(status=status, text=body, content_type="application/json")

    async def _answer(self, path: str, body: bytes) -> Response:
        if not path.endswith("/chat/completions"):
            return _error(404, "Not found")
        request = json.loads(body)
        self.requests.append(request)
        data = _data_in(request["messages"][-1]["content"])
        return await self._turns.popleft()(data) if self._turns else _usual(data)


def _hang_up(_: Json) -> Response:
    raise ConnectionResetError


def _data_in(content: str) -> Json:
    try:
        data = json.loads(content)
    except ValueError:
        return {}
    return data if isinstance(data, dict) else {}


def _usual(data: Json) -> Response:
    match data.get("task"):
        case "draft":
            return _completion(_draft(data))
        case "advice":
            fields = ("date_of_birth", "equation_sex_basis")
            asked = zip(fields, _NEEDLESS_QUESTIONS[data["language"]], strict=True)
            questions = [{"field": name, "text": text} for name, text in asked]
            return _completion({"notes": [], "questions": questions})
        case "proposal":
            return _completion({"supported_meaning": [], "possible_inference": [], "mutations": []})
    return _completion({"ok": True})


def _draft(data: Json) -> Json:
    """Three claims at most, which fits every cap: the good news, the concern and the step."""
    claims = []
    for role in ("win", "concern", "step"):
        if points := [point for point in data["points"] if point["role"] == role][:2]:
            text = " ".join(point["text"] for point in points)
            claims.append({"text": text, "evidence": [point["id"] for point in points]})
    claims[0]["text"] = f"{_GREETINGS[data['language']]} {claims[0]['text']}"
    return {"claims": claims}
