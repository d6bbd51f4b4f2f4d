"""The questions as aiogram's finite-state machine, on Redis."""

import os

from aiogram import Bot, Dispatcher, F
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.filters import CommandStart
from aiogram.fsm.context import FSMContext
from aiogram.fsm.state import State, StatesGroup
from aiogram.fsm.storage.redis import RedisStorage
from aiogram.types import Message

from bench.speed import peers

CONNECTIONS = 1024  # so that no customer waits for one
FIELDS, TEXTS = peers.questions()


class Form(StatesGroup):
    answering = State()  # one state for all the questions saves a write for each answer


async def start(message: Message, state: FSMContext) -> None:
    await state.set_state(Form.answering)
    await message.answer(TEXTS[0])


async def answer(message: Message, state: FSMContext) -> None:
    answers = await state.get_data()
    answers[FIELDS[len(answers)]] = message.text
    await state.set_data(answers)
    if len(answers) == len(FIELDS):
        await state.set_state(None)
    await message.answer(TEXTS[len(answers)])


if __name__ == "__main__":
    url, token = peers.address()
    storage = RedisStorage.from_url(os.environ["BENCH_REDIS"], {"max_connections": CONNECTIONS})
    dispatcher = Dispatcher(storage=storage)
    dispatcher.message.register(start, CommandStart())
    dispatcher.message.register(answer, Form.answering, F.text)
    session = AiohttpSession(api=TelegramAPIServer.from_base(url), limit=CONNECTIONS)
    dispatcher.run_polling(Bot(token, session))
