import json
from types import SimpleNamespace

import httpx
import pytest
from aiohttp.test_utils import TestClient, TestServer

from fakes.clock import FakeClock
from fakes.telegram.server import FakeTelegram
from fakes.telegram.signals import Signal
from kkini.demo.page import WORDS, make_app
from kkini.demo.samples import MEAL_PHOTO, SAMPLES
from kkini.demo.steps import guide
from lifecycle.machines import LIVE, Phase, Stage


@pytest.fixture
async def demo():
    clock = FakeClock(1_787_000_040)
    telegram, changed = FakeTelegram(clock), Signal()
    coach, customer = telegram.user(1, "코치"), telegram.user(2, "하늘")
    state = {"phase": None, "cycle": None, "field": None, "checkin": False, "language": "ko"}

    async def status(chat_id):
        return state

    def commit(**changes):
        state.update(changes)
        changed.notify()

    app = make_app(
        telegram,
        coach,
        [customer],
        status=status,
        changed=changed,
        next_day=lambda: clock.advance(86_400),
        language="ko",
    )
    async with TestClient(TestServer(app)) as client:
        events = await client.get("/events/2", timeout=10)

        async def scene():
            return json.loads((await events.content.readuntil(b"\n\n")).removeprefix(b"data: "))

        yield SimpleNamespace(
            client=client, telegram=telegram, coach=coach, scene=scene, commit=commit
        )


async def test_the_scene_follows_the_chats_the_commits_and_the_clock(demo):
    first = await demo.scene()
    assert (first["hint"], first["coach"]["sample"]) == ("invite", "/invite 김하늘")

    await demo.client.post("/chats/1/send", json={"text": "/invite 김하늘"})
    assert (await demo.scene())["coach"]["messages"][0]["text"] == "/invite 김하늘"

    link = f"https://t.me/{demo.telegram.username}?start=abc"
    async with httpx.AsyncClient(transport=demo.telegram.transport()) as bot:
        url = f"http://127.0.0.1/bot{demo.telegram.token}/sendMessage"
        await bot.post(url, json={"chat_id": 1, "text": link})
    assert (await demo.scene())["hint"] == "open_link"

    demo.commit(phase="ONBOARDING_COLLECTING", field="height_cm")
    assert (await demo.scene())["customer"]["sample"] == "키는 180cm입니다."

    await demo.client.post("/next-day")
    assert (await demo.scene())["today"] == first["today"] + 86_400


async def test_a_used_check_in_sample_gives_way_to_the_next(demo):
    await demo.scene()
    demo.commit(phase="ACTIVE")
    sample = (await demo.scene())["customer"]["sample"]
    await demo.client.post("/chats/2/send", json={"text": sample})
    assert [sample, (await demo.scene())["customer"]["sample"]] == SAMPLES["ko"]["days"][:2]


async def test_after_a_delivery_the_next_day_asks_for_a_check_in(demo):
    await demo.scene()
    demo.telegram.user(2, "하늘").send("체중 80kg")
    demo.commit(phase="ACTIVE", cycle="SENT_AUDITED")
    assert (await demo.scene())["hint"] == "delivered"
    await demo.client.post("/next-day")
    assert (await demo.scene())["hint"] == "checkin"


async def test_photos_are_shown_and_other_files_only_downloaded(demo):
    await demo.client.post("/chats/1/photo")
    demo.coach.send_document("a.html", b"<script></script>")
    photo, document = [await demo.client.get(f"/chats/1/files/{id}") for id in (1, 2)]
    assert (photo.content_type, await photo.read()) == ("image/jpeg", MEAL_PHOTO)
    assert document.content_type == "application/octet-stream"
    assert document.content_disposition.type == "attachment"


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/chats/1/send", {"text": "a"}, {"Origin": "https://other.invalid"}, 403),
        ("/chats/1/send", {"text": "a"}, {"Origin": "null"}, 403),
        ("/chats/1/send", {"text": "a"}, {"Host": "other.invalid"}, 403),
        ("/chats/1/send", {"text": "a" * 4097}, {}, 400),
        ("/chats/1/send", [], {}, 400),
        ("/chats/9/send", {"text": "a"}, {}, 404),
        ("/chats/1/tap", {"message": 5, "data": "a"}, {}, 404),
    ],
)
async def test_a_foreign_or_bad_request_reaches_no_chat(demo, path, body, headers, status):
    response = await demo.client.post(path, json=body, headers=headers)
    assert (response.status, demo.telegram.unconfirmed) == (status, 0)


def test_every_state_has_a_hint_and_only_cleanup_reads_as_ended():
    for phase in Phase:
        for stage in (None, *Stage):
            status = {"phase": phase.value, "cycle": stage, "field": None}
            hint = guide(status, link_waiting=False, new_day=False).hint
            assert f"hint.{hint}" in WORDS.messages("ko")
            assert (hint == "ended") == (phase not in LIVE)


def test_both_languages_have_the_same_words_and_samples():
    assert WORDS.messages("ko").keys() == WORDS.messages("en").keys()
    for group in ("profile", "checkin"):
        assert SAMPLES["ko"][group].keys() == SAMPLES["en"][group].keys()
