"""Work that is saved, counted and never timed."""

from datetime import timedelta

from bot.receiving import TURNS_A_ROUND
from coaching import trend
from coaching.body import BodyBelief
from coaching.days import Day
from compiler.fields import FIELD_NAMES, FieldSpec
from kkini import golden
from lifecycle.daily.checkins import import_days
from lifecycle.targets import history, targets_of
from tests.chats import CHECKIN, DAY, answer, events


def count_calls(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or real(*given))
    return calls


async def test_each_answer_is_read_once(bot, joined, monkeypatch):
    reads = count_calls(monkeypatch, FieldSpec, "read")
    await answer(bot, joined)
    assert "맞아요" in joined.last.buttons
    assert tuple(spec.name for spec, *_ in reads) == FIELD_NAMES


async def test_a_checkin_resumes_the_trend_on_every_day_of_a_week(bot, customer, monkeypatch):
    id, today = bot.lifecycle(customer).id, golden.NOON.date()
    past = [
        Day(today - timedelta(days=back), {"weight_kg": f"80.{back % 7}", "calories_kcal": 2600})
        for back in range(120, 0, -1)
    ]
    await bot.service.engine.commit(lambda tx: import_days(tx, tx.lifecycles.get(id), past))
    await bot.send(customer, CHECKIN)
    weighings, counts = count_calls(monkeypatch, BodyBelief, "read_scale"), []

    def stored_and_afresh(tx):
        life = tx.lifecycles.get(id)
        days = history(tx, life)
        points = trend.estimate(days, targets_of(tx, life).expenditure_kcal)
        return tx.cycles.newest(id, 1)[0].trend, trend.latest(days, points)

    for _ in range(8):
        await bot.tap(bot.coach, "건너뛰기")  # so that a review and its chart come at their time
        await bot.pass_time(DAY)
        await bot.restart()
        weighings.clear()
        await bot.send(customer, CHECKIN)
        counts.append(len(weighings))
        stored, afresh = await bot.service.engine.commit(stored_and_afresh)
        assert stored == afresh
    assert counts == [9] * 8


async def test_a_rush_is_taken_in_turns_and_each_answer_once(bot):
    crowd = [bot.telegram.user(20_000_100 + n, f"고객{n}") for n in range(TURNS_A_ROUND + 3)]
    for customer in crowd:
        await bot.join(customer)
    first, *others = crowd
    for _ in range(3):
        first.send("/help")
    for customer in crowd:
        customer.send(golden.ANSWERS[FIELD_NAMES[0]])
    await bot.settle()
    assert all(len(events(bot, customer, "answer")) == 1 for customer in crowd)
    assert all("2/22" in customer.last.text for customer in crowd)
    answered = [e for _, e in bot.read(lambda tx: [*tx.events.after(0)]) if e["type"] == "answer"]
    assert [event["lifecycle"] for event in answered] == [
        bot.lifecycle(customer).id for customer in (*others, first)
    ]
