import re
from pathlib import Path
from string import Formatter

from bot.scene import VIEWS
from bot.screens import help
from bot.words import CATALOGUE
from lifecycle.machines import APPROVED, Stage
from tests.process import ROOT

KOREAN, ENGLISH = CATALOGUE.messages("ko"), CATALOGUE.messages("en")
SOURCE = "".join(
    Path(file).read_text("utf-8")
    for package in ("bot", "lifecycle")
    for file in (ROOT / package).rglob("*.py")
)


def slots(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_both_languages_have_every_message_with_the_same_slots():
    assert {key: slots(text) for key, text in KOREAN.items()} == {
        key: slots(text) for key, text in ENGLISH.items()
    }
    assert [key for key, text in ENGLISH.items() if re.search("[가-힣]", text)] == []


def test_every_refusal_stage_and_command_has_words():
    refusals = re.findall(r'Refusal\(\s*"(\w+)"|require\(.*, "(\w+)"\)', SOURCE)
    wanted = {f"refused.{first or second}" for first, second in refusals}
    wanted |= {f"stage.{stage}" for stage in Stage if stage not in APPROVED}
    wanted |= {f"menu.{name}" for names in help.MENUS.values() for name in names}
    assert len(wanted) > 50 and wanted - KOREAN.keys() == set()


def test_every_intent_has_a_view():
    telling = r"tell_\w+\(\s*(?:\w+\.)?tx,\s*(?:\w+,\s*)?"
    told = rf'(?:{telling}|turn\.(?:show|redraw)\(|Intent\([\w.]+, )"(\w+)"'
    kinds = set(re.findall(told, SOURCE))
    assert len(kinds) > 50 and kinds - VIEWS.keys() == set()
