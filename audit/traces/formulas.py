"""The pack's formula language, worked out in exact fractions. Nothing is ever executed."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import TypeAlias

from audit.shapes import DECIMAL

Inputs: TypeAlias = Mapping[str, str | list[str]]
_Term: TypeAlias = Callable[[Inputs], Fraction]

_OPERATORS: dict[type, Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_RESERVED = ("table", "min", "max", "abs", "sum", "len")
_LONGEST = 500  # characters, which also bounds how deep a formula can nest


class BadFormula(ValueError):
    """It is not in the language."""


class NoResult(ValueError):
    """These inputs give none."""


class Formula:
    def __init__(self, text: str, table: Mapping[str, str], round_to: str) -> None:
        self.inputs: set[str] = set()
        self._text, self._table, self._step = text, table, Fraction(round_to)
        if len(text) > _LONGEST:
            raise BadFormula(f"more than {_LONGEST} characters")
        try:
            self._value = self._term(ast.parse(text, mode="eval").body)
        except BadFormula:
            raise
        except (SyntaxError, ValueError, RecursionError):
            raise BadFormula("text that is no expression") from None

    def result(self, inputs: Inputs) -> str:
        """Rounded to the nearest step, a half away from zero, and written as a trace writes it."""
        try:
            exact = self._value(inputs)
        except ZeroDivisionError:
            raise NoResult("a division by zero") from None
        size = math.floor(abs(exact) / self._step + Fraction(1, 2)) * self._step
        whole, rest = divmod(size, 1)
        decimals = ""
        while rest:  # ends, because the step is a decimal
            digit, rest = divmod(rest * 10, 1)
            decimals += str(digit)
        return f"{'-' if exact < 0 and size else ''}{whole}{'.' if decimals else ''}{decimals}"

    def _term(self, node: ast.expr) -> _Term:
        match node:
            case ast.Constant() if DECIMAL.test(
                written := ast.get_source_segment(self._text, node)
            ):
                return lambda inputs: Fraction(str(written))
            case ast.Name(name):
                self._takes(name)
                return lambda inputs: _number(inputs[name])
            case ast.Subscript(ast.Name("table"), ast.Name(name)) if self._table:
                self._takes(name)
                return lambda inputs: self._entry(inputs[name])
            case ast.UnaryOp(ast.USub(), operand):
                term = self._term(operand)
                return lambda inputs: -term(inputs)
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                a, b, apply = self._term(left), self._term(right), _OPERATORS[type(op)]
                return lambda inputs: apply(a(inputs), b(inputs))
            case ast.IfExp(ast.Compare(left, [ast.Eq()], [right]), body, orelse):
                a, b, then, otherwise = map(self._term, (left, right, body, orelse))
                return lambda inputs: (then if a(inputs) == b(inputs) else otherwise)(inputs)
            case ast.Call(ast.Name(function), arguments, []):
                return self._call(function, arguments)
        raise BadFormula(f"an expression of the kind {type(node).__name__}")

    def _call(self, function: str, arguments: list[ast.expr]) -> _Term:
        match function, arguments:
            case "min" | "max", [_, _, *_]:
                terms = [self._term(argument) for argument in arguments]
                pick = min if function == "min" else max
                return lambda inputs: pick(term(inputs) for term in terms)
            case "abs", [argument]:
                term = self._term(argument)
                return lambda inputs: abs(term(inputs))
            case "sum", [ast.Name(name)]:
                self._takes(name)
                return lambda inputs: sum(_numbers(inputs[name]), Fraction())
            case "len", [ast.Name(name)]:
                self._takes(name)
                return lambda inputs: Fraction(len(_numbers(inputs[name])))
        raise BadFormula(f"such a call of {function}")

    def _takes(self, name: str) -> None:
        if name in _RESERVED:
            raise BadFormula(f"{name} used as an input")
        self.inputs.add(name)

    def _entry(self, word: str | list[str]) -> Fraction:
        if not isinstance(word, str) or word not in self._table:
            raise NoResult("a word that is not in the table")
        return Fraction(self._table[word])


def _number(value: str | list[str]) -> Fraction:
    if not isinstance(value, str) or not DECIMAL.test(value):
        raise NoResult("an input that is not a decimal")
    return Fraction(value)


def _numbers(values: str | list[str]) -> list[Fraction]:
    if not isinstance(values, list):
        raise NoResult("an input that is not a list")
    return [_number(value) for value in values]
