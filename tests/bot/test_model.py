import asyncio
import json

import httpx
import pytest

from bot.model import MAX_REPLY_BYTES, ModelClient, ModelFailed
from coaching.drafts.explain import describe_reason
from tests.coaching.drafts.customers import request_for
from tests.coaching.drafts.models import prompt_for

ENDPOINT = "http://model.test/v1/chat/completions"
MESSAGES = [{"role": "user", "content": "안녕"}]


def completion(content, finish_reason="stop"):
    choice = {"message": {"content": content}, "finish_reason": finish_reason}
    return httpx.Response(200, text=json.dumps({"choices": [choice]}))


async def ask(url="http://model.test/v1", key="secret-key", schema=None, **options):
    client = ModelClient(url, "small", key, **options)
    try:
        return await client.complete(MESSAGES, schema)
    finally:
        await client.close()


@pytest.fixture
def endpoint(respx_mock):
    return respx_mock.post(ENDPOINT)


@pytest.mark.parametrize("url", ["http://model.test", "http://model.test/v1/", ENDPOINT])
async def test_any_usual_form_of_the_url_reaches_the_endpoint(endpoint, url):
    endpoint.mock(completion("{}"))
    assert await ask(url) == "{}"
    request = endpoint.calls.last.request
    assert request.headers["Authorization"] == "Bearer secret-key"
    assert json.loads(request.content).items() >= {"model": "small", "messages": MESSAGES}.items()


async def test_a_local_server_needs_no_key(endpoint):
    endpoint.mock(completion("{}"))
    await ask(key=None)
    assert "Authorization" not in endpoint.calls.last.request.headers


async def test_the_server_is_asked_for_the_drafts_schema(endpoint):
    endpoint.mock(completion("{}"))
    prompt = prompt_for(request_for())
    await ask(schema=prompt.schema)
    asked = json.loads(endpoint.calls.last.request.content)["response_format"]
    claims = asked["json_schema"]["schema"]["properties"]["claims"]
    assert (asked["type"], claims["maxItems"]) == ("json_schema", 5)
    assert set(claims["items"]["properties"]["evidence"]["items"]["enum"]) == prompt.citable


async def test_a_server_that_refuses_the_options_is_asked_once_without(endpoint):
    endpoint.side_effect = [httpx.Response(400), completion("{}")]
    assert await ask() == "{}"
    assert json.loads(endpoint.calls.last.request.content).keys() == {"model", "messages"}


@pytest.mark.parametrize(
    ("outcome", "reason"),
    [
        (httpx.ReadTimeout("slow"), "timeout"),
        (httpx.ConnectError("refused"), "unreachable"),
        (httpx.RemoteProtocolError("hung up"), "unreachable"),
        (httpx.Response(429, headers={"Retry-After": "30"}), "rate_limited"),
        (httpx.Response(401, text="bad key secret-key"), "unauthorized"),
        (httpx.Response(404), "not_found"),
        (httpx.Response(422), "rejected"),
        (httpx.Response(307, headers={"Location": "http://model.test/moved"}), "rejected"),
        (httpx.Response(503), "server_error"),
        (httpx.Response(504), "timeout"),
        (httpx.Response(200, text="<html>"), "bad_reply"),
        (httpx.Response(200, content=b"\xff\xfe\x00"), "bad_reply"),
        (httpx.Response(200, json={"choices": []}), "bad_reply"),
        (httpx.Response(200, json={"choices": [{"message": None}]}), "bad_reply"),
        (completion(["a", "list"]), "bad_reply"),
        (completion("\ud800"), "bad_reply"),
        (completion("x" * MAX_REPLY_BYTES), "bad_reply"),
        (completion(None), "empty"),
        (completion(" \n"), "empty"),
        (completion('{"claims": [', "length"), "cut_off"),
        (completion("", "content_filter"), "cut_off"),
    ],
)
async def test_a_failure_is_one_call_and_a_reason_that_the_coach_can_read(
    endpoint, outcome, reason
):
    endpoint.side_effect = [outcome]
    with pytest.raises(ModelFailed) as failure:
        await ask()
    assert (failure.value.reason, str(failure.value), endpoint.call_count) == (reason, reason, 1)
    assert describe_reason(reason, "en") != describe_reason("unheard of", "en")


async def test_a_reply_that_never_ends_times_out(endpoint):
    async def trickle():
        yield b"{"
        await asyncio.Event().wait()

    endpoint.mock(httpx.Response(200, content=trickle()))
    with pytest.raises(ModelFailed, match="timeout"):
        await ask(timeout=0.05)
