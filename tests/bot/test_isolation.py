"""Nobody reads or changes what is someone else's, by any command, reply or button."""

import json
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from bot.turn import COMMANDS
from fakes.telegram.faults import Fault
from kkini import golden
from kkini.sandbox import COACH_ID
from tests.chats import CHECKIN, DAY, answer, saw

SECOND_COACH_ID = COACH_ID + 1
STALE = "이미 처리됐거나 내용이 바뀌었어요"
PAGE = ("프로필", "기록", "목표", "식단표", "💬 메시지", "🔒 메모", "쉬기", "코칭 종료")


def secret_of(user):
    return f"비밀{user.id}"


async def practice_of(bot, coach, first_id):
    """A coach with three customers, and buttons of many kinds open in every chat."""
    active, second, held = (
        bot.telegram.user(first_id + n, f"고객{first_id + n}") for n in range(3)
    )
    for customer in (active, second):
        own = {"schedule_constraints": secret_of(customer)}
        await bot.onboard(customer, golden.ANSWERS | own, coach=coach)
    await bot.join(held, coach=coach)
    await answer(bot, held, last="medications", conditions=f"당뇨 {secret_of(held)}")
    await bot.invite(f"고객{first_id + 3}", coach)
    await bot.send(active, CHECKIN)
    bot.telegram.inject(Fault.DELIVERED_THEN_HUNG_UP, "sendMessage", active.id)
    await bot.tap(coach, "승인하고 보내기")
    for customer in (active, second):
        await bot.send(customer, CHECKIN)
    await bot.tap(coach, "평범한 초안 모아 보기")
    for text in ("점심 김밥", secret_of(active), "/checkin", "/settings", "/pause", "/delete"):
        await bot.send(active, text)
    await bot.send(second, "/profile")
    await bot.tap(second, "답 고치기")
    await bot.send(coach, f"/customers {active.name}")
    for button in PAGE:
        await bot.tap(coach, button)
    for command in ("/customers", f"/broadcast {secret_of(coach)}", "/queue"):
        await bot.send(coach, command)
    return [coach, active, second, held]


@pytest.fixture
async def world(open_bot):
    bot = await open_bot(owner_ids=(COACH_ID, SECOND_COACH_ID))
    ours = await practice_of(bot, bot.coach, 310)
    theirs = await practice_of(bot, bot.telegram.user(SECOND_COACH_ID, "Other"), 420)
    stranger = bot.telegram.user(999, "낯선 사람")
    await bot.send(stranger, "/start")
    everyone = [*ours, *theirs, stranger]
    return SimpleNamespace(bot=bot, ours=ours, theirs=theirs, everyone=everyone, stranger=stranger)


def stored(bot, but=()):
    """Every row about a person, apart from the rows about these."""
    with closing(sqlite3.connect(bot.settings.folder.database)) as db:
        lives = db.execute("SELECT id, coach_id, chat_id, document FROM lifecycles").fetchall()
        own = [id for id, coach, chat, _ in lives if {coach, chat} & set(but)]
        rows = [row for row in db.execute("SELECT * FROM coaches") if row[0] not in but]
        for table in ("events", "blobs", "cycles", "days"):
            rows += db.execute(f"SELECT * FROM {table}")
    # Anything that a customer does moves the time they were last heard.
    rows += [(id, json.loads(document) | {"heard_at": 0}) for id, _, _, document in lives]
    return [row for row in rows if not any(id in str(row) for id in own)]


def screens(users):
    return [[(message.id, message.content) for message in user.received] for user in users]


def buttons_ever_shown(user):
    for message in user.received:
        for content in (*message.versions, message.content):
            yield from ((message, key["callback_data"]) for row in content.keyboard for key in row)


def assert_reads_only_their_own(world, user):
    side = next((side for side in (world.ours, world.theirs) if user is side[0]), [user])
    seen = "".join(
        content.text + "".join(content.buttons) + (message.file or b"").decode(errors="ignore")
        for message in user.received
        for content in (*message.versions, message.content)
    )
    for other in world.everyone:
        if other not in side:
            coachs_broadcast = other.id in (COACH_ID, SECOND_COACH_ID)
            assert secret_of(other) not in seen
            assert coachs_broadcast or other.name not in seen


