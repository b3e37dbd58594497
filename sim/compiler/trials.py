"""Tries gates on many cases at once. A level is an integer with a bit for each case, so high in all of them is -1."""

import operator
from collections.abc import Callable, Mapping

from .nodes import Node, Op

GATES: dict[Op, Callable[..., int]] = {
    Op.NOT: operator.invert,
    Op.AND: operator.and_,
    Op.OR: operator.or_,
    Op.XOR: operator.xor,
    Op.MUX: lambda condition, if_set, if_clear: (condition & if_set) | (~condition & if_clear),
}


def simulate(gate: Node, levels: Mapping[Node, int]) -> int:
    """Its output, given the `levels` of its operands."""
    return GATES[gate.op](*(levels[arg] for arg in gate.args))
