"""Settings: the example is true, a wrong one is named, and the first run keeps its token."""

import io
import re
from datetime import time
from pathlib import Path

import pytest

from bot.settings import CannotRun, Settings, load_settings, misspelt_settings
from kkini import first_run
from tests.process import ROOT

pytestmark = pytest.mark.usefixtures("kkini")  # an empty folder, and no setting from outside
EXAMPLE = (ROOT / ".env.example").read_text("utf-8")
WRONG = {
    "bot_token": ["hunter2", "bot1:hunter2"],
    "owner_ids": ["@hunter2", "0", "9" * 30],
    "language": ["hunter2"],
    "timezone": ["hunter2", "../hunter2", "Asia"],
    "telegram_url": ["hunter2", "http://a:hunter2", "http://[hunter2", "http://a/bot1:hunter2"],
    "send_rate": ["-1", "nan"],
    "webhook_url": ["hunter2.example/hook", "https://hunter2 .example"],
    "webhook_listen": ["off", "hunter2"],
    "health_listen": ["a:99999"],
    "model_url": ["ftp://hunter2"],
    "model_key": ["hunter2 열쇠"],
    "model_daily_cap": ["-1"],
    "model_timeout": ["0"],
    "ask_customers": ["hunter2"],
    "undo_seconds": ["3601"],
    "quiet_hours": ["22-07", "25:00-07:00"],
    "digest_time": ["9", "09:00Z"],
    "emergency_text": ["hunter2" * 300],
    "privacy_notice": ["hunter2" * 200],
    "invite_days": ["0"],
    "archive_days": ["1.5"],
    "backup_days": ["-1"],
    "require_gate": ["hunter2"],
    "log_level": ["hunter2"],
}


def test_the_example_explains_every_setting_and_shows_its_default():
    explained = re.findall(r"(?m)^# .+\n#?KKINI_(\w+)=", EXAMPLE)
    assert sorted(explained) == sorted(name.upper() for name in Settings.model_fields)
    for text in (EXAMPLE, EXAMPLE.replace("\n#KKINI_", "\nKKINI_")):
        Path(".env").write_text(text, "utf-8")
        assert load_settings().model_dump() == Settings.only().model_dump()
        assert misspelt_settings() == []


def test_a_wrong_setting_is_named_in_one_line_without_its_value(monkeypatch):
    for name, value in ((name, value) for name, values in WRONG.items() for value in values):
        with monkeypatch.context() as one, pytest.raises(CannotRun) as refusal:
            one.setenv(f"KKINI_{name.upper()}", value)
            load_settings()
        (line,) = str(refusal.value).splitlines()
        assert line.startswith(f"KKINI_{name.upper()}: ") and "hunter2" not in line
    monkeypatch.setenv("KKINI_MODEL_URL", "http://127.0.0.1:9")
    with pytest.raises(CannotRun, match=r"^KKINI_MODEL_NAME: "):
        load_settings()


def test_settings_are_read_as_people_write_them():
    lines = ("LANGUAGE=EN", "OWNER_IDS= 1, 2,", "DIGEST_TIME=8:30", "QUIET_HOURS=22:00 ~ 7:00")
    text = "".join(f"KKINI_{line}\r\n" for line in (*lines, "TIME_ZONE=UTC"))
    Path(".env").write_text(text, "utf-8-sig")
    settings = load_settings()
    assert (settings.language, settings.owner_ids) == ("en", (1, 2))
    assert (settings.digest_time, settings.quiet_hours) == (time(8, 30), (time(22), time(7)))
    (line,) = misspelt_settings()
    assert line.startswith("KKINI_TIME_ZONE") and line.endswith("KKINI_TIMEZONE?")
    Path(".env").write_text(text, "utf-16")
    with pytest.raises(CannotRun, match="UTF-8"):
        load_settings()


@pytest.mark.parametrize("earlier", ["", EXAMPLE, "A=1\nexport KKINI_BOT_TOKEN = \nB=2"])
def test_a_pasted_token_is_kept_privately_beside_what_was_there(earlier, monkeypatch, capsys):
    Path(".env").write_text(earlier, "utf-8")
    monkeypatch.setattr("sys.stdin", io.StringIO("what?\n[12:30] Use this token: 123:ABC-d_e\n"))
    first_run.keep_token(first_run.ask_for_token(load_settings()))
    assert load_settings().secrets == ["123:ABC-d_e"] and "ABC-d_e" not in capsys.readouterr().out
    others = {line for line in earlier.splitlines() if "TOKEN" not in line}
    assert others <= set(Path(".env").read_text("utf-8").splitlines())
    assert Path(".env").stat().st_mode & 0o777 == 0o600
