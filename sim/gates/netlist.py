"""The compiler's picture of a design: gates of up to four inputs, plain registers and block RAMs."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from ...hdl.errors import Failure

Net = int  # Nets 0 and 1 are the constants.


class Gate(NamedTuple):
    inputs: tuple[Net, ...]
    table: int  # Bit n is the output when the inputs, first one lowest, spell n.


BUFFER = 0b10


def gate_of(function: Callable[..., int], inputs: Iterable[Net]) -> Gate:
    nets = tuple(inputs)
    rows = range(2 ** len(nets))
    return Gate(nets, sum((function(*(row >> at & 1 for at in range(len(nets)))) & 1) << row for row in rows))


@dataclass
class Register:
    """Up to 32 flip-flops that start at 0 and take `next` at every step."""

    state: list[Net]
    next: list[Net]


@dataclass
class Ram:
    """256 words of 16 bits. A port in mode m sees every (2**m)th bit, and m more address bits say which."""

    contents: int
    read_mode: int
    write_mode: int
    read: list[Net]  # Eleven bits of address, then the enable.
    write: list[Net]
    data: list[Net]  # Sixteen bits, then the mask of those not to write.
    output: list[Net]


@dataclass
class Netlist:
    inputs: dict[str, Net] = field(default_factory=dict)
    outputs: dict[str, Net] = field(default_factory=dict)
    gates: dict[Net, Gate] = field(default_factory=dict)  # By output. After `tidy`, each follows its inputs.
    registers: list[Register] = field(default_factory=list)
    rams: list[Ram] = field(default_factory=list)
    # High in the first step of a cycle. Falling edges and asynchronous resets make a cycle three steps.
    first_step: Net = 1

    def tidy(self, names: Mapping[Net, str]) -> dict[Net, Net]:
        """Sorts the gates and folds constants and buffers away. Returns what stands for each folded net."""
        try:
            order = list(TopologicalSorter({net: gate.inputs for net, gate in self.gates.items()}).static_order())
        except CycleError as error:
            cells = ", ".join(list(dict.fromkeys(names[net] for net in error.args[1] if net in names))[:4])
            raise Failure(f"cannot emulate a combinational loop (through {cells}); put a register in it") from None
        same: dict[Net, Net] = {}
        gates, self.gates = self.gates, {}
        for net in filter(gates.__contains__, order):
            gate = _reduced(Gate(tuple(same.get(it, it) for it in gates[net].inputs), gates[net].table))
            if not gate.inputs:
                same[net] = gate.table
            elif len(gate.inputs) == 1 and gate.table == BUFFER:
                same[net] = gate.inputs[0]
            else:
                self.gates[net] = gate
        self.outputs = {name: same.get(net, net) for name, net in self.outputs.items()}
        self.first_step = same.get(self.first_step, self.first_step)
        for nets in self.clocked_inputs():
            nets[:] = [same.get(net, net) for net in nets]
        return same

    def read(self) -> set[Net]:
        return set(self.outputs.values()).union(*self.clocked_inputs(), *(gate.inputs for gate in self.gates.values()))

    def clocked_inputs(self) -> list[list[Net]]:
        return [it.next for it in self.registers] + [nets for it in self.rams for nets in (it.read, it.write, it.data)]


@cache
def cofactors(table: int, size: int, at: int) -> tuple[int, int]:
    """The tables over the other `size - 1` inputs with input `at` low, and with it high."""
    rows = [row for row in range(2**size) if not row >> at & 1]
    low, high = (sum((table >> (row | level << at) & 1) << new for new, row in enumerate(rows)) for level in (0, 1))
    return low, high


def _reduced(gate: Gate) -> Gate:
    """Without the inputs that are constant or make no difference."""
    inputs, table = gate
    for at in reversed(range(len(inputs))):
        halves = cofactors(table, len(inputs), at)
        if inputs[at] < 2 or halves[0] == halves[1]:
            inputs, table = inputs[:at] + inputs[at + 1 :], halves[inputs[at] == 1]
    return Gate(inputs, table)
