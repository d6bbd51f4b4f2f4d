"""`make flurries`: every series of quick acts on a card, made before the card can be redrawn.

Chance seldom puts different taps that close together, so these are all tried in turn.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from random import Random

from bench.reliability.people import label
from bench.reliability.run import Result, Start, cast_of, play
from bench.reliability.simulate import report
from bench.reliability.storm import Simulation
from bot.screens.cards import RULE
from fakes.telegram.faults import Fault
from kkini.sandbox import COACH_ID

START = Start(("active", "active"))
# What the coach has tapped at leisure on the first card. Its old buttons stay in play.
OPENINGS = ("nothing", "approve", "approve_and_send", "show_batch")
UNDO_SECONDS = 8

Acts = dict[str, Callable[[], object]]


@dataclass(frozen=True)
class Flurry:
    opening: str
    acts: tuple[str, ...]
    stuck: bool  # the acts come one by one while the coach's chat is stuck, or else in one poll

    def play(self) -> Result:
        async def happen(simulation: Simulation) -> None:
            acts = await _open(simulation, self.opening)
            if self.stuck:  # the clock stands still, so the retry holds up all behind it
                simulation.cast.telegram.inject(Fault.CONNECTION_REFUSED, chat_id=COACH_ID)
            for act in self.acts:
                acts[act]()
                if self.stuck:
                    await simulation.machine.run_until_idle()

        return _play(happen)


def flurries(opening: str, length: int) -> Iterator[Flurry]:
    names: list[str] = []

    async def look(simulation: Simulation) -> None:
        names.extend(await _open(simulation, opening))

    assert not (findings := _play(look).verdict.findings), findings
    for acts, stuck in product(product(names, repeat=length), (False, True)):
        yield Flurry(opening, acts, stuck)


def _play(trouble: Callable) -> Result:
    settings = {"send_rate": 0, "undo_seconds": UNDO_SECONDS}
    return play(START, cast_of(START), trouble, Random(0), "flurry", **settings)


async def _open(simulation: Simulation, opening: str) -> Acts:
    """Makes the opening, and returns all that anyone could do next."""
    cast = simulation.cast
    coach = cast.coach
    card = next(message for message in coach.recent() if RULE in message.text)
    if opening != "nothing":
        coach.tap(label(opening), card)
        await simulation.machine.run_until_idle()
    messages = (card, coach.user.last) if opening == "show_batch" else (card,)
    taps: Acts = {
        button: partial(coach.tap, button, message, shown)
        for message in messages
        for shown in (*message.versions, message.content)
        for button in shown.buttons
    }
    return taps | {
        "/queue": partial(coach.user.send, "/queue"),
        "reply": lambda: coach.write("reply", f"오늘도 잘하셨어요 {cast.mark()}", card),
        **{f"{c.name} checks in": partial(c.check_in, simulation.random) for c in cast.customers},
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--acts", type=int, default=3, help="in each flurry")
    parser.add_argument("--opening", choices=OPENINGS, action="append", help="only this one")
    options = parser.parse_args()
    counts, failed = Counter[str](), Counter[str]()
    for opening in options.opening or OPENINGS:
        for flurry in flurries(opening, options.acts):
            verdict = flurry.play().verdict
            counts += verdict.counts + Counter(flurries=1)
            for kind, what in verdict.findings:
                failed[kind] += 1
                print(f"{flurry}: {kind}: {what}", flush=True)
    report(counts, failed)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
