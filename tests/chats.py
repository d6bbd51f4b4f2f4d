"""Short ways to say what happens in a chat, and to see what was recorded."""

from bot.screens.cards import RULE
from compiler.fields import FIELD_NAMES
from kkini import golden

MINUTE, HOUR, DAY = 60, 3600, 86400
CHECKIN = "80.2kg 2700kcal 탄380 단130 지75"


async def answer(bot, customer, first=None, last=None, **instead):
    """The golden answers from field `first` up to, but without, field `last`."""
    start = FIELD_NAMES.index(first) if first else 0
    for field in FIELD_NAMES[start : FIELD_NAMES.index(last) if last else None]:
        await bot.send(customer, instead.get(field, golden.ANSWERS[field]))


async def another(bot, number, name=None, **instead):
    customer = bot.telegram.user(20_000_100 + number, name or f"고객{number}")
    await bot.onboard(customer, golden.ANSWERS | instead)
    return customer


def draft_on(card):
    return card.text.split(RULE)[1].strip()


def copies(user, text):
    return sum(message.text == text for message in user.received)


def saw(user, words):
    """The messages from the bot that hold these words now."""
    return [message for message in user.received if words in message.text]


def events(bot, customer, type=None):
    id = customer if isinstance(customer, str) else bot.lifecycle(customer).id
    return bot.read(lambda tx: [e for e in tx.events.of(id) if type in (None, e["type"])])


def stages(bot, customer):
    """Of each of their replies, oldest first."""
    id = bot.lifecycle(customer).id
    return bot.read(lambda tx: [cycle.stage for cycle in reversed(tx.cycles.newest(id))])


def days(bot, customer):
    id = bot.lifecycle(customer).id
    return bot.read(lambda tx: {str(log.on): log.values for log in tx.days.between(id)})


def cursor(bot):
    return bot.read(lambda tx: tx.events.cursor())


async def open_page(bot, customer, button):
    await bot.send(bot.coach, f"/customers {customer.name}")
    await bot.tap(bot.coach, button)
    return bot.coach.last


async def end(bot, customer, button="종료할게요"):
    """Returns the id of the coaching that it ends."""
    ended = bot.lifecycle(customer).id
    await open_page(bot, customer, "코칭 종료")
    await bot.tap(bot.coach, button)
    return ended
