import pytest
from telegram import InlineKeyboardButton, InlineKeyboardMarkup, InputMediaPhoto, MessageEntity

BINARY = bytes(range(256)) + b"\r\n--\r\n\r\n"


def keyboard(*data):
    return {"inline_keyboard": [[{"text": "승인", "callback_data": each} for each in data]]}


def bold(offset, length):
    return [{"type": "bold", "offset": offset, "length": length}]


async def test_a_card_is_sent_tapped_answered_and_edited(bot, haneul):
    markup = InlineKeyboardMarkup([[InlineKeyboardButton("승인", callback_data="a1")]])
    sent = await bot.send_message(
        11, "123", reply_markup=markup, disable_notification=True, reply_to_message_id=1
    )
    card = await haneul.expect("123")
    assert (sent.message_id, card.silent, card.reply_to.text) == (2, True, "/start")

    haneul.tap("승인")
    start, tap = await bot.get_updates()
    assert start.message.entities[0].type == MessageEntity.BOT_COMMAND
    assert (tap.callback_query.data, tap.callback_query.message.message_id) == ("a1", 2)

    await tap.callback_query.answer("됐어요")
    await tap.callback_query.edit_message_text("승인했어요")
    assert await haneul.expect("승인했어요") is card
    assert (card.buttons, card.versions[0].data("승인"), haneul.toasts) == ([], "a1", ["됐어요"])


async def test_files_travel_both_ways_unchanged(bot, haneul):
    await bot.send_document(11, BINARY, filename="기록 1.csv", caption="기록")
    assert (haneul.last.file, haneul.last.file_name) == (BINARY, "기록 1.csv")

    photo = haneul.send_photo(BINARY, "점심")
    file_id = (await bot.get_updates())[-1].message.photo[-1].file_id
    assert await (await bot.get_file(file_id)).download_as_bytearray() == BINARY

    album = await bot.send_media_group(11, [InputMediaPhoto(file_id), InputMediaPhoto(b"new")])
    await bot.copy_message(11, 11, photo.id, caption="사본")
    assert album[0].media_group_id == album[1].media_group_id is not None
    assert [message.file for message in haneul.received[1:]] == [BINARY, b"new", BINARY]
    assert haneul.last.text == "사본"


async def test_everything_a_person_does_parses_as_an_update(bot, haneul):
    haneul.edit(haneul.messages[0], "고침")
    haneul.send_album(2, "저녁")
    haneul.send_voice()
    haneul.send_sticker()
    haneul.send_document("a.csv", b"1")
    haneul.send_in_group("안녕")
    haneul.block()
    _, edit, first, second, voice, sticker, document, group, block = await bot.get_updates()
    assert edit.edited_message.text == "고침"
    assert (first.message.caption, second.message.caption) == ("저녁", None)
    assert first.message.media_group_id == second.message.media_group_id is not None
    assert voice.message.voice and sticker.message.sticker
    assert document.message.document.file_name == "a.csv"
    assert group.message.chat.type == "supergroup"
    assert block.my_chat_member.new_chat_member.status == "kicked"


async def test_a_tap_on_a_deleted_card_is_inaccessible(bot, haneul):
    await bot.send_message(11, "카드")
    card = haneul.last
    haneul.delete(card)
    haneul.tap_data("forged", card)
    assert not (await bot.get_updates())[-1].callback_query.message.is_accessible


