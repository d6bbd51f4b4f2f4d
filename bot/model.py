"""The client of an OpenAI-compatible chat endpoint. It tries once; the coach decides on retries."""

import asyncio
import json
from collections.abc import Mapping, Sequence

import httpx

MAX_REPLY_TOKENS = 1_000
MAX_REPLY_BYTES = 256_000

_STATUS_REASONS = {
    401: "unauthorized",
    403: "unauthorized",
    404: "not_found",
    408: "timeout",
    429: "rate_limited",
    504: "timeout",
}


class ModelFailed(Exception):
    """Carries a reason code alone: a server's error text may quote the prompt or the key."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class ModelClient:
    def __init__(
        self,
        url: str,
        name: str,
        key: str | None,
        *,
        timeout: float = 60.0,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        """`url` is the API's base, such as `http://127.0.0.1:8080/v1`, or the whole endpoint."""
        base = httpx.URL(url)
        prefix = base.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._endpoint = base.copy_with(path=f"{prefix}/chat/completions")
        self._name = name
        self._timeout = timeout
        self._http = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {key}"} if key else {},
            # httpx times each read, so a trickling reply would never end; `complete` times it all.
            timeout=None,
            transport=transport,
        )

    async def complete(
        self, messages: Sequence[Mapping[str, str]], schema: Mapping[str, object] | None = None
    ) -> str:
        """A server that knows JSON Schema holds its model to `schema`; small models need that."""
        request = {"model": self._name, "messages": list(messages)}
        try:
            async with asyncio.timeout(self._timeout):
                status, body = await self._post(request | _options(schema))
                if status == httpx.codes.BAD_REQUEST:
                    # Servers disagree on these options, and every one of them works without.
                    status, body = await self._post(request)
        except (TimeoutError, httpx.TimeoutException):
            raise ModelFailed("timeout") from None
        except httpx.HTTPError:
            raise ModelFailed("unreachable") from None
        if status != httpx.codes.OK:
            fallback = "server_error" if httpx.codes.is_server_error(status) else "rejected"
            raise ModelFailed(_STATUS_REASONS.get(status, fallback))
        return _content(body)

    async def close(self) -> None:
        await self._http.aclose()

    async def _post(self, request: Mapping[str, object]) -> tuple[int, bytes]:
        body = bytearray()
        async with self._http.stream("POST", self._endpoint, json=request) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise ModelFailed("bad_reply")
        return response.status_code, bytes(body)


def _options(schema: Mapping[str, object] | None) -> dict[str, object]:
    shape = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
    response_format = shape if schema else {"type": "json_object"}
    return {"response_format": response_format, "max_tokens": MAX_REPLY_TOKENS}


def _content(body: bytes) -> str:
    try:
        choice = json.loads(body)["choices"][0]
        content = choice["message"].get("content") or ""
        content.encode()  # JSON can spell half a character, which could never be stored
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ModelFailed("bad_reply") from None
    if choice.get("finish_reason") in ("length", "content_filter"):
        raise ModelFailed("cut_off")
    if not content.strip():
        raise ModelFailed("empty")
    return str(content)
