"""Calls to the Bot API. Answers stay plain dicts, so that one odd field cannot spoil a batch."""

import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx
from telegram import Bot, InputFile
from telegram.request import BaseRequest, HTTPXRequest
from telegram.warnings import PTBUserWarning

from bot.api import outcomes
from bot.api.request import AiohttpRequest
from compiler.digests import Json
from lifecycle.work import Outcome

CONNECT_SECONDS = 10
# Telegram may hold a send for 8 s and then deliver it; giving up early makes a needless unknown.
READ_SECONDS = 35


class Client:
    def __init__(self, token: str, url: str, careful: BaseRequest, quick: BaseRequest) -> None:
        self._files = f"{url}/file/bot{token}"
        self._careful, self._quick = (
            Bot(token, f"{url}/bot", request=request, get_updates_request=request)
            for request in (careful, quick)
        )

    @classmethod
    @asynccontextmanager
    async def open(
        cls, token: str, url: str, transport: httpx.AsyncBaseTransport | None = None
    ) -> AsyncIterator["Client"]:
        """`transport` replaces the network for every call."""
        warnings.filterwarnings("ignore", "Please use 'Bot", PTBUserWarning)
        warnings.filterwarnings("ignore", ".*retry_after", PTBUserWarning)
        # A fresh connection for each call: a stale one could not be told from a lost answer.
        limits = httpx.Limits(max_keepalive_connections=0)
        careful = HTTPXRequest(
            connect_timeout=CONNECT_SECONDS,
            read_timeout=READ_SECONDS,
            write_timeout=READ_SECONDS,
            media_write_timeout=READ_SECONDS,
            httpx_kwargs={"limits": limits, "transport": transport},
        )
        quick = careful if transport else AiohttpRequest(CONNECT_SECONDS, READ_SECONDS)
        async with careful, quick:
            yield cls(token, url, careful, quick)

    async def call(self, method: str, params: Json | None = None, *, guarded: bool = False) -> Any:
        uploads = any(isinstance(value, InputFile) for value in (params or {}).values())
        bot = self._careful if guarded or uploads else self._quick
        return await bot.do_api_request(method, params)

    async def send(self, method: str, params: Json, *, guarded: bool = False) -> Outcome:
        """Makes the call once."""
        try:
            return outcomes.of_answer(await self.call(method, params, guarded=guarded))
        except Exception as error:
            return outcomes.of_error(error)

    async def download(self, file_id: str) -> bytes:
        file = await self.call("getFile", {"file_id": file_id})
        return await self._careful.request.retrieve(f"{self._files}/{file['file_path']}")
