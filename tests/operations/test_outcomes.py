"""Every way a call can end, over real sockets, on the guarded transport and the quick one."""

import socket

import httpx
import pytest
from aiohttp import web

from bot.api import client as clients
from bot.api.client import Client
from fakes.telegram.faults import Fault
from lifecycle.work import Result

RECEIPTED, REFUSED, NOT_SENT, UNKNOWN = Result
pytestmark = pytest.mark.parametrize("guarded", [True, False], ids=["httpx", "aiohttp"])
HELLO = {"chat_id": 21, "text": "안녕 & 1+1=2 😀"}


def error(code, description, **parameters):
    body = {"ok": False, "error_code": code, "description": description}
    return web.json_response(body | ({"parameters": parameters} if parameters else {}), status=code)


async def test_each_fault_has_its_outcome_after_one_request(served, guarded, monkeypatch):
    served.user(21, "김하늘").send("/start")
    known = {Fault.TOO_MANY_REQUESTS: (NOT_SENT, 5), Fault.BAD_REQUEST: (REFUSED, None)}
    async with Client.open(served.token, served.url) as client:
        for fault in Fault:
            if fault.precedes_connection or fault is Fault.DELIVERED_THEN_TIMED_OUT:
                continue
            assert (await client.send("sendMessage", HELLO, guarded=guarded)).message_id
            served.inject(fault)
            before = len(served.log)
            outcome = await client.send("sendMessage", HELLO, guarded=guarded)
            assert (outcome.result, outcome.retry_after) == known.get(fault, (UNKNOWN, None)), fault
            assert len(served.log) == before + 1
    assert served.user(21, "").last.text == HELLO["text"]

    monkeypatch.setattr(clients, "READ_SECONDS", 0.05)
    served.inject(Fault.DELIVERED_THEN_TIMED_OUT)
    async with Client.open(served.token, served.url) as client:
        outcome = await client.send("sendMessage", HELLO, guarded=guarded)
    assert (outcome.result, outcome.reason) == (UNKNOWN, "timeout")


async def test_only_telegrams_own_word_is_a_refusal(guarded, port):
    answers = [
        (error(403, "Forbidden: bot was blocked by the user"), REFUSED, "blocked"),
        (error(403, "Forbidden: user is deactivated"), REFUSED, "blocked"),
        (error(400, "Bad Request: chat not found"), REFUSED, "blocked"),
        (error(400, "Bad Request: message to edit not found"), REFUSED, "bad_request"),
        (error(400, "Bad Request: upgraded", migrate_to_chat_id=-5), REFUSED, "bad_request"),
        (error(400, "Bad Request: message is not modified: …"), RECEIPTED, "not_modified"),
        (error(401, "Unauthorized"), NOT_SENT, "token"),
        (error(404, "Not Found"), NOT_SENT, "token"),
        (error(429, "Too Many Requests: retry after 7200", retry_after=7200), NOT_SENT, "flood"),
        (error(429, "Too Many Requests"), UNKNOWN, "network"),
        *(
            (web.Response(status=code, text="<h1>A proxy</h1>"), UNKNOWN, "network")
            for code in (400, 401, 403, 404, 504)
        ),
        (web.Response(status=307, headers={"Location": "/again"}), UNKNOWN, "network"),
        (web.json_response([]), UNKNOWN, "network"),
        (web.json_response({"ok": True, "result": True}), UNKNOWN, "no_receipt"),
        (web.json_response({"ok": True, "result": [{"message_id": 4}]}), RECEIPTED, ""),
    ]
    responses = (response for response, _, _ in answers)

    async def respond(request):
        await request.read()
        return next(responses)

    runner = web.ServerRunner(web.Server(respond, access_log=None))
    await runner.setup()
    async with Client.open("1:token", f"http://127.0.0.1:{port}") as client:
        nobody = await client.send("sendMessage", HELLO, guarded=guarded)
        await web.TCPSite(runner, "127.0.0.1", port).start()
        half = await client.send("sendMessage", HELLO | {"text": "\ud83d"}, guarded=guarded)
        outcomes = [await client.send("sendMessage", HELLO, guarded=guarded) for _ in answers]
    await runner.cleanup()
    assert (nobody.result, nobody.reason, half.result) == (NOT_SENT, "no_connection", REFUSED)
    assert [(o.result, o.reason) for o in outcomes] == [answer[1:] for answer in answers]


async def test_a_connection_that_was_never_made_is_not_sent(guarded, port, monkeypatch):
    monkeypatch.setattr(clients, "CONNECT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", port)):  # it never answers the TLS greeting
        async with Client.open("1:token", f"https://127.0.0.1:{port}") as client:
            assert (await client.send("sendMessage", HELLO, guarded=guarded)).result is NOT_SENT

    def no_free_connection(_):
        raise httpx.PoolTimeout("")

    transport = httpx.MockTransport(no_free_connection)
    async with Client.open("1:token", "http://127.0.0.1:9", transport) as client:
        assert (await client.send("sendMessage", HELLO, guarded=guarded)).result is NOT_SENT
