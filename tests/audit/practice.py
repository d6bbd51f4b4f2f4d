"""A week of a small practice of invented customers, on the real bot, with most kinds of event."""

from types import SimpleNamespace

from fakes.clock import FakeClock
from fakes.model import FakeModel
from fakes.telegram.faults import Fault
from fakes.telegram.server import FakeTelegram
from kkini import golden
from kkini.sandbox import Sandbox

NAMES = {"sealed": "이바다", "erased": "박구름", "active": "김하늘"}
FIRST_CHAT = 20_000_001
CHECKIN = "80kg 2200kcal 탄220 단150 지80"
DAY = 86400


async def live_through(folder):
    telegram, model = FakeTelegram(FakeClock(golden.START)), FakeModel()
    settings = {"model_url": "http://127.0.0.1:9/v1", "model_name": "stand-in"}
    async with Sandbox(folder, telegram, model=model.transport(), **settings) as bot:
        ids = {}
        for chat, (role, name) in enumerate(NAMES.items(), FIRST_CHAT):
            customer = telegram.user(chat, name)
            await bot.onboard(customer, golden.ANSWERS)
            ids[role] = bot.lifecycle(customer).id
            await bot.send(customer, CHECKIN)
            await _approve_and_send(bot)
            if role == "active":
                await _troubles(bot, model, customer)
            elif role == "sealed":
                await bot.send(customer, "어제 79.8kg")  # its reply is never sent
                await _open(bot, customer, "코칭 종료", "종료할게요")
            else:
                await bot.send(customer, "/delete")
                await bot.tap(customer, "삭제합니다")
            await bot.pass_time(600)
        await bot.stop()
    return SimpleNamespace(**ids)


async def _troubles(bot, model, customer):
    coach, telegram = bot.coach, bot.telegram
    await bot.pass_time(DAY)
    await bot.send(customer, CHECKIN)
    telegram.inject(Fault.DELIVERED_THEN_HUNG_UP, "sendMessage", chat_id=customer.id)
    await _approve_and_send(bot)
    await bot.tap(coach, "도착하지 않았어요")
    await bot.tap(coach, "새 카드로 올리기")
    telegram.inject(Fault.CONNECTION_REFUSED, "sendMessage", chat_id=customer.id)
    await _approve_and_send(bot)

    await bot.pass_time(DAY)
    model.fail("server_error")
    await bot.send(customer, CHECKIN)
    await bot.tap(coach, "기본 초안 쓰기")
    await bot.tap(coach, "승인")
    await bot.send(coach, "오늘도 잘하셨어요", reply_to=coach.last)
    await _approve_and_send(bot)
    await _open(bot, customer, "식단표", "하루")
    await _approve_and_send(bot)

    await bot.pass_time(DAY)
    await bot.send(customer, "코치님 저 요즘 우유 안 마셔요")
    await bot.send(coach, "네 알겠어요", reply_to=coach.last)
    await bot.send(customer, f"{CHECKIN} 가슴이 아프고 숨이 차요")
    await bot.tap(coach, "문제없음, 진행")
    await bot.send(customer, "/pause")
    await bot.tap(customer, "3일")
    await bot.tap(customer, "지금 다시 시작")
    await bot.send(customer, "/profile")
    await bot.tap(customer, "답 고치기")
    await bot.tap(customer, "체중")
    await bot.send(customer, "79kg")
    await bot.tap(customer, "맞아요")
    await bot.tap(coach, "승인")


async def _approve_and_send(bot):
    await bot.tap(bot.coach, "승인하고 보내기")
    await bot.pass_time(120)


async def _open(bot, customer, *buttons):
    await bot.send(bot.coach, f"/customers {customer.name}")
    for button in buttons:
        await bot.tap(bot.coach, button)
