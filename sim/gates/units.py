"""Cuts the gates into units, each of which is evaluated only when a word that it reads has changed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..engines.pins import words
from .netlist import Gate, Net, Netlist


@dataclass(eq=False)
class Word:
    """Up to 32 nets that are stored together."""

    nets: Sequence[Net]


@dataclass(eq=False)
class Unit:
    gates: dict[Net, Gate] = field(default_factory=dict)
    words: list[Word] = field(default_factory=list)  # What it writes.

    @property
    def reads(self) -> set[Net]:
        needed = [*(gate.inputs for gate in self.gates.values()), *(word.nets for word in self.words)]
        return {net for nets in needed for net in nets if net >= 2 and net not in self.gates}


def cut(netlist: Netlist, sinks: Sequence[Word]) -> list[Unit]:
    """The units that compute the `sinks`, each after those it reads.

    Gates that feed the same set of sinks share a unit. So no gate is evaluated twice, and logic
    that several sinks share wakes them only when its result changes.
    """
    feeds: dict[Net, int] = defaultdict(int)  # A bit for each sink.
    for number, sink in enumerate(sinks):
        for net in sink.nets:
            feeds[net] |= 1 << number
    for net, gate in reversed(netlist.gates.items()):
        for source in gate.inputs:
            feeds[source] |= feeds[net]

    units = defaultdict(Unit, {1 << number: Unit(words=[sink]) for number, sink in enumerate(sinks)})
    for net, gate in netlist.gates.items():
        if feeds[net]:
            units[feeds[net]].gates[net] = gate
    wanted = {net for unit in units.values() for net in unit.reads}
    for unit in units.values():
        unit.words += map(Word, words([net for net in unit.gates if net in wanted]))
    # A unit feeds only subsets of its own sinks. Among equals, neighbours stay together.
    return [units[key] for key in sorted(units, key=lambda key: (-key.bit_length(), -key))]