@pytest.mark.parametrize(
    ("method", "params", "reason"),
    [
        ("sendMessage", {"text": ""}, "message text is empty"),
        ("sendMessage", {"text": " \n"}, "text must be non-empty"),
        ("sendMessage", {"text": "가" * 4097}, "message is too long"),
        ("sendMessage", {"text": "가" * 11_000}, "text is too long"),
        ("sendMessage", {"text": "a", "chat_id": 99}, "chat not found"),
        ("sendMessage", {"text": "a", "parse_mode": "HTML"}, "can't parse entities"),
        ("sendMessage", {"text": "a", "entities": bold(0, 2)}, "can't parse entities"),
        ("sendMessage", {"text": "🍚", "entities": bold(0, 1)}, "can't parse entities"),
        ("sendMessage", {"text": "a", "entities": [{}]}, "can't parse the parameters"),
        ("sendMessage", {"text": "a", "reply_markup": keyboard("가" * 22)}, "BUTTON_DATA_INVALID"),
        ("sendMessage", {"text": "a", "reply_markup": keyboard("")}, "text buttons are unallowed"),
        ("sendMessage", {"text": "a", "reply_markup": keyboard(*["x" * 64] * 200)}, "reply markup"),
        ("sendMessage", {"text": "a", "reply_parameters": {"message_id": 9}}, "message to be repl"),
        ("sendPhoto", {"photo": "photo-1", "caption": "a" * 1025}, "message caption is too long"),
        ("sendPhoto", {"photo": "unknown"}, "wrong file identifier"),
        ("sendVoice", {"voice": "photo-1"}, "can't use file of type Photo as Voice"),
        ("editMessageText", {"message_id": 9, "text": "a"}, "message to edit not found"),
        ("editMessageText", {"message_id": 1, "text": "a"}, "message can't be edited"),
        ("deleteMessage", {"message_id": 9}, "message to delete not found"),
        ("answerCallbackQuery", {"callback_query_id": "1"}, "query is too old"),
        ("setMyCommands", {"commands": [{"command": "큐", "description": "a"}]}, "BOT_COMMAND"),
    ],
)
async def test_a_bad_call_is_refused_and_changes_nothing(api, haneul, method, params, reason):
    haneul.send_photo()
    answer = await api(method, **{"chat_id": 11} | params)
    assert answer["description"].startswith(f"Bad Request: {reason}")
    assert (answer["error_code"], haneul.received) == (400, [])


async def test_length_counts_code_points_and_button_data_counts_bytes(api, haneul):
    await api("sendMessage", chat_id=11, text="🍚" * 4096, reply_markup=keyboard("x" * 64))
    assert (haneul.last.text, haneul.last.data("승인")) == ("🍚" * 4096, "x" * 64)


async def test_text_is_cleaned_and_entities_stay_on_their_words(api, haneul):
    await api("sendMessage", chat_id=11, text="\n🍚\r\n밥\t끝 ", entities=bold(5, 4))
    assert (haneul.last.text, haneul.last.content.entities) == ("🍚\n밥 끝", bold(3, 3))


async def test_an_edit_must_change_something_and_cannot_follow_force_reply(api, haneul):
    await api("sendMessage", chat_id=11, text="a")
    await api("sendMessage", chat_id=11, text="b", reply_markup={"force_reply": True})
    same = await api("editMessageText", chat_id=11, message_id=2, text="a")
    forced = await api("editMessageText", chat_id=11, message_id=3, text="c")
    assert same["description"].startswith("Bad Request: message is not modified")
    assert forced["description"] == "Bad Request: message can't be edited"


async def test_a_bot_writes_only_to_people_who_let_it(api, telegram):
    async def refusal():
        return (await api("sendMessage", chat_id=12, text="a")).get("description")

    user = telegram.user(12, "바다")
    assert await refusal() == "Forbidden: bot can't initiate conversation with a user"
    user.send("/start")
    user.block()
    assert await refusal() == "Forbidden: bot was blocked by the user"
    user.unblock()
    assert await refusal() is None
    user.deactivate()
    assert await refusal() == "Forbidden: user is deactivated"


async def test_a_message_can_be_deleted_for_48_hours(api, haneul, clock):
    haneul.send("둘")
    assert (await api("deleteMessage", chat_id=11, message_id=1))["ok"]
    clock.advance(48 * 3600)
    assert not (await api("deleteMessage", chat_id=11, message_id=2))["ok"]
    assert [message.text for message in haneul.messages] == ["둘"]


async def test_a_file_over_20_mb_cannot_be_downloaded(api, haneul):
    message = haneul.send_document("big", bytes(20 * 1024 * 1024 + 1))
    answer = await api("getFile", file_id=message.attachment.id)
    assert answer["description"] == "Bad Request: file is too big"


async def test_the_narrowest_command_menu_wins(api, haneul):
    scope = {"type": "chat", "chat_id": 11}
    await api("setMyCommands", commands=[{"command": "help", "description": "a"}])
    await api("setMyCommands", commands=[{"command": "queue", "description": "a"}], scope=scope)
    assert haneul.commands == {"queue": "a"}
    await api("deleteMyCommands", scope=scope)
    assert haneul.commands == {"help": "a"}


async def test_expect_ignores_what_came_before_the_last_action_and_shows_the_chat(api, haneul):
    await api("sendMessage", chat_id=11, text="질문")
    haneul.send("대답")
    with pytest.raises(TimeoutError, match="#2 bot: 질문\n  #3 하늘: 대답"):
        await haneul.expect("질문", deadline=0)
