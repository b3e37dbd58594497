"""Pieces of WebAssembly's text format. An operand is a number, a `$local`, or an expression."""

from collections.abc import Iterable
from functools import reduce

Operand = str | int


def op(name: str, *operands: Operand) -> str:
    return f"(i32.{name} {' '.join(map(value_of, operands))})"


def value_of(operand: Operand) -> str:
    if isinstance(operand, int):
        return f"(i32.const {operand})"
    return f"(local.get {operand})" if operand.startswith("$") else operand


def let(local: str, value: Operand) -> str:
    return f"(local.set {local} {value_of(value)})"


def when(condition: Operand, *body: str) -> str:
    return f"(if {value_of(condition)} (then {' '.join(body)}))\n"


def any_of(operands: Iterable[Operand]) -> Operand:
    listed = list(operands)
    return reduce(lambda a, b: op("or", a, b), listed) if listed else 0
