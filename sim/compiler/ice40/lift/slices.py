"""Makes one operation of the like gates that read the same words, wherever those gates lead.

    x = go ? a[3] : b[3]                        x = w[3]
    y = go ? a[7] : b[7]        becomes         y = w[7]        with w = go ? a : b

`words` starts from a word's outputs, and needs whole lanes to be alike. This starts from the inputs, and takes
as much as is alike, such as the first multiplexers of a register file. The new bits feed the next round.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import product
from typing import NamedTuple

from ...logic import bits, rebuild
from ...netlist import Netlist
from ...nodes import Node, Op, cone
from .gates import is_gate, wide_gate

FEWEST_LANES = 2

Lanes = dict[Node, tuple[Node, int]]  # The word that each bit is in, and its index there.


class Operand(NamedTuple):
    """A word from bit `low` up, or a control, which is the same for all lanes."""

    node: Node
    low: int = 0


class Shape(NamedTuple):
    op: Op
    operands: tuple[Operand, ...]


def lift_slices(netlist: Netlist, counters: Collection[Node]) -> Netlist:
    """The bits of `counters` stay apart, so that it can be told for how long each will stand still."""
    nodes = cone(netlist.roots())
    lanes = {node: (node.args[0], node.number) for node in nodes if _is_bit(node) and node.args[0] not in counters}
    _add_gates(list(filter(is_gate, nodes)), lanes)

    done: dict[Node, Node] = {}

    def lifted(node: Node) -> Node:
        if node in done:
            return done[node]
        if is_gate(node) and node in lanes:
            word, index = lanes[node]
            done[node] = bits(lifted(word), index, 1)
        else:
            done[node] = rebuild(node, [lifted(arg) for arg in node.args])
        return done[node]

    return netlist.map_roots(lifted)


def _add_gates(gates: list[Node], lanes: Lanes) -> None:
    """In each round, the shapes with the most gates choose first."""
    words: dict[Shape, Node] = {}
    known = 0
    while known < len(lanes):
        known = len(lanes)
        gates = [gate for gate in gates if gate not in lanes]
        found: dict[Shape, dict[Node, int]] = defaultdict(dict)
        for gate in gates:
            for shape, index in _shapes(gate, lanes):
                found[shape][gate] = index
        for shape in sorted(found, key=lambda shape: -len(found[shape])):
            free = {gate: index for gate, index in found[shape].items() if gate not in lanes}
            if len(free) >= FEWEST_LANES or shape in words:
                words[shape] = _word(shape)
                lanes |= {gate: (words[shape], index) for gate, index in free.items()}


def _is_bit(node: Node) -> bool:
    return node.op is Op.SLICE and node.width == 1


def _shapes(gate: Node, lanes: Lanes) -> Iterator[tuple[Shape, int]]:
    """Each way to see the gate as one lane of an operation. A bit of a word may be data, or a control."""
    choices = [[(arg, None), *([lanes[arg]] if arg in lanes else [])] for arg in gate.args]
    if gate.op is Op.MUX:
        del choices[0][1:]
    for choice in product(*choices):
        if indices := [index for _, index in choice if index is not None]:
            lane = min(indices)
            operands = [Operand(node, 0 if index is None else index - lane) for node, index in choice]
            if gate.op is not Op.MUX:
                operands.sort(key=lambda operand: (operand.node.serial, operand.low))
            yield Shape(gate.op, tuple(operands)), lane


def _word(shape: Shape) -> Node:
    width = min(node.width - low for node, low in shape.operands if node.width > 1)
    return wide_gate(shape.op, [bits(node, low, width) if node.width > 1 else node for node, low in shape.operands])
