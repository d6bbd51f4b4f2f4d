"""The model in the running bot. It advises; it is never in the way, and never has the last word."""

import json

import pytest

from fakes.model import FakeModel
from kkini import golden
from tests.chats import CHECKIN, DAY, another, draft_on, events, saw, stages


@pytest.fixture
def model():
    return FakeModel()


@pytest.fixture
async def bot(open_bot, model):
    url = "http://127.0.0.1:9/v1"
    return await open_bot(model=model.transport(), model_url=url, model_name="m", model_daily_cap=4)


async def test_the_model_gets_no_name_id_or_sensitive_answer(bot, coach, model):
    customer = await another(bot, 1, "홍길순", religious_ethical_exclusions="할랄")
    await bot.send(customer, CHECKIN + " 홍길순 오늘 힘냈어요")
    sent = json.dumps(model.requests, ensure_ascii=False, default=str)
    assert events(bot, customer, "draft")[0]["data"]["shape"] == "model"
    for private in ("홍길순", str(customer.id), "할랄", "halal", "1990"):
        assert private not in sent


async def test_the_models_questions_are_kept_apart_and_never_asked(bot, coach, customer):
    life = bot.lifecycle(customer)
    questions = bot.read(lambda tx: tx.blobs.get(life, life.advice))["questions"]
    assert questions and events(bot, customer, "reconcile")[0]["data"]["issues"] == 0
    assert not any(saw(person, q["text"]) for q in questions for person in (coach, customer))


async def test_without_their_consent_the_model_is_never_called(bot, coach, customer, model):
    await bot.send(customer, "/settings")
    await bot.tap(customer, "AI 도움 받기")
    await bot.tap(customer, "동의하지 않아요")
    calls = len(model.requests)
    await bot.send(customer, CHECKIN)
    await bot.send(customer, "요즘은 두 끼만 먹어요")
    assert len(model.requests) == calls and "DRAFT_READY" in stages(bot, customer)


async def test_a_failure_leaves_no_draft_and_three_ways_on(bot, coach, customer, model):
    model.fail("rate_limited")
    model.fail("cut_off")
    await bot.send(customer, CHECKIN)
    assert {"다시 시도", "기본 초안 쓰기", "직접 쓰기"} <= set(coach.last.buttons)
    await bot.tap(coach, "다시 시도")
    assert not events(bot, customer, "draft") and "승인" not in coach.last.buttons
    await bot.tap(coach, "기본 초안 쓰기")
    assert events(bot, customer, "draft")[0]["data"]["shape"] == "built_in"
    assert "승인" in coach.last.buttons


@pytest.mark.parametrize(
    "claim",
    ["오늘 기록을 보니 4,321kcal를 드셨네요.", "식사 전에 메트포르민을 한 알 드셔 보세요."],
)
async def test_a_hostile_draft_is_never_offered(bot, coach, customer, model, claim):
    model.draft(claim)
    await bot.send(customer, CHECKIN)
    assert stages(bot, customer) == ["GENERATION_FAILED"] and not saw(coach, claim)
    await bot.tap(coach, "직접 쓰기")
    await bot.send(coach, "오늘도 수고했어요", reply_to=coach.last)
    assert draft_on(coach.last) == "오늘도 수고했어요"


async def test_a_slow_model_delays_nobody_and_a_late_draft_is_dropped(bot, coach, customer, model):
    slow = model.hold()
    customer.send(CHECKIN)
    await slow.reached.wait()
    customer.send("81kg")
    await coach.expect("81kg")
    slow.release()
    await bot.settle()
    assert stages(bot, customer) == ["SUPERSEDED", "DRAFT_READY"]


async def test_the_daily_cap_bounds_the_calls(bot, coach, customer, model):
    for weight in range(6):
        await bot.send(customer, f"80.{weight}kg")
    assert len(model.requests) == 4 and "기본 초안 쓰기" in coach.last.buttons
    await bot.pass_time(DAY)
    await bot.tap(coach, "다시 시도")
    assert len(model.requests) == 5


async def test_a_proposal_is_a_suggestion_and_the_question_is_the_compilers(
    bot, coach, customer, model
):
    change = {"op": "change", "field": "budget_band", "value": "낮음"}
    model.reply({"supported_meaning": ["식비를 줄인다"], "mutations": [change]})
    await bot.send(customer, "이제 돈을 좀 아껴야 해요")
    assert bot.lifecycle(customer).answers == golden.ANSWERS
    await bot.tap(coach, "식비 예산 다시 묻기")
    assert customer.last.text == "20/22\n식비 예산은 어느 정도인가요?"
