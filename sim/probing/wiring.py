"""Traces a signal back, bit by bit, to the registers that it is wired to."""

from collections.abc import Mapping
from typing import NamedTuple

from ..compiler.netlist import Netlist
from ..compiler.nodes import Node, Op, Register

SignalPath = tuple[str, ...]  # Its scopes, from the top down, and then its name.


class Tap(NamedTuple):
    """One bit of a register, or of the constant 0 if there is none."""

    register: Register | None
    place: int
    inverted: bool


def substituted(node: Node, replacements: Mapping[Node, Node]) -> Node:
    """The same logic, wired to other nodes wherever it reads one of these."""
    return Netlist(outputs={"node": node}).substitute(replacements).outputs["node"]


def registers_in(node: Node) -> dict[Register, int]:
    """The registers that a signal consists of, each with its lowest bit. None at all if there is logic in it."""
    registers = {}
    low = 0
    for part in node.args if node.op is Op.CONCAT else [node]:
        if isinstance(part, Register):
            registers[part] = low
        elif part.op is not Op.CONST:
            return {}
        low += part.width
    return registers


def taps_of(node: Node) -> list[Tap] | None:
    """The lowest bit first. None if there is any logic on the way but inverters."""
    if isinstance(node, Register):
        return [Tap(node, place, False) for place in range(node.width)]
    if node.op is Op.CONST:
        return [Tap(None, 0, bool(node.number >> place & 1)) for place in range(node.width)]
    if node.op not in (Op.SLICE, Op.CONCAT, Op.NOT, Op.SEXT):
        return None
    taps: list[Tap] = []
    for operand in node.args:
        found = taps_of(operand)
        if found is None:
            return None
        taps += found
    match node.op:
        case Op.SLICE:
            return taps[node.number : node.number + node.width]
        case Op.NOT:
            return [tap._replace(inverted=not tap.inverted) for tap in taps]
    return taps + taps[-1:] * (node.width - len(taps))
