import math
import re
import subprocess
import sys

import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

from coaching.chart import draw_progress
from tests.coaching.people import log, weights_of

INTAKES = [2000] * 120
LONG = log(weights_of(INTAKES, spends=2400), INTAKES)

# matplotlib only warns of a letter that its font lacks.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def draw(monkeypatch):
    """Draws a chart, and gives the figure that was saved."""
    saved, save = [], Figure.savefig

    def keep(figure, *arguments, **options):
        saved.append(figure)
        save(figure, *arguments, **options)

    def draw(days, language="ko", **options):
        png = draw_progress(days, language=language, target_kcal=2100, goal_kg="70", **options)
        assert png.startswith(b"\x89PNG")
        return saved.pop()

    monkeypatch.setattr(Figure, "savefig", keep)
    return draw


def words(figure):
    return {text.get_text() for text in figure.findobj(Text) if text.get_visible()}


def test_no_days_says_so(draw):
    assert words(draw([])) >= {"아직 체중 기록이 없어요", "아직 식사 기록이 없어요"}


def test_one_day_is_enough_and_a_distant_goal_is_pointed_to(draw):
    assert words(draw(LONG[:1])) >= {"추세 80.0kg", "목표 70kg ↓", "목표 2,100kcal", "8월 18일"}


def test_a_long_history_shows_its_last_90_days(draw):
    figure = draw(LONG, "en")
    assert len(figure.axes[1].patches) == 90
    assert "Goal 70 kg" in words(figure)


def test_a_typo_does_not_flatten_the_chart(draw):
    low, high = draw(log([80, 80.2, 79.9, 180, 80])).axes[0].get_ylim()
    assert 78 < low < high < 82


def test_no_trend_is_drawn_through_a_month_without_weights(draw):
    days = log([80, None, 80, *[None] * 30, 77, 77, None], INTAKES[:36])
    heights = draw(days).axes[0].lines[0].get_ydata()
    assert [math.isnan(kg) for kg in heights] == [False, False, True, False, False]


def test_without_numbers_only_dates_have_digits(draw):
    numbered = [word for word in words(draw(LONG, numbers=False)) if re.search(r"\d", word)]
    assert numbered
    assert all(re.fullmatch(r"\d+월 \d+일", word) for word in numbered)


def test_heavy_libraries_wait_until_they_are_needed():
    script = (
        "import sys, coaching.chart, coaching.adjustment, coaching.files.history,"
        " coaching.targets, coaching.trend, coaching.warning_signs;"
        "print(*{'numpy', 'matplotlib', 'openpyxl'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
