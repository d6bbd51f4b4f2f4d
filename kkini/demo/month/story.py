"""What happens in the month besides ordinary days. Each incident names its day and its hour."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import time
from functools import partial

from compiler import wording
from kkini.demo.month.cast import Person
from kkini.demo.month.living import Month, day
from kkini.demo.samples import MEAL_PHOTO
from kkini.sandbox import Sandbox

Incident = Callable[[Month, Person], Awaitable[None]]
INCIDENTS: list[tuple[int, time, str, Incident]] = []
LATE_STARTER = "차봄"
COACH_SAYS = {
    "ko": {
        "note": "야간 근무가 잦음. 저녁 식사가 늦어요.",
        "notice": "이번 주말에는 답장이 조금 늦어요. / Replies will be a little slow this weekend.",
    },
    "en": {
        "note": "Often works nights, and eats dinner late.",
        "notice": "Replies will be a little slow this weekend. / 이번 주말에는 답장이 조금 늦어요.",
    },
}


def month_of(bot: Sandbox, seed: int = 1) -> Month:
    month = Month(bot, seed)
    for number, hour, name, happen in INCIDENTS:
        month.at(number, hour, partial(happen, month, month[name]))
        month[name].away -= {day(number - 1), day(number)}
    return month


def on(number: int, hour: int, name: str) -> Callable[[Incident], Incident]:
    """On the coach's clock."""

    def note(incident: Incident) -> Incident:
        INCIDENTS.append((number, time(hour), name, incident))
        return incident

    return note


def _stays_away(person: Person, first: int, last: int) -> None:
    person.away |= {day(number) for number in range(first, last + 1)}


async def _answer(month: Month, person: Person, text: str) -> None:
    await month.bot.settle()
    await month.coach.reply(text, month.coach.newest("reply_goes_to", name=person.name))


@on(0, 13, LATE_STARTER)
async def everyone_else_starts(month: Month, late: Person) -> None:
    people = [person for person in month.people if person is not late]
    await month.bot.send(month.coach.user, "/start")
    for person in people:
        await month.bot.join(person.user, language=person.language)
    await month.onboard(people)
    for person in people:
        await month.coach.tap("activate", month.coach.newest("profile_card", name=person.name))
        await month.settle_in(person)


@on(2, 14, "박서연")
async def asks_a_question(month: Month, person: Person) -> None:
    person.user.send("코치님, 운동은 아침이랑 저녁 중에 언제가 좋아요?")
    await _answer(
        month, person, "꾸준히 할 수 있는 때가 제일 좋아요. 저녁이면 자기 두 시간 전까지요!"
    )


@on(2, 15, "이도윤")
async def the_coach_takes_a_note(month: Month, person: Person) -> None:
    await month.coach.open_page(person.name, "start_note")
    await month.coach.reply(COACH_SAYS[month.coach.language]["note"])


@on(3, 22, "최민준")
async def edits_a_message(month: Month, person: Person) -> None:
    message = person.check_in(day(3), f"{person.kg:.1f}kg 단12")
    await month.bot.settle()
    person.user.edit(message, f"{person.kg:.1f}kg 단120")


@on(4, 8, "강예준")
async def corrects_yesterday(month: Month, person: Person) -> None:
    person.check_in(day(3), f"어제 {person.kg:.0f}이었어요")


@on(4, 13, "정지우")
async def sends_an_album(month: Month, person: Person) -> None:
    for photo in person.user.send_album(3):
        assert photo.attachment is not None
        photo.attachment = replace(photo.attachment, data=MEAL_PHOTO)
        person.checkins.append((day(4), photo))


@on(5, 15, LATE_STARTER)
async def is_invited_for_next_week(month: Month, person: Person) -> None:
    await month.bot.send(person.user, f"/start {await month.bot.invite(f'{person.name} {day(8)}')}")
    if person.say("language") in person.user.last.buttons:
        await month.bot.tap(person.user, person.say("language"))
    for _ in range(2):
        await month.bot.tap(person.user, person.say("button.agree"))


@on(6, 18, LATE_STARTER)
async def answers_after_a_nudge(month: Month, person: Person) -> None:
    await month.bot.send(person.user, "/start")
    await month.onboard([person])
    start = month.coach.say("button.start_on", day=month.coach.day(day(8)))
    await month.bot.tap(month.coach.user, start)


@on(8, 10, LATE_STARTER)
async def starts_as_planned(month: Month, person: Person) -> None:
    await month.settle_in(person)


@on(5, 11, "Tom Walsh")
async def sends_a_voice_message(month: Month, person: Person) -> None:
    person.user.send_voice()
    await _answer(month, person, "Got it, Tom. Enjoy the wedding, and just log what you can.")


@on(6, 10, "윤시우")
async def goes_on_holiday(month: Month, person: Person) -> None:
    await month.bot.send(person.user, "/pause")
    await month.bot.tap(person.user, person.say("button.days", count=7))
    _stays_away(person, 6, 12)


@on(9, 12, "임주원")
async def blocks_the_bot(month: Month, person: Person) -> None:
    person.user.block()
    _stays_away(person, 9, 12)


