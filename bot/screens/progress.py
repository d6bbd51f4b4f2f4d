"""The progress chart, for the customer and for the coach."""

from datetime import date
from functools import partial

from bot.api.posts import Post, Upload
from bot.scene import Scene, view
from bot.screens.facts import trend_line
from bot.turn import Turn, action, command
from bot.words import lines
from coaching.chart import draw_progress
from lifecycle.acts import require
from lifecycle.targets import history, profile_of, targets_of


@command("progress", "customer")
def progress(turn: Turn, _: str) -> None:
    show_chart(turn)


@action("coach")
def show_chart(turn: Turn) -> None:
    require(turn.life.live, "ended")
    require(turn.life.profile is not None, "not_active")
    turn.show("chart", once=turn.role == "customer")


@view
def chart(scene: Scene) -> Post:
    """`until` makes it the chart of a weekly review: the same for the coach and the customer."""
    tx, life = scene.tx, scene.life
    until = date.fromisoformat(scene.args.get("until", str(date.max)))
    days = [day for day in history(tx, life) if day.on <= until]
    if not any(day.values.keys() & {"weight_kg", "calories_kcal"} for day in days):
        return Post(scene.say("chart.empty"))
    numbers, targets = life.numbers or not scene.for_customer, targets_of(tx, life)
    draw = partial(
        draw_progress,
        days,
        language=scene.language,
        target_kcal=None if life.holds and scene.for_customer else targets.calories_kcal,
        goal_kg=None if life.limited or life.holds else profile_of(tx, life)["target_weight_kg"],
        numbers=numbers,
        prior_kcal=targets.expenditure_kcal,
    )
    caption = lines(
        scene.about_them("chart"), trend_line(scene, days, targets) if numbers else None
    )
    return Post(caption, upload=Upload("photo", "progress.png", draw))
