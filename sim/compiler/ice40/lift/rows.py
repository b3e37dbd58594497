"""Finds which of some one-bit lanes do the same thing to different bits.

    lane 0:  go ? a0 : b0 & c0          lane 1:  ~go & c1 & b1 | go & a1

`go` is a control, because many lanes read it. The other bits are each lane's data. Synthesis arranges every lane's
gates in its own way, so lanes are matched by what they do: each data bit is tried alone under random controls,
which tells that `a1` has the role of `a0`.
"""

import random
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from ...nodes import Node, Op, Register, cone
from ...trials import simulate
from .diagrams import Diagrams, TooHard
from .gates import gate_cone, is_gate, readers_of, supports, without_not

MANY = 6  # Lanes that read a control. A data bit may be in three, if the word shifts both ways.
TRIALS = 256
MOST_DATA = 24
MOST_STEPS = 20_000  # Of work on the diagrams of one row.
SMALL_CONTROL = 4  # Bits that it reads.


class Lane(NamedTuple):
    output: Node
    data: tuple[Node, ...]  # By role.
    gates: list[Node]  # Those that read data, each after its operands.
    behaviour: Hashable  # Lanes that differ in this are not alike.


class Row:
    """`rank` orders data bits whose roles are the same, as those of `a ^ b` are."""

    def __init__(self, outputs: Sequence[Node], rank: Callable[[Node], int]) -> None:
        nodes = gate_cone(outputs)
        readers = readers_of(outputs, nodes)
        many = min(MANY, max(3, len(outputs) * 3 // 4))
        self._shared = {node for node in nodes if readers[node].bit_count() >= many or node.op is Op.CONST}
        self._controls = self._find_controls(nodes, outputs)
        self._rank = rank
        self._chance = random.Random(0)
        self._trials: dict[Node, int] = {}
        self.lanes = [self._lane(output) for output in outputs]

    def _find_controls(self, nodes: list[Node], outputs: Sequence[Node]) -> set[Node]:
        """The shared nodes to take as free variables. One lane may read `x & y` where another reads `x` and `y`."""
        read = [arg for node in nodes if is_gate(node) and node not in self._shared for arg in node.args]
        direct = {without_not(node)[0] for node in [*read, *outputs]} & self._shared
        support = supports(nodes)
        covered = set(direct)
        controls = set()
        for node in nodes:
            is_small = support[node].bit_count() <= SMALL_CONTROL
            if node.op is Op.CONST or (is_gate(node) and (is_small or covered.issuperset(node.args))):
                covered.add(node)
            elif node in self._shared and node.op is not Op.NOT:
                controls.add(node)
        return controls

    def _trial(self, node: Node) -> int:
        """The levels of a shared node in the random trials."""
        if node not in self._trials:
            if node in self._controls:
                self._trials[node] = self._chance.getrandbits(TRIALS)
            elif node.op is Op.CONST:
                self._trials[node] = -node.number
            else:
                self._trials[node] = simulate(node, {arg: self._trial(arg) for arg in node.args})
        return self._trials[node]

    def _lane(self, output: Node) -> Lane:
        nodes = cone([output], stop=lambda node: node in self._shared or not is_gate(node))
        data = [node for node in nodes if node not in self._shared and not is_gate(node)]
        if not 0 < len(data) <= MOST_DATA:
            return Lane(output, (), [], output)

        # Each data bit has two blocks of trials: one in which it alone is high, and one in which it alone is low.
        block = (1 << TRIALS) - 1
        half = TRIALS * len(data)
        repeat = ((1 << 2 * half) - 1) // block  # A 1 at the start of each block.
        levels = {}
        for index, bit in enumerate(data):
            alone_high = block << (TRIALS * index)
            levels[bit] = alone_high | (~alone_high << half)
        gates = []
        for node in nodes:
            if node in self._shared:
                levels[node] = (self._trial(node) & block) * repeat
            elif node not in levels:
                levels[node] = simulate(node, levels)
                if any(arg in data or arg in gates for arg in node.args):
                    gates.append(node)
        roles = {}
        for index, bit in enumerate(data):
            result = levels[output] >> TRIALS * index
            roles[bit] = result & block, result >> half & block
        data.sort(key=lambda bit: (roles[bit], self._rank(bit)))
        return Lane(output, tuple(data), gates, tuple(roles[bit] for bit in data))

    def runs(self) -> list[list[Lane]]:
        """Cuts the lanes into runs that are proved to be one function of their data."""
        diagrams = Diagrams(MOST_STEPS)
        # Diagrams stay small with the controls on top.
        controls = {node: diagrams.variable(node) for node in self._trials if node in self._controls}
        most_data = max(len(lane.data) for lane in self.lanes)
        roles = [diagrams.variable(Register(1)) for _ in range(most_data)]

        def function(lane: Lane) -> Hashable:
            with suppress(TooHard):
                if lane.data:
                    return diagrams.of(lane.output, controls | dict(zip(lane.data, roles, strict=False)))
            return object()

        runs = []
        for _, similar in groupby(self.lanes, key=lambda lane: lane.behaviour):
            lanes = list(similar)
            if len(lanes) == 1:  # There is nothing to prove.
                runs.append(lanes)
            else:
                runs += [list(run) for _, run in groupby(lanes, key=function)]
        return runs
