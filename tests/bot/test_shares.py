from compiler.fields import FIELD_NAMES
from kkini import golden


def waiting(bot):
    return bot.read(lambda tx: tx.inbox.count("pending"))


async def test_a_stream_of_long_messages_delays_only_its_sender_and_none_is_lost(bot, customer):
    other = bot.telegram.user(20_000_002, "이바다")
    await bot.join(other)
    for _ in range(7):
        customer.send("hello " * 680)
    await bot.send(other, golden.ANSWERS[FIELD_NAMES[0]])
    assert "2/22" in other.last.text
    assert waiting(bot) == 3

    await bot.pass_time(12)
    assert waiting(bot) == 0


async def test_short_messages_never_wait(bot, customer):
    for _ in range(80):
        customer.send("hello " * 33)
    await bot.settle()
    assert waiting(bot) == 0
