"""Finds counters whose counting nothing else notices, so that those cycles can be skipped.

Nothing is assumed: a register qualifies by an exhaustive evaluation of all the logic that reads it.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .netlist import Net, Netlist, Register

SHORTEST_RUN = 5
MOST_CONTEXT, MOST_BITS, MOST_GATES = 8, 21, 200  # They bound the tables and the time to make them.
MOST_COUNTERS = 16


@dataclass
class Counter:
    """While the `context` nets spell n and the register is in `runs[n]`, a step adds 1 and changes nothing else."""

    register: Register
    context: list[Net]
    runs: list[range]


def find_counters(netlist: Netlist) -> list[Counter]:
    readers = defaultdict(list)
    for net, gate in netlist.gates.items():
        for source in gate.inputs:
            readers[source].append(net)
    counters: list[Counter] = []
    taken: set[Net] = set()  # Counters that share logic could not be skipped together.
    for register in sorted(netlist.registers, key=lambda it: -len(it.state)):
        cone, unseen = set(register.state), list(register.state)
        while unseen and len(cone) <= MOST_GATES:
            unseen += (new := set(readers[unseen.pop()]) - cone)
            cone |= new
        if not unseen and not cone & taken and (counter := _examine(netlist, register, cone)):
            counters.append(counter)
            taken |= cone
    return counters[:MOST_COUNTERS]


def _examine(netlist: Netlist, register: Register, cone: set[Net]) -> Counter | None:
    gates = {net: gate for net, gate in netlist.gates.items() if net in cone}
    context = sorted({net for gate in gates.values() for net in gate.inputs} - cone)
    width = len(register.state)
    if len(context) > min(MOST_CONTEXT, MOST_BITS - width) or 2**width <= SHORTEST_RUN or set(register.next) - cone:
        return None

    counts, settings = np.arange(2**width)[None, :], np.arange(2 ** len(context))[:, None]
    levels: dict[Net, Any] = {net: (counts >> at & 1).astype(np.uint16) for at, net in enumerate(register.state)}
    levels |= {net: (settings >> at & 1).astype(np.uint16) for at, net in enumerate(context)}
    for net, gate in gates.items():
        levels[net] = np.uint16(gate.table) >> sum(levels[it] << at for at, it in enumerate(gate.inputs)) & 1

    quiet = np.ones((settings.size, counts.size - 1), bool)
    for present, coming in zip(register.state, register.next, strict=True):
        quiet &= levels[coming][:, :-1] == levels[present][:, 1:]
    others = [nets for nets in netlist.clocked_inputs() if nets is not register.next]
    for net in cone & {*netlist.outputs.values(), *(net for nets in others for net in nets)}:
        quiet &= levels[net][:, :-1] == levels[net][:, 1:]
    runs = [_longest_run(row) for row in quiet]
    return Counter(register, context, runs) if max(map(len, runs)) >= SHORTEST_RUN else None


def _longest_run(row: NDArray[np.bool_]) -> range:
    breaks = np.flatnonzero(np.concatenate([[True], ~row, [True]]))
    at = np.diff(breaks).argmax()
    return range(breaks[at], breaks[at + 1] - 1)
