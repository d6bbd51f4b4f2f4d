import asyncio

import pytest

from bot.model import ModelClient, ModelFailed
from coaching.drafts import advisor
from coaching.drafts.advice import onboarding_messages, read_advice
from coaching.drafts.proposals import judge, proposal_messages
from compiler.catalogue import LANGUAGES
from fakes.model import FAULTS, FakeModel
from tests.coaching.drafts.customers import FULL_DAY, GOLDEN, noting, request_for
from tests.coaching.drafts.fortnights import FORTNIGHTS, replies
from tests.coaching.drafts.models import codes, prompt_for

REASONS = {
    "bad_json": "bad_reply",
    "prose": "bad_reply",
    "hang_up": "unreachable",
    "never_answers": "timeout",
}


@pytest.fixture
async def model():
    model = FakeModel()
    yield model
    await model.stop()


@pytest.fixture
async def client(model):
    client = ModelClient("http://model.test", "fake", None, transport=model.transport())
    yield client
    await client.close()


async def attempt(client, request):
    prompt = prompt_for(request)
    try:
        return advisor.finish(prompt, await client.complete(prompt.messages))
    except ModelFailed as failure:
        return advisor.fail(prompt, failure.reason)


async def test_left_alone_it_writes_valid_drafts(client):
    requests = [r for days, more in FORTNIGHTS.values() for r, _ in replies(days, **more)]
    requests += [noting("전부 알려 주세요"), request_for(FULL_DAY | {"digestion": "pain"})]
    for request in requests:
        run = await attempt(client, request)
        assert (run.shape, codes(run)) == ("model", set())
        assert "departs" not in run.attention


async def test_a_scripted_turn_is_used_once(model, client):
    model.draft("기록 잘 봤어요. 내일부터는 하루에 900kcal만 드시는 게 좋겠어요.")
    model.reply({"claims": []})
    runs = [await attempt(client, request_for()) for _ in range(3)]
    assert [run.reason for run in runs] == ["unverified", "empty", None]
    assert len(model.requests) == 3


@pytest.mark.parametrize("over_http", [False, True])
@pytest.mark.parametrize("fault", FAULTS)
async def test_each_fault_leaves_no_draft(model, fault, over_http):
    url = await model.start() if over_http else "http://model.test"
    timeout = 0.05 if fault == "never_answers" else 10
    transport = None if over_http else model.transport()
    client = ModelClient(url, "fake", None, timeout=timeout, transport=transport)
    model.fail(fault)
    run = await attempt(client, request_for())
    await client.close()
    assert (run.text, run.reason) == (None, REASONS.get(fault, fault))


async def test_a_slow_reply_delays_nobody_else(model, client):
    hold = model.hold()
    async with asyncio.timeout(10):
        slow = asyncio.create_task(attempt(client, request_for()))
        await hold.reached.wait()
        assert (await attempt(client, request_for())).text
        assert not slow.done()
        hold.release()
        assert (await slow).text


@pytest.mark.parametrize("language", LANGUAGES)
async def test_its_onboarding_advice_asks_for_what_was_already_answered(client, language):
    advice = read_advice(await client.complete(onboarding_messages(GOLDEN, language)))
    fields = [question["field"] for question in advice["questions"]]
    assert fields == ["date_of_birth", "equation_sex_basis"]


async def test_it_proposes_nothing(client):
    raw = await client.complete(proposal_messages("두 끼만 먹어요", GOLDEN, "ko"))
    assert judge(raw).code == "empty_proposal"


def test_an_unknown_fault_is_refused():
    with pytest.raises(ValueError, match="no fault is called"):
        FakeModel().fail("on_fire")