@on(13, 12, "임주원")
async def comes_back(month: Month, person: Person) -> None:
    person.user.unblock()


@on(9, 19, "장하린")
async def mentions_a_medicine(month: Month, person: Person) -> None:
    person.user.send("오늘부터 혈압약을 먹기 시작했어요")


@on(11, 11, "장하린")
async def is_cleared(month: Month, person: Person) -> None:
    await _answer(month, person, "알려 주셔서 고마워요. 약은 의사 선생님 말씀대로 드시면 돼요.")
    await month.coach.tap("clear", month.coach.newest("hold", name=person.name))


@on(11, 16, "한지민")
async def finds_an_allergy(month: Month, person: Person) -> None:
    bot, user = month.bot, person.user
    await bot.send(user, "/profile")
    await bot.tap(user, person.say("button.change_answer"))
    await bot.tap(user, wording.label("allergies", person.language))
    await bot.send(user, "복숭아랑 호두요")
    await bot.tap(user, person.say("button.attest"))
    await month.coach.tap("approve", month.coach.newest("profile_card", name=person.name))


@on(12, 10, "서다은")
async def would_rather_see_no_numbers(month: Month, person: Person) -> None:
    person.user.send("숫자를 보면 자꾸 신경이 쓰여요. 안 보이게 해 주실 수 있나요?")
    await _answer(month, person, "그럼요. 오늘부터 숫자 없이 이야기해요.")
    await month.coach.open_page(person.name, "hide_numbers")


@on(10, 19, "류가람")
async def checks_in_item_by_item(month: Month, person: Person) -> None:
    _stays_away(person, 10, 10)
    await month.bot.send(person.user, "/checkin")
    for figure in ("kg", "kcal"):
        person.check_in(day(10), str(person.figures()[figure]))
        await month.bot.settle()
    await month.bot.tap(person.user, person.say("button.finish_wizard"))


@on(13, 16, "고은찬")
async def gets_the_coachs_own_words(month: Month, person: Person) -> None:
    person.check_in(day(13), f"{person.line('weight')}. 주말에 술은 얼마나 괜찮을까요?")
    await month.bot.settle()
    await month.bot.send(month.coach.user, "/queue")
    await month.coach.reply("한두 잔까지는 괜찮아요. 안주는 구이로 골라 보세요!")
    await month.coach.tap("approve_and_send")
    await month.coach.tap("skip")  # the next card, which can wait for the evening


@on(20, 23, "오태양")
async def tells_of_danger(month: Month, person: Person) -> None:
    person.user.send("운동하고 나서 가슴이 조이고 숨이 차요")
    await _answer(month, person, "지금 바로 119에 전화해 주세요. 저도 전화드릴게요.")
    await month.coach.tap("refer", month.coach.newest("hold.danger", name=person.name))
    _stays_away(person, 21, 23)


@on(24, 11, "오태양")
async def has_seen_a_doctor(month: Month, person: Person) -> None:
    person.user.send("병원 다녀왔어요. 검사 결과는 괜찮대요!")
    await _answer(month, person, "정말 다행이에요. 천천히 다시 시작해요.")
    await month.coach.tap("clear", month.coach.newest("hold.danger", name=person.name))


@on(23, 14, "신우진")
async def erases_everything(month: Month, person: Person) -> None:
    await month.bot.send(person.user, "/export")
    await month.bot.send(person.user, "/delete")
    await month.bot.tap(person.user, person.say("button.erase"))
    person.targets = ()


@on(24, 12, "황준서")
async def falls_silent(month: Month, person: Person) -> None:
    _stays_away(person, 25, 30)


@on(25, 17, "김하늘")
async def the_coach_broadcasts(month: Month, _: Person) -> None:
    notice = COACH_SAYS[month.coach.language]["notice"]
    await month.bot.send(month.coach.user, f"/broadcast {notice}")
    await month.coach.tap("broadcast")


@on(26, 11, "Emma Reed")
async def gets_a_meal_plan(month: Month, person: Person) -> None:
    await month.coach.open_page(person.name, "show_plans")
    for button in ("plan_1", "approve_and_send", "skip"):  # she needs no shopping list
        await month.coach.tap(button)
    await month.bot.send(person.user, "/progress")


@on(28, 10, "Zoe Quinn")
async def takes_a_break(month: Month, person: Person) -> None:
    await month.bot.send(person.user, "/pause 14 days")
    _stays_away(person, 28, 30)


@on(29, 19, "권나래")
async def is_held_on_the_last_night(month: Month, person: Person) -> None:
    person.user.send("저 임신했어요! 식단은 어떻게 하면 될까요?")


@on(29, 22, "Ben Foster")
async def asks_on_the_last_night(month: Month, person: Person) -> None:
    person.user.send("Could we move our call to Friday?")


@on(29, 22, "송현우")
async def asks_in_a_checkin(month: Month, person: Person) -> None:
    person.check_in(day(29), f"{person.line('intake')}. 밤에 배고플 땐 뭘 먹으면 좋아요?")
