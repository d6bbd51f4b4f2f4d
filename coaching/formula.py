"""The arithmetic of a rule: a small subset of Python's expressions, on exact fractions."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

# A decimal, a word that picks a row of the rule's table, or a list of decimals.
Input = str | list[str]

_OPERATORS: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Eq: operator.eq,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "len": lambda values: Fraction(len(values)),
    "max": max,
    "min": min,
    "sum": sum,
}


class Formula:
    def __init__(self, text: str, table: Mapping[str, str]) -> None:
        self.table = table
        self._tree = ast.parse(text, mode="eval").body
        names = {node.id for node in ast.walk(self._tree) if isinstance(node, ast.Name)}
        self.inputs = sorted(names - {"table", *_FUNCTIONS})

    def evaluate(self, inputs: Mapping[str, Input]) -> Fraction:
        def value(node: ast.expr) -> Any:
            match node:
                case ast.Constant(int() | float() as number):
                    return Fraction(str(number))
                case ast.Name(name):
                    return _exact(inputs[name])
                case ast.Subscript(ast.Name("table"), ast.Name(name)):
                    return Fraction(self.table[str(inputs[name])])
                case ast.UnaryOp(ast.USub(), operand):
                    return -value(operand)
                case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                    return _OPERATORS[type(sign)](value(left), value(right))
                case ast.IfExp(condition, then, otherwise):
                    return value(then if value(condition) else otherwise)
                case ast.Call(ast.Name(name), arguments, []):
                    return _FUNCTIONS[name](*map(value, arguments))
            raise ValueError(f"not part of the formula language: {ast.unparse(node)}")

        return Fraction(value(self._tree))


def round_to(value: Fraction, step: str) -> Decimal:
    """The nearest multiple of `step`; a half goes away from zero."""
    multiples = math.floor(abs(value) / Fraction(step) + Fraction(1, 2))
    return (multiples if value >= 0 else -multiples) * Decimal(step)


def _exact(given: Input) -> Fraction | list[Fraction]:
    return Fraction(given) if isinstance(given, str) else [Fraction(item) for item in given]
