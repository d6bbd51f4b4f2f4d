"""What an erasure leaves in the data folder, however it is encoded."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from audit.verify import verify
from bot import routing
from kkini import golden
from tests.chats import CHECKIN, DAY, another, end, open_page, saw

NAME, TELEGRAM_ID, BACKUP_DAYS = "남궁새벽", 6_283_185_307, 3
# A word for each way in. They are odd, so that nothing else holds them.
STORED = {
    "answer": "뽀롱답변",
    "note": "뽀롱메모",
    "chat": "zorblchat",
    "caption": "뽀롱사진",
    "edited": "뽀롱수정",
    "before the edit": "뽀롱원문",
    "meal": "뽀롱구이",
    "hold": "뽀롱보류",
    "file": "2025-03-14",
    "coach's note": "뽀롱비밀",
    "coach's edit": "뽀롱초안",
    "coach's message": "뽀롱전언",
    "broadcast": "뽀롱공지",
    "unsent broadcast": "뽀롱예고",
    "away": "뽀롱부재",
    "set aside": "뽀롱고장",
    "coach's set aside": "뽀롱오류",
}
# Never needed once the update is applied.
PASSING = {"search": "궁새", "too long": "뽀롱장문", "column": "뽀롱파일"}
NEEDLES = STORED | {"name": NAME, "id": TELEGRAM_ID}


def spellings(needle):
    if isinstance(needle, int):  # SQLite keeps one of this size in six bytes, big-endian
        return [str(needle).encode(), needle.to_bytes(6, "big")]
    escaped = json.dumps(needle)[1:-1]
    twice = json.dumps(escaped)[1:-1]
    return [needle.encode(), needle.encode("utf-16-le"), escaped.encode(), twice.encode()]


def contents(path):
    """The raw bytes, with freed pages and the log; then what they unpack to, row by row."""
    raw = path.read_bytes()
    yield raw
    if raw.startswith(b"\x1f\x8b"):
        yield gzip.decompress(raw)
    elif raw.startswith(b"SQLite format 3"):  # a long row is split over pages
        with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as db:
            yield "\n".join(db.iterdump()).encode()


def found(bot, needles=NEEDLES | PASSING, under=""):
    files = [path for path in (bot.settings.data_dir / under).rglob("*") if path.is_file()]
    haystack = b"".join(part for path in files for part in contents(path))
    return {way for way, needle in needles.items() if any(s in haystack for s in spellings(needle))}


async def plant(bot, monkeypatch):
    coach, customer = bot.coach, bot.telegram.user(TELEGRAM_ID, NAME)
    word = (STORED | PASSING).__getitem__
    await bot.onboard(customer, golden.ANSWERS | {"schedule_constraints": word("answer")})
    await bot.send(coach, f"/broadcast {word('broadcast')}")
    await bot.tap(coach, "1명에게 공지하기")
    await bot.send(coach, f"/away {word('away')}")
    await bot.send(customer, word("chat"))
    await bot.send(coach, "/away")
    await bot.send(coach, word("coach's message"), reply_to=saw(coach, word("chat"))[0])

    other = await another(bot, 1)
    for person in (customer, other):
        await bot.send(person, CHECKIN)
    await bot.tap(coach, "평범한 초안 모아 보기")
    await bot.tap(coach, "2건 모두 승인해서 보내요")

    await bot.send(customer, f"80kg 메모: {word('note')}")
    customer.send_photo(caption=word("caption"))
    customer.edit(await bot.send(customer, f"80kg {word('before the edit')}"), word("edited"))
    await bot.send(customer, f"저녁 {word('meal')}랑 밥 먹었어요")
    customer.send_document(
        "past.csv", f"날짜,체중,메모\n{word('file')},81,{word('column')}".encode()
    )
    await bot.send(customer, word("too long") * 1100)
    await bot.send(coach, "/queue")
    await bot.send(coach, word("coach's edit"), reply_to=coach.last)
    card = coach.last
    await bot.send(customer, f"혈압약을 먹기 시작했어요 {word('hold')}")
    await bot.send(coach, f"/customers {word('search')}")
    await bot.tap(coach, "🔒 메모")
    await bot.send(coach, word("coach's note"), reply_to=coach.last)
    await bot.send(coach, f"/broadcast {word('unsent broadcast')}")
    await bot.send(customer, "/export")

    with monkeypatch.context() as broken:
        broken.setattr(routing, "route", lambda turn: 1 / 0)
        await bot.send(customer, word("set aside"))
        await bot.send(coach, word("coach's set aside"), reply_to=card)
    await bot.pass_time(DAY)
    return customer, other


async def by_the_customer(bot, customer):
    await bot.send(customer, "/delete")
    await bot.tap(customer, "삭제합니다")


async def by_the_coach(bot, customer):
    await open_page(bot, customer, "코칭 종료")
    await bot.tap(bot.coach, "종료하고 기록도 바로 삭제")


async def when_the_archive_expires(bot, customer):
    await end(bot, customer)
    assert found(bot, under="archives") >= {"name", "id", "answer", "chat", "coach's note"}
    await bot.pass_time(DAY)


@pytest.mark.parametrize("erase", [by_the_customer, by_the_coach, when_the_archive_expires])
async def test_nothing_of_an_erased_customer_is_left(open_bot, monkeypatch, errors_expected, erase):
    bot = await open_bot(backup_days=BACKUP_DAYS, archive_days=1)
    customer, other = await plant(bot, monkeypatch)
    assert found(bot, NEEDLES) == found(bot, NEEDLES, under="backups") == NEEDLES.keys()

    await erase(bot, customer)
    backups = bot.settings.folder.backups
    elsewhere = backups.rename(bot.settings.data_dir.with_name("backups"))
    assert found(bot) == set()
    elsewhere.rename(backups)

    await bot.pass_time(BACKUP_DAYS * DAY)
    assert found(bot) == set() and any(backups.iterdir())
    report = verify(bot.settings.data_dir)
    assert report.ok and len(report.chain_only) == 1
    assert found(bot, {"name": other.name, "id": other.id}) == {"name", "id"}
