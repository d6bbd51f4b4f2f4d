"""The page of states, drawn from the two tables. `python -m lifecycle.diagram` prints it."""

from collections.abc import Iterator
from typing import Any

from lifecycle.machines import CYCLE, ENGAGEMENT, Table

_MOST_ARROWS = 4  # a move from more states than this gets one arrow

_INTRODUCTION = """\
# States

A customer's lifecycle has two machines under one revision and one chain. This page is generated
from `lifecycle/machines.py` by `make docs`. A move that is legal from many states has one arrow;
the table lists them all."""
_MEANINGS = {
    "Engagement": "One for each customer.",
    "Cycle": "One for each reply that is owed, while the engagement is `ACTIVE`.",
}


def _section(title: str, table: Table[Any]) -> Iterator[str]:
    yield from (f"## {title}", "", _MEANINGS[title], "", "```mermaid", "stateDiagram-v2")
    yield f"    [*] --> {table.first}"
    for trigger, sources, destination in table.rows:
        for source in sources if len(sources) <= _MOST_ARROWS else sources[-1:]:
            if source is not destination:
                yield f"    {source} --> {destination}: {trigger}"
    yield from ("```", "", "| trigger | from | to |", "| --- | --- | --- |")
    for trigger, sources, destination in table.rows:
        yield f"| `{trigger}` | {', '.join(f'`{s}`' for s in sources)} | `{destination}` |"


def page() -> str:
    engagement, cycle = _section("Engagement", ENGAGEMENT), _section("Cycle", CYCLE)
    return "\n".join([_INTRODUCTION, "", *engagement, "", *cycle, ""])


if __name__ == "__main__":
    print(page(), end="")
