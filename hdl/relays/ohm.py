"""The voltages in a network of resistors, wires and ideal diodes, exactly, as fractions of the supply.

They are the voltages that make the least heat while no diode's anode is above its cathode. That is a
quadratic programme, solved here by the active-set method: the active constraints are the diodes that conduct.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import NamedTuple

from .circuit import MINUS, PLUS, RAILS
from .graphs import Groups, Pair, reachable
from .logic import Budget

Voltages = dict[str, Fraction]
STEPS_PER_SUM = 4  # A sum of small fractions takes about as long as this many of a budget's steps.


class Resistor(NamedTuple):
    first: str
    second: str
    ohms: Fraction | None  # None is negligible beside any number, and equal to any other None.


def solve(resistors: Sequence[Resistor], arcs: Collection[Pair], budget: Budget) -> Voltages:
    """`arcs` conduct one way, so a diode is one and a wire is two. They must not lead from plus to minus.

    The voltage across each resistor is unique. That of a node which floats is not.
    """
    wires = [(start, end) for start, end in sorted(arcs) if start < end and (end, start) in arcs]
    diodes = [(start, end) for start, end in sorted(arcs) if (end, start) not in arcs]
    pairs = [RAILS, *arcs, *((first, second) for first, second, _ in resistors)]
    nodes = [node for pair in pairs for node in pair]
    voltages = dict.fromkeys(nodes, Fraction(0)) | dict.fromkeys(reachable([PLUS], arcs), Fraction(1))
    fixed = {PLUS, MINUS}

    # The negligible resistors come first, since no load can disturb them. Those with a voltage
    # across them then fix their ends, and the rest are as good as wires.
    if negligible := [Resistor(first, second, Fraction(1)) for first, second, ohms in resistors if ohms is None]:
        voltages = _Programme(negligible, wires, diodes, fixed, budget).minimise(voltages)
        for first, second, _ in negligible:
            if voltages[first] == voltages[second]:
                wires.append((first, second))
            else:
                fixed |= {first, second}
    return _Programme(resistors, wires, diodes, fixed, budget).minimise(voltages)


class _Programme:
    """Of the `resistors`, it takes those that have ohms. The `fixed` nodes keep their voltages."""

    def __init__(
        self, resistors: Sequence[Resistor], wires: list[Pair], diodes: list[Pair], fixed: set[str], budget: Budget
    ) -> None:
        self._conductances = [(first, second, 1 / ohms) for first, second, ohms in resistors if ohms]
        self._wires, self._diodes, self._fixed, self._budget = wires, diodes, fixed, budget

    def minimise(self, voltages: Voltages) -> Voltages:
        """Starts from `voltages` that every wire and diode allows. Ties go to the least diode, so it cannot cycle."""
        conducting: list[Pair] = []
        while True:
            target = self._nodal_analysis(conducting, voltages)
            if blocking := self._blocking(voltages, target):
                share, diode = min(blocking)
                voltages = {node: now + share * (target[node] - now) for node, now in voltages.items()}
                conducting.append(diode)
                continue
            voltages = target
            backwards = [diode for diode in conducting if self._current(diode, conducting, voltages) < 0]
            if not backwards:
                return voltages
            conducting.remove(min(backwards))

    def _blocking(self, voltages: Voltages, target: Voltages) -> list[tuple[Fraction, Pair]]:
        """The diodes that begin to conduct on the way to `target`, each after what share of the way."""
        blocking = []
        for anode, cathode in self._diodes:
            if target[anode] > target[cathode]:
                margin = voltages[cathode] - voltages[anode]
                excess = target[anode] - target[cathode]
                blocking.append((margin / (margin + excess), (anode, cathode)))
        return blocking

    def _current(self, diode: Pair, conducting: list[Pair], voltages: Voltages) -> Fraction:
        """By Kirchhoff's law, on the side of the diode that has no fixed node."""
        self._budget.spend(len(self._conductances) + len(self._wires) + len(conducting))
        groups = Groups([*self._wires, *(other for other in conducting if other != diode)])
        anode, cathode = map(groups.leader, diode)
        is_cathode_fixed = cathode in map(groups.leader, self._fixed)
        side = anode if is_cathode_fixed else cathode
        outflow = Fraction(0)
        for first, second, conductance in self._conductances:
            for here, there in (first, second), (second, first):
                if groups.leader(here) == side:
                    outflow += conductance * (voltages[here] - voltages[there])
        return -outflow if is_cathode_fixed else outflow

    def _nodal_analysis(self, conducting: list[Pair], voltages: Voltages) -> Voltages:
        """With the `conducting` diodes as wires and the others left out, by the star-mesh transform."""
        self._budget.spend(STEPS_PER_SUM * (len(voltages) + len(self._conductances) + len(self._diodes)))
        groups = Groups([*self._wires, *conducting])
        leaders = {node: groups.leader(node) for node in voltages}
        known = {leaders[node]: voltages[node] for node in self._fixed}
        # For each unknown node, the conductance to each of its neighbours.
        stars: dict[str, dict[str, Fraction]] = {
            node: defaultdict(Fraction) for node in leaders.values() if node not in known
        }
        for first, second, conductance in self._conductances:
            first, second = leaders[first], leaders[second]
            for here, there in (first, second), (second, first):
                if here in stars and here != there:
                    stars[here][there] += conductance

        eliminated = []
        while stars:
            node = min(stars, key=lambda node: len(stars[node]))
            eliminated.append((node, self._eliminate(node, stars)))
        for node, weights in reversed(eliminated):
            mean = sum((weight * known[neighbour] for neighbour, weight in weights.items()), Fraction(0))
            known[node] = mean if weights else voltages[node]  # One that floats stays where it was.
        return {node: known[leader] for node, leader in leaders.items()}

    def _eliminate(self, node: str, stars: dict[str, dict[str, Fraction]]) -> dict[str, Fraction]:
        """Turns the node's star into a mesh. Its voltage is the mean of its neighbours', with the weights returned."""
        star = stars.pop(node)
        total = sum(star.values(), Fraction(0))
        weights = {neighbour: conductance / total for neighbour, conductance in star.items()}
        size = 1 + total.denominator.bit_length() // 128  # Long numbers are slower.
        self._budget.spend(STEPS_PER_SUM * size * len(star) ** 2 + len(stars) // 8)
        for neighbour, conductance in star.items():
            if neighbour in stars:
                del stars[neighbour][node]
                for other, weight in weights.items():
                    if other != neighbour:
                        stars[neighbour][other] += conductance * weight
        return weights
