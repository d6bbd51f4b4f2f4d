import pytest

from kkini.sandbox import COACH_ID
from lifecycle.refusals import Refusal
from lifecycle.state import Lifecycle
from tests.chats import CHECKIN, DAY


async def test_a_refused_change_is_not_seen_by_the_next_decision(bot, joined):
    def rename(tx):
        tx.lifecycles.in_chat(joined.id).name = "someone else"
        raise Refusal("stale")

    with pytest.raises(Refusal):
        await bot.service.engine.commit(rename)
    assert (
        await bot.service.engine.commit(lambda tx: tx.lifecycles.in_chat(joined.id).name)
        == joined.name
    )


async def test_the_queue_reads_no_customer_who_needs_nothing(bot, coach, customer, monkeypatch):
    await bot.restart()
    parse, read = Lifecycle.model_validate_json, []
    monkeypatch.setattr(
        Lifecycle, "model_validate_json", lambda text: read.append(text) or parse(text)
    )
    await bot.send(coach, "/queue")
    assert not read
    await bot.send(customer, CHECKIN)
    assert read


async def test_a_card_shows_the_trend_that_its_draft_worked_out(bot, coach, customer):
    for _ in range(3):
        await bot.pass_time(DAY)
        await bot.send(customer, CHECKIN)
    await bot.send(coach, "/queue")
    (cycle,) = bot.read(lambda tx: tx.cycles.on_desk(COACH_ID))
    assert f"{cycle.trend[0]:.1f}" in coach.last.text
