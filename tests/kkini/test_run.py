"""The production process, over HTTP, from the invite to the seal."""

from audit.verify import verify
from compiler.fields import FIELD_NAMES
from fakes.telegram.server import FakeTelegram
from kkini import golden
from kkini.sandbox import invite_code
from lifecycle.store.database import snapshot
from lifecycle.store.folder import Folder
from tests.chats import copies, draft_on
from tests.process import kkini

ENGAGEMENT = """
    PREPARED OBSERVER_READY INVITE_INTENT INVITE_RECEIPTED CUSTOMER_INGRESS_COMMITTED
    ONBOARDING_COLLECTING RECONCILIATION_COMMITTED CUSTOMER_ATTESTED OWNER_APPROVED READY
    ACTIVATION_INTENT ACTIVE CLEANUP_PREPARED ARCHIVED DISABLED QUIESCED CLEANUP_COMPLETE SEALED
"""
CYCLE = """
    CHECKIN_COMMITTED_AND_GENERATION_QUEUED GENERATING DRAFT_READY APPROVED_CARD_PENDING
    APPROVED_CARD_PROJECTED DELIVERY_CAPABILITY_ISSUED DELIVERY_ATTEMPTED DELIVERY_RECEIPTED
    SENT_AUDITED
"""
THREE_DAYS = ("그저께 80.4kg 2500kcal", "어제 80.2kg 2700kcal 단130", "80kg 2600kcal 비밀스런메모")
START_SECONDS = 60


async def tap(user, label):
    user.tap(label, await user.expect(lambda message: label in message.buttons))


async def answer(customer, fields):
    for field in fields:
        await customer.expect(f"\n{FIELD_NAMES.index(field) + 1}/22\n", START_SECONDS)
        customer.send(golden.ANSWERS[field])


async def test_from_invite_to_sealed_with_a_kill_half_way(tmp_path):
    telegram = FakeTelegram()
    coach, customer = telegram.user(1_000_001, "Coach"), telegram.user(20_000_001, "김하늘")
    folder, log = tmp_path / "data", tmp_path / "log"
    settings = {"bot_token": telegram.token, "telegram_url": await telegram.start()}
    settings |= {"owner_ids": coach.id, "data_dir": folder, "send_rate": 0, "log_level": "DEBUG"}
    delivered = []
    with log.open("ab") as output:
        streams = {"stdout": output, "stderr": output}
        async with kkini("run", cwd=tmp_path, settings=settings, **streams):
            coach.send("/invite 김하늘")
            customer.send(f"/start {invite_code(await coach.expect('?start=', START_SECONDS))}")
            for _ in range(2):
                await tap(customer, "동의합니다")
            await answer(customer, FIELD_NAMES[:11])
        async with kkini("run", cwd=tmp_path, settings=settings, **streams) as process:
            await answer(customer, FIELD_NAMES[11:])
            await tap(customer, "맞아요")
            await tap(coach, "승인")
            await tap(coach, "오늘부터 시작")
            await customer.expect("코칭을 시작해요")
            for line in THREE_DAYS:
                customer.send(line)
                card = await coach.expect(lambda message: "승인하고 보내기" in message.buttons)
                delivered.append(draft_on(card))
                await tap(coach, "승인")
                await tap(coach, "보내기")
                await coach.expect("보냈어요")
            coach.send("/customers 김하늘")
            await tap(coach, "코칭 종료")
            await tap(coach, "종료할게요")
            await coach.expect("코칭을 마쳤어요")
            process.terminate()
            assert await process.wait() == 0
    await telegram.stop()

    with snapshot(Folder(folder)) as tx:
        life = tx.lifecycles.in_chat(customer.id)
        moves = [event for event in tx.events.of(life.id) if event["to"]]
        assert len(tx.days.between(life.id)) == 3
    assert life.answers == golden.ANSWERS
    assert [event["to"] for event in moves if not event["cycle"]] == ENGAGEMENT.split()
    assert [event["to"] for event in moves if event["cycle"]] == CYCLE.split() * 3
    assert [copies(customer, text) for text in delivered] == [1, 1, 1]
    assert verify(folder).findings == []

    modes = {(path.is_dir(), path.stat().st_mode & 0o777) for path in (folder, *folder.rglob("*"))}
    assert modes == {(True, 0o700), (False, 0o600)}
    logged = log.read_text()
    assert "DEBUG" in logged
    for private in (
        telegram.token,
        "김하늘",
        str(customer.id),
        "비밀스런",
        *golden.ANSWERS.values(),
    ):
        assert private not in logged
