"""Two ways to the same server: HTTP on loopback, and an httpx transport with no sockets."""

import asyncio
import socket
import struct
from collections.abc import Awaitable, Callable
from contextlib import suppress

import httpx
from aiohttp import web

from fakes.telegram.wire import Request, Response

# Raises the httpx error that a client would see when no response comes.
Serve = Callable[[Request], Awaitable[Response]]


class InProcessTransport(httpx.AsyncBaseTransport):
    def __init__(self, serve: Serve) -> None:
        self._serve = serve

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url, content_type = request.url, request.headers.get("Content-Type", "")
        asked = Request(url.path, url.query.decode(), content_type, await request.aread())
        await asyncio.sleep(0)  # like a socket, let other tasks run
        try:
            async with asyncio.timeout(request.extensions.get("timeout", {}).get("read")):
                response = await self._serve(asked)
        except TimeoutError:
            raise httpx.ReadTimeout("no answer in time") from None
        return httpx.Response(response.status, headers=response.headers, content=response.body)


class Listener:
    def __init__(self, serve: Serve) -> None:
        self._serve = serve
        server = web.Server(self._handle, access_log=None)  # a logged path would hold the token
        self._runner = web.ServerRunner(server, shutdown_timeout=0.01)

    async def start(self, port: int) -> str:
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", port, backlog=1024).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def stop(self) -> None:
        await self._runner.cleanup()

    async def _handle(self, request: web.BaseRequest) -> web.Response:
        content_type, query = (
            request.headers.get("Content-Type", ""),
            request.rel_url.raw_query_string,
        )
        try:
            body = await request.content.read()
            response = await self._serve(Request(request.path, query, content_type, body))
        except (httpx.TransportError, ConnectionError) as error:
            await _act_out(error, request)
            return web.Response()  # goes nowhere
        return web.Response(status=response.status, headers=response.headers, body=response.body)


async def _act_out(error: Exception, request: web.BaseRequest) -> None:
    """Do to the connection what makes a client raise this error."""
    if isinstance(error, httpx.ReadTimeout):
        await asyncio.Event().wait()  # silence, until the server stops
    if request.transport is None:
        return
    if isinstance(error, httpx.ReadError):
        with suppress(OSError):  # closing with no time to linger sends a reset
            connection = request.transport.get_extra_info("socket")
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    request.transport.abort()
