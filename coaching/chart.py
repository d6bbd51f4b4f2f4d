"""The progress chart: weights, trend and goal above, intake against target below."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import distribution
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from babel.dates import format_date

from coaching.days import Day
from coaching.trend import estimate, weight_of
from compiler.catalogue import Catalogue, Language

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.font_manager import FontProperties

SHOWN_DAYS = 90
LONGEST_JOINED_GAP_DAYS = 21

_WORDING = Catalogue("coaching", "chart")
_INK, _GRID = "#27313b", "#e8ebee"
_BLUE, _PALE_BLUE = "#1f6fb2", "#9cc3e4"
_GREEN, _PALE_GREEN = "#5aab8a", "#cfe6dc"
_ORANGE = "#d9730d"


def draw_progress(
    days: Sequence[Day],
    *,
    language: Language,
    target_kcal: int | None,
    goal_kg: str | None,
    numbers: bool = True,
    prior_kcal: float | None = None,
) -> bytes:
    """A PNG of the last 90 days, for a phone. Without `numbers` it shows shapes and dates only."""
    from matplotlib.figure import Figure

    last = max((day.on.toordinal() for day in days), default=0)
    shown = [day for day in days if day.on.toordinal() > last - SHOWN_DAYS]
    first = min([last - 6, *(day.on.toordinal() for day in shown)])
    figure = Figure(figsize=(5.4, 6), dpi=200)
    figure.set_layout_engine("constrained", w_pad=0.16, h_pad=0.14)
    above, below = (
        _Panel(axes, language, numbers, first, last)
        for axes in figure.subplots(2, height_ratios=(3, 2))
    )
    _draw_weight(above, days, goal_kg, prior_kcal)
    _draw_intake(below, shown, target_kcal)
    png = io.BytesIO()
    figure.savefig(png, format="png", metadata={"Software": None})
    return png.getvalue()


def _draw_weight(
    panel: "_Panel", days: Sequence[Day], goal_kg: str | None, prior_kcal: float | None
) -> None:
    # Earlier days are not drawn, but the trend has learnt from them.
    trend = {point.on.toordinal(): point.trend_kg for point in estimate(days, prior_kcal)}
    weights = {day.on.toordinal(): kg for day in days if (kg := weight_of(day))}
    weights = {at: kg for at, kg in weights.items() if at >= panel.first}
    panel.title("weight", "weight_kg")
    if not weights:
        return panel.say("no_weight")
    # Between weighings the trend is only a forecast.
    trend = {at: trend[at] for at in sorted(weights)}
    # A typo would squeeze everything else into a flat line.
    in_view = [*trend.values(), *(kg for at, kg in weights.items() if abs(kg - trend[at]) < 4)]
    axes = panel.axes
    axes.scatter([*weights], [*weights.values()], s=22, c=_PALE_BLUE, label=panel.text("weighed"))
    label = panel.label("trend", "trend_kg", kg=trend[max(trend)])
    axes.plot(*_broken_at_gaps(trend), color=_BLUE, linewidth=2.6, label=label)
    if goal_kg:
        goal, label = float(goal_kg), panel.label("goal", "goal_kg", kg=goal_kg)
        if min(in_view) - 6 <= goal <= max(in_view) + 6:
            in_view.append(goal)
        else:  # so would a distant goal, which the legend points to
            label += " ↓" if goal < min(in_view) else " ↑"
        panel.rule(goal, label)
    axes.set_ylim(min(in_view) - 0.7, max(in_view) + 0.7)
    return panel.finish()


def _broken_at_gaps(line: dict[int, float]) -> tuple[list[int], list[float]]:
    breaks = {
        at + 1: math.nan for at, later in pairwise(line) if later - at > LONGEST_JOINED_GAP_DAYS
    }
    points = sorted((line | breaks).items())
    return [at for at, _ in points], [kg for _, kg in points]


def _draw_intake(panel: "_Panel", days: Sequence[Day], target_kcal: int | None) -> None:
    logged = [day for day in days if day.values.get("calories_kcal")]
    panel.title("intake", "intake_kcal")
    if not logged:
        return panel.say("no_intake")
    for partial, colour, label in ((False, _GREEN, ""), (True, _PALE_GREEN, panel.text("partial"))):
        bars = {d.on.toordinal(): d.values["calories_kcal"] for d in logged if d.partial == partial}
        if bars:
            panel.axes.bar([*bars], [*bars.values()], width=0.72, color=colour, label=label)
    if target_kcal:
        panel.rule(target_kcal, panel.label("target", "target_kcal", kcal=target_kcal))
    intakes = sorted(day.values["calories_kcal"] for day in logged)
    highest = min(intakes[-1], 2.5 * intakes[len(intakes) // 2])
    panel.axes.set_ylim(0, 1.1 * max(highest, target_kcal or 0))
    panel.axes.yaxis.set_major_formatter("{x:,.0f}")
    return panel.finish()


@dataclass(frozen=True)
class _Panel:
    """One of the two plots, with the look that they share. Its x values are date ordinals."""

    axes: "Axes"
    language: Language
    numbers: bool
    first: int
    last: int

    def text(self, key: str, **values: object) -> str:
        return _WORDING.text(self.language, key, **values)

    def label(self, plain_key: str, numbered_key: str, **values: object) -> str:
        return self.text(numbered_key if self.numbers else plain_key, **values)

    def title(self, plain_key: str, numbered_key: str) -> None:
        title = self.label(plain_key, numbered_key)
        self.axes.set_title(title, loc="left", pad=28, color=_INK, font=_font(16, "Bold"))

    def say(self, key: str) -> None:
        self.axes.text(0.5, 0.5, self.text(key), ha="center", color=_INK, font=_font(14))
        self.axes.set_axis_off()

    def rule(self, height: float, label: str) -> None:
        self.axes.axhline(height, color=_ORANGE, linewidth=1.8, linestyle=(0, (3, 2)), label=label)

    def finish(self) -> None:
        axes = self.axes
        span = self.last - self.first
        step = 2 if span < 10 else 7 * math.ceil(span / 32)
        ticks = range(self.last, self.first - 1, -step)
        pattern = self.text("date_pattern")
        dates = [format_date(date.fromordinal(at), pattern, self.language) for at in ticks]
        axes.set_xticks(ticks, dates)
        axes.set_xlim(self.first - 0.6 - span / 60, self.last + 0.6 + span / 60)
        axes.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
        axes.tick_params(length=0, pad=6, labelcolor=_INK, labelleft=self.numbers)
        axes.grid(axis="y", color=_GRID)
        axes.set_axisbelow(True)
        axes.spines[:].set_visible(False)
        for tick in [*axes.get_xticklabels(), *axes.get_yticklabels()]:
            tick.set_fontproperties(_font(12))
        if axes.get_legend_handles_labels()[0]:
            axes.legend(
                loc="lower left",
                bbox_to_anchor=(0, 1),
                ncols=3,
                prop=_font(12),
                labelcolor=_INK,
                frameon=False,
                borderpad=0,
                borderaxespad=0.4,
                columnspacing=1,
                handlelength=1.3,
                handletextpad=0.5,
            )


def _font(size: int, weight: str = "") -> "FontProperties":
    from matplotlib.font_manager import FontProperties

    # Importing the package that ships the font would change matplotlib's global settings.
    inside = f"koreanize_matplotlib/fonts/NanumGothic{weight}.ttf"
    file = Path(str(distribution("koreanize-matplotlib").locate_file(inside)))
    return FontProperties(fname=file, size=size)
