"""What must not scroll out of a busy coach's sight, and what a customer can set right."""

from tests.chats import CHECKIN, DAY, HOUR, another, days, draft_on, saw


async def test_a_message_stays_in_the_queue_until_it_is_answered_or_dismissed(bot, coach, customer):
    for text in ("네 감사합니다 ㅎㅎ", "내일 통화 가능하세요?"):
        await bot.send(customer, text)
    await bot.send(coach, "/broadcast 공지예요")
    await bot.tap(coach, "1명에게 공지하기")
    await bot.pass_time(DAY)
    await bot.tap(coach, "💬 김하늘")
    first = coach.last
    assert "통화" in first.text and "감사" not in first.text
    await bot.send(customer, "아니면 모레는요?")
    await bot.tap(coach, "답하지 않아도 돼요", first)
    assert len(bot.lifecycle(customer).unanswered) == 2
    await bot.send(coach, "모레 좋아요", reply_to=first)
    await bot.send(coach, "/queue")
    assert "기다리는 답장이 없어요" in coach.last.text


async def test_an_answer_to_the_coachs_message_reaches_them_and_keeps_its_figures(
    bot, coach, customer
):
    await bot.send(customer, "질문 있어요")
    await bot.send(coach, "오늘 체중은요?", reply_to=coach.last)
    await bot.send(customer, "80.4kg", reply_to=customer.last)
    assert (
        saw(coach, "💬 김하늘\n80.4kg") and days(bot, customer)["2026-08-18"]["weight_kg"] == "80.4"
    )


async def test_a_batch_shows_each_day_and_its_photos_and_then_brings_the_next_card(bot, coach):
    asks, split, plain = [await another(bot, number) for number in range(3)]
    await bot.send(asks, f"{CHECKIN}. 야식은 뭐가 좋아요?")
    split.send_photo(caption=CHECKIN)
    await bot.send(plain, CHECKIN)
    await bot.pass_time(20 * HOUR)
    await bot.send(split, "79.9kg")
    await bot.pass_time(HOUR)
    await bot.tap(coach, "평범한 초안 2건 모아 보기")
    photo, batch = coach.received[-2:]
    assert photo.kind == "photo" and batch.text.count("2,700/2,710kcal") == 2
    await bot.tap(coach, "2건 모두 승인해서 보내요")
    assert "야식은" in coach.last.text and "승인하고 보내기" in coach.last.buttons


async def test_a_draft_about_meals_still_to_come_is_rewritten_by_the_morning(bot, coach, customer):
    await bot.send(customer, "80kg 900kcal")
    card = coach.last
    at_noon = draft_on(card)
    assert "👀" not in card.text
    await bot.pass_time(DAY)
    assert draft_on(card) != at_noon and "답장 대기 1건\n👀 김하늘" in coach.last.text


async def test_a_review_covers_its_own_week_however_early_the_logging_stopped(bot, coach, customer):
    for _ in range(3):
        await bot.send(customer, CHECKIN)
        await bot.tap(coach, "건너뛰기")
        await bot.pass_time(DAY)
    await bot.pass_time(4 * DAY)
    assert saw(coach, "주간 돌아보기 · 8월 18일(화) – 8월 24일(월)")


async def test_a_remark_beside_a_meal_reaches_the_card(bot, coach, customer):
    await bot.send(customer, "점심 김밥 한 줄")
    assert "🍽 점심 김밥 한 줄" in coach.last.text and "📝" not in coach.last.text
    await bot.send(customer, "라면 먹었는데 기분이 안 좋아요")
    assert "📝 라면 먹었는데 기분이 안 좋아요" in coach.last.text


async def test_a_figure_in_a_sentence_can_be_taken_back(bot, coach, customer):
    await bot.send(customer, "80kg")
    await bot.send(customer, "79kg. 친구 얘기예요")
    await bot.tap(customer, "이 숫자는 기록이 아니에요")
    assert days(bot, customer)["2026-08-18"] == {"weight_kg": "80", "note": "79kg. 친구 얘기예요"}


async def test_inviting_a_namesake_gets_a_warning(bot, coach, customer):
    assert not saw(coach, "이름이 같은")
    await bot.invite(customer.name)
    assert "이름이 같은" in coach.last.text
