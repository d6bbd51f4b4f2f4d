"""A data folder of each released format must open whole in every later version.

`formats/<number>.tar.gz` holds the invented practice of `tests/audit/practice.py` as that format
stored it, and what its export gave. It is never made again. To add the next format's:
`python -m tests.lifecycle.test_released_formats`.
"""

import asyncio
import json
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from audit.verify import verify
from fakes.clock import FakeClock
from fakes.telegram.server import FakeTelegram
from kkini import golden
from lifecycle.ending import export
from lifecycle.store import schema
from lifecycle.store.folder import Folder
from tests.audit import practice
from tests.chats import DAY, draft_on

FORMATS = Path(__file__).parent / "formats"


def holds_all_of(now, then):
    """A later export may have gained keys and entries, but has lost and changed none."""
    if isinstance(then, dict):
        return all(key in now and holds_all_of(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) >= len(then) and all(map(holds_all_of, now, then))
    return now == then


@pytest.mark.parametrize("number", range(1, schema.VERSION + 1))
async def test_a_released_format_opens_whole_and_goes_on(number, open_bot, tmp_path):
    with tarfile.open(FORMATS / f"{number}.tar.gz") as stored:
        stored.extractall(tmp_path, filter="data")
    bot = await open_bot(FakeTelegram(FakeClock(golden.START + 30 * DAY)))
    bot.coach.send("/start")
    await bot.settle()
    for id, then in json.loads((tmp_path / "exports.json").read_text("utf-8")).items():
        assert then["coachings"][0]["days"]
        assert holds_all_of(json.loads(export.as_json(bot.settings.folder, [id])), then)

    customer = bot.telegram.user(practice.FIRST_CHAT + 2, practice.NAMES["active"])
    await bot.send(customer, "80kg 2600kcal")
    await bot.send(bot.coach, "/queue")
    text = draft_on(bot.coach.last)
    await bot.tap(bot.coach, "승인하고 보내기")
    assert text in [message.text for message in customer.received]
    report = verify(bot.settings.data_dir)
    assert report.findings == [] and len(report.chain_only) == 1


def _keep_this_format():
    with TemporaryDirectory() as scratch:
        folder, listing = Folder(Path(scratch) / "data"), Path(scratch) / "exports.json"
        ids = asyncio.run(practice.live_through(folder.path))
        exports = {id: json.loads(export.as_json(folder, [id])) for id in (ids.active, ids.sealed)}
        listing.write_text(json.dumps(exports, ensure_ascii=False), "utf-8")
        with tarfile.open(FORMATS / f"{schema.VERSION}.tar.gz", "x:gz") as stored:
            for path in (folder.path, listing):
                stored.add(path, path.name)


if __name__ == "__main__":
    _keep_this_format()
