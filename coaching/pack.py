"""The rule pack, and figures that carry a trace of how its rules made them.

    figure("difference", value=2200, target=2710).value      # Decimal("-510")
    threshold("calories_tolerance_percent")                  # Decimal("10")

docs/targets.md describes the pack file and the trace.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from importlib.resources import files

from coaching.formula import Formula, Input, round_to
from compiler.catalogue import Catalogue, Language
from compiler.digests import Json, digest

CURRENT_PACK = "kkini-1"

_WORDING = Catalogue("coaching", "rules")

Scalar = int | float | Decimal | str
Value = Scalar | Sequence[Scalar]


class CannotCompute(Exception):
    """A refusal to give a figure. `subject` names a rule or a target, never a person's value."""

    def __init__(self, reason: str, subject: str) -> None:
        super().__init__(reason, subject)
        self.reason = reason

    def describe(self, language: Language) -> str:
        return _WORDING.text(language, f"cannot.{self.reason}")


@dataclass(frozen=True)
class Rule:
    gives: str
    formula: Formula
    round_to: str
    source: str


@dataclass(frozen=True)
class Pack:
    id: str
    digest: str
    rules: dict[str, Rule]

    def rule(self, rule_id: str) -> Rule:
        if rule_id not in self.rules:
            raise CannotCompute("no_rule", rule_id)
        return self.rules[rule_id]


@dataclass(frozen=True)
class Figure:
    value: Decimal
    trace: Json

    def __int__(self) -> int:
        return int(self.value)


@cache
def load_pack(pack_id: str = CURRENT_PACK) -> Pack:
    file = files("coaching") / "packs" / f"{pack_id}.json"
    if not file.is_file():
        raise CannotCompute("no_rule", pack_id)
    content = json.loads(file.read_bytes())
    rules = {
        rule_id: Rule(
            rule["gives"],
            Formula(rule["formula"], rule.get("table", {})),
            rule["round_to"],
            rule["source"],
        )
        for rule_id, rule in content["rules"].items()
    }
    return Pack(pack_id, digest(content), rules)


class Worksheet:
    """Named quantities. A rule takes its inputs from them and adds its result to them."""

    def __init__(self, **facts: Value) -> None:
        self._pack = load_pack()
        self._values = {name: _written(value) for name, value in facts.items()}
        self._steps: dict[str, list[Json]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def __getitem__(self, name: str) -> Decimal:
        return Decimal(str(self._values[name]))

    def apply(self, rule_id: str, gives: str | None = None, /, **renamed: str) -> Decimal:
        """`apply("per_meal", "meal_fat_g", daily="fat_g")` lends a general rule other names."""
        rule = self._pack.rule(rule_id)
        names = {name: renamed.get(name, name) for name in rule.formula.inputs}
        try:
            inputs = {name: self._values[ours] for name, ours in names.items()}
            result = _decimal_text(round_to(rule.formula.evaluate(inputs), rule.round_to))
        except (ArithmeticError, KeyError, TypeError, ValueError):
            raise CannotCompute("bad_input", rule_id) from None
        steps: list[Json] = []
        for name in names.values():
            steps += [step for step in self._steps.get(name, []) if step not in steps]
        steps.append({"rule": f"{self._pack.id}:{rule_id}", "inputs": inputs, "result": result})
        self._values[gives or rule.gives] = result
        self._steps[gives or rule.gives] = steps
        return Decimal(result)

    def trace(self, name: str) -> Json:
        """The steps that `name` rests on, ending with the one that gave it."""
        return {
            "figure": name,
            "pack_id": self._pack.id,
            "pack_digest": self._pack.digest,
            "steps": self._steps[name],
        }


def figure(rule_id: str, name: str | None = None, /, **inputs: Value) -> Figure:
    """Apply one rule. `name` labels the trace, and defaults to what the rule gives."""
    name = name or load_pack().rule(rule_id).gives
    sheet = Worksheet(**inputs)
    return Figure(sheet.apply(rule_id, name), sheet.trace(name))


@cache
def threshold(rule_id: str) -> Decimal:
    """The value of a rule that takes no input."""
    return figure(rule_id).value


def describe_trace(trace: Json, language: Language) -> list[str]:
    """One line a step, with its source, for a coach to read."""
    pack = load_pack(trace["pack_id"])
    return [_describe_step(pack, step, language) for step in trace["steps"]]


def _describe_step(pack: Pack, step: Json, language: Language) -> str:
    rule_id = step["rule"].partition(":")[2]
    rule = pack.rule(rule_id)
    shown = {"result": _readable(step["result"])}
    for name, value in step["inputs"].items():
        if isinstance(value, str) and value in rule.formula.table:
            shown[name] = _WORDING.text(language, f"word.{value}")
            shown["table"] = rule.formula.table[value]
        else:
            shown[name] = _readable(value)
    return _WORDING.text(
        language,
        "step",
        working=_WORDING.text(language, f"rule.{rule_id}", **shown),
        source=_WORDING.text(language, f"source.{rule.source}"),
    )


def _readable(value: Input) -> str:
    return f"{Decimal(value):,}" if isinstance(value, str) else " · ".join(map(_readable, value))


def _written(value: Value) -> Input:
    if isinstance(value, Scalar):
        return _decimal_text(value)
    return [_decimal_text(item) for item in value]


def _decimal_text(value: Scalar) -> str:
    return value if isinstance(value, str) else f"{Decimal(str(value)).normalize():f}"
