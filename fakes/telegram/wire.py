"""Request bodies in, response bodies out. JSON, form and multipart give the same parameters."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, unquote

from fakes.telegram.errors import ApiError, bad_request

Json = dict[str, Any]

# A form carries only strings, so these parameters arrive JSON-encoded.
_ENCODED: dict[str, type] = {
    **dict.fromkeys(["chat_id", "from_chat_id", "message_id", "reply_to_message_id"], int),
    **dict.fromkeys(["offset", "limit", "timeout", "max_connections"], int),
    **dict.fromkeys(["disable_notification", "drop_pending_updates", "show_alert"], bool),
    **dict.fromkeys(["allow_sending_without_reply", "protect_content"], bool),
    **dict.fromkeys(["reply_markup", "reply_parameters", "link_preview_options", "scope"], dict),
    **dict.fromkeys(["entities", "caption_entities", "allowed_updates", "commands", "media"], list),
}


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Request:
    path: str
    query: str
    content_type: str
    body: bytes


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes
    headers: dict[str, str] = field(default_factory=lambda: {"Content-Type": "application/json"})


def success(result: object) -> Response:
    return Response(200, json.dumps({"ok": True, "result": result}).encode())


def failure(error: ApiError) -> Response:
    body: Json = {"ok": False, "error_code": error.status, "description": error.description}
    headers = {"Content-Type": "application/json"}
    if error.retry_after is not None:
        body["parameters"] = {"retry_after": error.retry_after}
        headers["Retry-After"] = str(error.retry_after)
    return Response(error.status, json.dumps(body).encode(), headers)


def parameters(request: Request) -> Json:
    try:
        fields = dict(parse_qsl(request.query)) | _fields(request.content_type, request.body)
    except (ValueError, TypeError):
        raise bad_request("can't parse the request body") from None
    return {name: _typed(name, value) for name, value in fields.items() if value is not None}


def _fields(content_type: str, body: bytes) -> Json:
    if not body:
        return {}
    if content_type.startswith("application/json"):
        return dict(json.loads(body))
    if boundary := re.match(r'multipart/form-data;.*boundary="?([^";]+)', content_type):
        return dict(_parts(body, boundary[1].encode()))
    return dict(parse_qsl(body.decode(), keep_blank_values=True, errors="strict"))


def _parts(body: bytes, boundary: bytes) -> Iterator[tuple[str, str | Upload]]:
    for part in (b"\r\n" + body).split(b"\r\n--" + boundary)[1:-1]:
        head, _, data = part.partition(b"\r\n\r\n")
        names = dict(re.findall(r'\b(name|filename)="([^"]*)"', head.decode()))
        value = Upload(unquote(names["filename"]), data) if "filename" in names else data.decode()
        yield names.get("name", ""), value


def _typed(name: str, value: Any) -> Any:
    if (expected := _ENCODED.get(name)) is None:
        return value
    if isinstance(value, str):
        try:
            value = json.loads(value.lower() if expected is bool else value)
        except ValueError:
            value = None
    if not isinstance(value, expected):
        raise bad_request("chat not found" if name == "chat_id" else f"can't parse {name}")
    return value
