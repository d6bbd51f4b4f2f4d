"""A burst of reminders under real pacing and flood control, while someone is typing."""

import asyncio
import math
from itertools import product

from bench.speed import customers
from bench.speed.bots import Kkini
from bench.speed.options import Options
from bench.speed.processes import Failed
from bench.speed.report import Target, at_least, at_most, ms, percentile, table
from bench.speed.stores import FIRST_ACTIVE, REMINDERS_AT, Practice, Stores

ROUND_TRIP = 0.05
LEAD_SECONDS = 6  # for the start-up
TYPING_SECONDS = 1.1  # just slower than Telegram lets a bot answer one chat
SLOWEST_RATE = 10  # reminders a second, below which the wait is given up


async def measure(options: Options, shelf: Stores) -> list[Target]:
    longest = options.reminders / SLOWEST_RATE + 10
    typists = math.ceil(longest / TYPING_SECONDS / customers.QUESTIONS) + 1
    practice = Practice(options.reminders, joined=typists)
    await shelf.get(practice)
    bot = Kkini(shelf, practice, latency=ROUND_TRIP, paced=True, backup_days=0)
    due = [bot.known(FIRST_ACTIVE + number) for number in range(options.reminders)]

    def reminded() -> int:
        return sum(bool(user.chat.messages) for user in due)

    async with bot.opened():
        bot.clock.advance(REMINDERS_AT - LEAD_SECONDS - bot.clock.now())
        await bot.start()
        users = await bot.admit(typists)
        waits, passed = [], []
        with customers.no_pauses():
            await asyncio.sleep(REMINDERS_AT - bot.clock.now())
            for user, given in product(users, range(customers.QUESTIONS)):
                if (before := reminded()) == len(due):
                    break
                waits.append(await customers.answer(bot, user, given))
                passed.append(reminded() - before)
                await asyncio.sleep(TYPING_SECONDS)
    if not waits:
        raise Failed("Every reminder had gone before anyone typed. Ask for more of them.")
    sends = [call for call in bot.telegram.log if call.took_effect and call.chat_id]
    ids = {user.id for user in due}
    last = max((call.at for call in sends if call.chat_id in ids), default=math.inf)
    table(
        f"{len(due):,} reminders due at once, at a {ms(ROUND_TRIP)} round trip",
        ("Last reminder after", "Replies", "p50", "Slowest", "Most reminders during one wait"),
        [
            (
                *(f"{last - REMINDERS_AT:.1f} s", len(waits)),
                *(ms(percentile(waits, 50)), ms(max(waits)), max(passed)),
            )
        ],
    )
    return [
        at_least("Customers reminded", reminded(), len(due), ""),
        at_most("Calls refused by flood control", bot.telegram.floods, 0, ""),
        at_most("The slowest reply among the reminders", max(waits), 1, " s"),
    ]
