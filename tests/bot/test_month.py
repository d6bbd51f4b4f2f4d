"""One month with forty customers, judged by what the stand-in's chats show."""

import re
from collections import Counter
from datetime import time
from typing import NamedTuple

import pytest
import pytest_asyncio

from audit.verify import verify
from bot.screens.cards import RULE
from fakes.clock import FakeClock
from fakes.telegram.server import FakeTelegram
from kkini.demo.month import living, story
from kkini.demo.month.charts import ChartsOnDemand
from kkini.demo.month.living import DAYS, day
from kkini.sandbox import Sandbox
from lifecycle import calendar
from tests.chats import saw

SENT, SKIPPED = "✅ 보냈어요", "답장 없이 넘어갔어요."
CHARTS = ChartsOnDemand()
TITLE = re.compile(r"(.+?) · (?:(주간 돌아보기|식단표|장보기 목록) · )?\d+월 ")


class Reply(NamedTuple):
    name: str
    kind: str | None
    first: object
    last: object
    text: str
    ending: str
    at: int


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def month(tmp_path_factory):
    telegram, folder = FakeTelegram(FakeClock(living.START)), tmp_path_factory.mktemp("month")
    async with Sandbox(folder, telegram, executor=CHARTS) as bot:
        month = story.month_of(bot)
        await month.live()
    return month


def replies(month):
    """Every card in the coach's chat, and every member of a batch, as it stands now."""
    for message in month.coach.user.received:
        in_batch = message.text.startswith("한 번에 승인한 답장")
        for part in message.text.split("\n\n■ ")[1:] if in_batch else [message.text]:
            title, *body = part.split("\n")
            if (found := TITLE.match(title)) and body and not title.startswith("📷"):
                dates = re.findall(r"(\d+)월 (\d+)일", title)
                on = [day(0).replace(month=int(m), day=int(d)) for m, d in dates]
                text = "\n".join(line for line in body[:-1] if line != RULE)
                yield Reply(*found.groups(), on[0], on[-1], text, body[-1], message.edit_date)


def waiting_in(digest):
    sections = [part.split("\n") for part in digest.text.split("\n\n")]
    names = (names for title, *names in sections if re.match("(✉️|⏸).*답장", title))
    return {
        re.sub(r"👀 | ×\d| \(.*\)", "", name) for line, *_ in names for name in line.split(", ")
    }


def test_every_checkin_was_answered_or_skipped_or_is_named_as_waiting(month):
    """A merged check-in ends with the reply that it was merged into."""
    ended = [r for r in replies(month) if r.kind is None and r.ending in (SENT, SKIPPED)]
    waiting, outcomes = waiting_in(month.coach.user.last), Counter()
    last_desk = month.moment(DAYS - 1, living.DESK_HOUR)
    for person in month.people:
        theirs = [reply for reply in ended if reply.name == person.name]
        for on, message in person.checkins:
            later = (r for r in theirs if r.first <= on <= r.last and r.at >= message.date)
            if reply := next(later, None):
                outcomes[reply.ending] += 1
            else:
                assert person.name in waiting and message.date > last_desk, (person.name, on)
                outcomes["waiting"] += 1
    assert outcomes[SENT] > 900 and outcomes[SKIPPED] and outcomes["waiting"] > 20
    assert saw(month.coach.user, "새 기록과 합쳤어요") and not saw(month.coach.user, "처리하지 못")


def test_each_approved_text_arrived_once_and_the_record_verifies(month):
    approved = Counter((r.name, r.text) for r in replies(month) if r.ending == SENT)
    texts = {text for _, text in approved}
    arrived = Counter(
        (person.name, message.text)
        for person in month.people
        for message in person.user.received
        if message.text in texts
    )
    report = verify(month.bot.settings.data_dir)
    assert arrived == approved
    assert report.ok, report.findings[:5]
    assert (report.deliveries, len(report.chain_only)) == (approved.total(), 1)


def number_of(moment):
    return (calendar.local(moment, "Asia/Seoul").date() - day(0)).days


def actions_by_day(month):
    """All that the coach did: every tap, command and message that Telegram passed on."""
    confirmed = {update["update_id"]: update for update in month.bot.telegram.confirmed}
    coach = month.coach.user
    answered_at = {
        call.params["callback_query_id"]: call.at
        for call in month.bot.telegram.log
        if call.method == "answerCallbackQuery"
    }
    moments = [message.date for message in coach.messages if not message.from_bot]
    for update in confirmed.values():
        if (tap := update.get("callback_query")) and tap["from"]["id"] == coach.id:
            moments.append(answered_at[tap["id"]])
    return Counter(map(number_of, moments))


def test_a_routine_day_costs_at_most_45_taps_one_by_one_or_10_in_batches(month):
    """Routine: no incident, and no weekly review to approve."""
    taps, eventful = actions_by_day(month), {number for number, *_ in story.INCIDENTS}
    eventful |= {number_of(reply.at) for reply in replies(month) if reply.kind}
    routine = [number for number in range(DAYS) if number not in eventful]
    print({number: taps[number] for number in range(DAYS)}, routine)
    for number in routine:
        assert 0 < taps[number] <= (45 if number in living.ONE_BY_ONE else 10), number
    for number in (*living.ONE_BY_ONE, 18):
        desk = month.moment(number, living.DESK_HOUR)
        answered = {r.name for r in replies(month) if r.ending == SENT and r.at == desk}
        assert number in routine and len(answered) == 40


def test_only_danger_and_the_digest_make_the_coachs_phone_ring(month):
    loud = Counter(message.text[0] for message in month.coach.user.received if not message.silent)
    assert loud == {"☀": DAYS, "🚨": 1}


def test_reminders_came_at_nine_in_each_time_zone_and_only_on_empty_days(month):
    reminded = set()
    for person in month.people:
        for reminder in saw(person.user, person.say("reminder", name=person.name)):
            local = calendar.local(reminder.date, person.timezone)
            earlier = {on for on, message in person.checkins if message.date < reminder.date}
            assert local.time() == time(21) and local.date() not in earlier
            reminded.add((person.timezone, local.utcoffset()))
    zones = [zone for zone, _ in reminded]
    assert len(zones) > len(set(zones)) > 5  # on both sides of a change of the clocks


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("차봄", "프로필을 아직 마치지 못했어요"),
        ("최민준", "기록을 고쳤어요"),
        ("윤시우", "까지 쉬어요"),
        ("장하린", "코치님이 먼저 확인할게요"),
        ("한지민", "바뀐 프로필을 확인했어요"),
        ("고은찬", "한두 잔까지는 괜찮아요"),
        ("오태양", "119에 전화해 주세요.\n"),
        ("신우진", "모두 삭제했어요"),
        ("Tom Walsh", "Enjoy the wedding"),
        ("Emma Reed", "Here is a plan"),
    ],
)
def test_each_incident_reached_its_customer_once(month, name, words):
    assert len(saw(month[name].user, words)) == 1


async def test_a_reviews_chart_is_drawn_when_it_is_opened(month):
    chart = saw(month["이도윤"].user, "이도윤님의 변화")[-1]
    assert (await CHARTS.picture(chart.file)).startswith(b"\x89PNG")


def test_the_last_digest_names_everyone_who_needs_the_coach(month):
    digest = month.coach.user.last.text
    for line in (
        "확인 필요 1명\n권나래",
        "메시지 2명\nBen Foster",
        "황준서 (5일)",
        "쉬는 중 1명\nZoe Quinn",
    ):
        assert line in digest
