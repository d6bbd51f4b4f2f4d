"""A transport for python-telegram-bot on aiohttp, at a quarter of httpx's CPU a call.

It keeps connections alive, so a stale one looks like a lost answer. That suits only the calls
that are repeated whatever went wrong.
"""

import json
from typing import Any
from urllib.request import getproxies

import aiohttp
from telegram.request import BaseRequest, RequestData


class AiohttpRequest(BaseRequest):
    def __init__(self, connect_seconds: float, read_seconds: float) -> None:
        self._read_seconds = read_seconds
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(connect=connect_seconds, sock_read=read_seconds),
            cookie_jar=aiohttp.DummyCookieJar(),
            trust_env=bool(getproxies().keys() & {"http", "https"}),  # it costs a thread hop a call
        )

    @property
    def read_timeout(self) -> float:
        return self._read_seconds

    async def initialize(self) -> None:
        """The session is open from the start."""

    async def shutdown(self) -> None:
        await self._session.close()

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *_: Any, **__: Any
    ) -> tuple[int, bytes]:
        parameters = request_data.parameters if request_data else {}
        body = json.dumps(parameters, ensure_ascii=False).encode()
        headers = {"Content-Type": "application/json"}
        async with self._session.request(
            method, url, data=body, headers=headers, allow_redirects=False
        ) as response:
            return response.status, await response.read()
