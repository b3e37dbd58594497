"""Adds to a netlist the ports through which signals are read and registers are stuck.

All signals share one output, behind a selector that is off while the design runs, so they do not prevent skipping.
A register is stuck as if by an asynchronous reset, which acts at once and leaves its value behind:

    count <= count + 1        becomes        count <= mask ? (count + 1) & ~mask | level : count + 1
                                             count <= mask ? count & ~mask | level : count          with no edge
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..compiler.chip import Chip
from ..compiler.logic import and_, bits, concat, const, mux, nonzero, not_, or_, resize
from ..compiler.netlist import Netlist, Update
from ..compiler.nodes import WORD, Node, Register

LOOKING, SELECTOR, READING = "probe looking", "probe selector", "probe reading"


class Instruments:
    """`netlist` is the design with ports to `read` each of `nodes`, and to `stick` each of `registers`."""

    def __init__(self, design: Netlist, nodes: Iterable[Node], registers: Iterable[Register]) -> None:
        self.netlist = replace(design, inputs=dict(design.inputs), outputs=dict(design.outputs))
        self._numbers: dict[tuple[Node, int], int] = {}  # The selector's value for each limb of each node.
        self._add_selector(nodes)
        self._add_overrides(registers)

    def read(self, chip: Chip, node: Node) -> int:
        value = 0
        chip.set(LOOKING, 1)
        for low, _ in _limbs(node):
            chip.set(SELECTOR, self._numbers[node, low])
            value |= chip.get(READING) << low
        chip.set(LOOKING, 0)
        return value

    def stick(self, chip: Chip, register: Register, mask: int, levels: int) -> None:
        """The bits under `mask` take `levels`, and the others are free. It acts when the chip next settles."""
        for low, _ in _limbs(register):
            chip.set(_port("mask", register, low), mask >> low)
            chip.set(_port("levels", register, low), (levels & mask) >> low)

    def _add_selector(self, nodes: Iterable[Node]) -> None:
        limbs: list[Node] = []
        for node in dict.fromkeys(nodes):
            for low, width in _limbs(node):
                self._numbers[node, low] = len(limbs)
                limbs.append(resize(bits(node, low, width), WORD))
        selector = self._input(SELECTOR, len(limbs).bit_length())
        self.netlist.outputs[READING] = mux(self._input(LOOKING, 1), _select(selector, limbs), const(0, WORD))

    def _add_overrides(self, registers: Iterable[Register]) -> None:
        ports = {register: (self._inputs("mask", register), self._inputs("levels", register)) for register in registers}

        def overridden(update: Update) -> Update:
            if update.register not in ports:
                return update
            mask, levels = ports[update.register]
            stuck = or_(and_(update.value, not_(mask)), levels)
            return replace(update, value=mux(nonzero(mask), stuck, update.value))

        unclocked = {update.register for update in self.netlist.updates if update.edge is None}
        holds = [Update(register, register, None) for register in ports if register not in unclocked]
        # The holds go first, since the update from a derived clock must decide at its edge.
        self.netlist.updates = [overridden(update) for update in [*holds, *self.netlist.updates]]

    def _inputs(self, role: str, register: Register) -> Node:
        return concat([self._input(_port(role, register, low), width) for low, width in _limbs(register)])

    def _input(self, name: str, width: int) -> Register:
        register = self.netlist.inputs[name] = Register(width, name=name)
        return register


def _port(role: str, register: Register, low: int) -> str:
    return f"force {role} {register.serial} {low}"


def _limbs(node: Node) -> Iterator[tuple[int, int]]:
    """The lowest bit and the width of each part that fits a port."""
    return ((low, min(WORD, node.width - low)) for low in range(0, node.width, WORD))


def _select(selector: Node, choices: Sequence[Node]) -> Node:
    if len(choices) == 1:
        return choices[0]
    place = (len(choices) - 1).bit_length() - 1
    half = 1 << place
    return mux(bits(selector, place, 1), _select(selector, choices[half:]), _select(selector, choices[:half]))
