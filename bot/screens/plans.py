"""Ordering a meal plan, and swapping a dish in it. The plan itself is a draft on a card."""

from bot.api.posts import Post
from bot.scene import Scene, notices, view
from bot.turn import Turn, action
from bot.words import clip, rows
from coaching.foods.plan import Plan
from coaching.foods.plan_text import meal_labels
from lifecycle.acts import require, require_active
from lifecycle.daily import care
from lifecycle.replies import desk, drafts

LENGTHS = (1, 7)

notices("no_swap")


@action("coach")
def show_plans(turn: Turn) -> None:
    require_active(turn.life)
    turn.show("plan_picker")


@view
def plan_picker(scene: Scene) -> Post:
    buttons = [scene.button("order_plan", scene.say(f"button.plan_{n}"), days=n) for n in LENGTHS]
    return Post(scene.about_them("plan_picker"), [buttons])


@action("coach")
def order_plan(turn: Turn, days: int) -> None:
    turn.conclude("planning")
    care.order_plan(turn.tx, turn.life, days)


@action("coach")
def show_swaps(turn: Turn, cycle: str, shown: str) -> None:
    require(turn.cycle(cycle).shown == shown)
    turn.show("swap_picker", cycle=cycle, shown=shown)


@view
def swap_picker(scene: Scene) -> Post | None:
    cycle = scene.tx.cycles.get(scene.args["cycle"])
    if cycle.shown != scene.args["shown"]:
        return None
    plan = Plan.from_json(scene.tx.blobs.get(scene.life, cycle.plan))
    buttons = []
    for number, day in enumerate(plan.rotation):
        for index, slot in enumerate(meal_labels(day, scene.language)):
            dish = day[index].servings[0].food.name(scene.language)
            key = "button.swap" if plan.length > 1 else "button.swap_today"
            label = scene.say(key, day=number + 1, slot=slot, dish=dish)
            buttons.append(
                scene.button("swap", clip(label, 40), **scene.args, where=[number, index])
            )
    return Post(scene.say("swap_picker"), rows(buttons, 1))


@action("coach")
def swap(turn: Turn, cycle: str, shown: str, where: list[int]) -> None:
    turn.conclude("planning")
    drafts.rewrite(turn.tx, turn.life, turn.cycle(cycle), shown, swap=where)
    desk.take_down(turn.tx, turn.life, turn.cycle(cycle))  # it comes again at the foot of the chat
