"""Markdown tables on standard output, and progress on standard error."""

import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    name: str
    measured: str
    wanted: str
    met: bool


def at_most(name: str, value: float, limit: float, unit: str = "×") -> Target:
    return Target(name, _figure(value, unit), f"≤ {limit:g}{unit}", value <= limit)


def at_least(name: str, value: float, limit: float, unit: str = "×") -> Target:
    return Target(name, _figure(value, unit), f"≥ {limit:g}{unit}", value >= limit)


def _figure(value: float, unit: str) -> str:
    return f"{value:,}{unit}" if isinstance(value, int) else f"{value:,.2f}{unit}"


def percentile(values: Iterable[float], percent: float) -> float:
    """By nearest rank, so it is always a value that was seen."""
    ranked = sorted(values)
    return ranked[math.ceil(len(ranked) * percent / 100) - 1]


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 1}f} ms"


def table(title: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in (heads, ["---"] * len(heads), *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def verdicts(title: str, targets: Iterable[Target]) -> None:
    rows = ((t.name, t.measured, t.wanted, "yes" if t.met else "**no**") for t in targets)
    table(title, ("Target", "Measured", "Wanted", "Met"), rows)


def progress(line: str) -> None:
    print(f"… {line}", file=sys.stderr, flush=True)