async def test_no_button_works_for_anyone_but_the_person_it_was_shown_to(world):
    bot, everyone = world.bot, world.everyone
    before, shown = stored(bot), screens(everyone)
    buttons = {user: list(buttons_ever_shown(user)) for user in everyone}
    for user in everyone:
        others = [button for owner in everyone if owner is not user for button in buttons[owner]]
        toasts = len(user.toasts)
        for message, data in others:
            # On their own message of the same number, which is all that could tell the two apart.
            user.tap_data(data, user.chat.messages.get(message.id, user.last))
            if bot.telegram.unconfirmed >= 15:  # a stranger's longer backlog would be dropped
                await bot.settle()
        await bot.settle()
        assert len(others) > 200
        assert [STALE in toast for toast in user.toasts[toasts:]] == [True] * len(others)
    coach = bot.coach
    card = saw(coach, "이 카드에 답장하면")[-1]
    for user in everyone[1:]:  # on the very card, as if they could reach into that chat
        await bot.tap(user, "승인하고 보내기", card)
    assert stored(bot) == before and screens(world.everyone) == shown
    await bot.tap(coach, "승인하고 보내기", card)
    assert stored(bot) != before


async def test_no_command_or_reply_reaches_beyond_ones_own(world):
    bot, (coach, customer, *_) = world.bot, world.theirs
    victim = world.ours[1]
    arguments = ("", victim.name[1:], str(victim.id), bot.lifecycle(victim).id, "%")
    commands = sorted({name for _, name in COMMANDS} - {"invite", "broadcast", "away"})
    ours = stored(bot, but=[coach.id])
    for user in (world.stranger, customer, coach):
        own = [user] if user is not coach else world.theirs
        # What a customer sends does reach their own coach.
        apart = [other for other in world.everyone if other not in own and other is not coach]
        before, shown = stored(bot, but=[user.id]), screens(apart)
        for name in commands:
            for argument in arguments:
                await bot.send(user, f"/{name} {argument}")
        for message in world.ours[0].received:
            await bot.send(user, "1800kcal", reply_to=message)
        user.send_document(
            "past.csv",
            "날짜,체중\n2026-08-01,81".encode(),
            victim.name[1:] if user is customer else victim.name,
        )
        await bot.settle()
        assert stored(bot, but=[user.id]) == before
        assert stored(bot, but=[coach.id]) == ours
        assert screens(apart) == shown
    await bot.pass_time(DAY)
    for user in world.everyone:
        assert_reads_only_their_own(world, user)


async def test_a_broadcast_an_away_message_and_an_invite_stay_with_their_coach(world):
    bot, (coach, active, second, _) = world.bot, world.theirs
    shown = screens(world.ours[2:])
    await bot.send(coach, "/away 휴가 중이에요")
    await bot.tap(coach, "2명에게 공지하기")
    await bot.send(world.ours[1], f"/start {await bot.invite('가로채기', coach)}")
    await bot.send(world.ours[1], "안녕하세요")
    assert [user for user in world.everyone if saw(user, secret_of(coach))] == [
        coach,
        active,
        second,
    ]
    assert not saw(world.ours[1], "휴가") and screens(world.ours[2:]) == shown
    assert bot.lifecycle(world.ours[1]).coach_id == COACH_ID


async def test_a_coach_who_was_removed_can_no_longer_use_their_cards(world):
    bot, coach = world.bot, world.theirs[0]
    bot.settings = bot.settings.model_copy(update={"owner_ids": (COACH_ID,)})
    await bot.restart()
    before, shown = stored(bot), screens(world.theirs[1:])
    for message, data in list(buttons_ever_shown(coach)):
        coach.tap_data(data, message)
        await bot.send(coach, "1800kcal", reply_to=message)
    assert stored(bot) == before and screens(world.theirs[1:]) == shown
