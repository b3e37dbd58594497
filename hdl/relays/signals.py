"""What can be read from a running circuit, besides its panel."""

from collections.abc import Mapping

from amaranth import Signal
from amaranth.lib import enum

from .circuit import Circuit, Link
from .panel import identifiers
from .shares import PERCENT_BITS


class Level(enum.Enum, shape=2):  # type: ignore[call-arg]
    FLOATING = 0
    PLUS = 1
    MINUS = 2
    BETWEEN = 3


class CircuitSignals:
    """The signals of a `RelayCircuit`, which it drives in every elaboration.

    - `circuit`: what they are signals of.
    - `closed`: by each contact in `circuit.links`, high while it conducts.
    - `fed`: by load, high while a lamp is lit, or while a coil has enough to pull in or, once in, to hold.
    - `percent`: by load, its share of the supply, rounded down.
    - `levels`: by node, a `Level`.
    - `short`: high in the one cycle in which the rails meet. From the next, the panel's `fuse` is.

    While the fuse is blown, no load gets anything and every node floats.
    """

    def __init__(self, circuit: Circuit, ports: Mapping[str, str]) -> None:
        self.circuit = circuit
        self.fed = {name: Signal(name=f"{ports[name]}_fed") for name in circuit.loads}
        self.percent = {name: Signal(PERCENT_BITS, name=f"{ports[name]}_percent") for name in circuit.loads}
        self.levels = {node: Signal(Level, name=name) for node, name in identifiers(circuit.nodes, []).items()}
        self.short = Signal(name="short_now")

        # Contacts that move together share a signal. It has no name, so that no waveform repeats the armatures.
        shared: dict[tuple[str, str, int | None], Signal] = {}
        self.closed: dict[Link, Signal] = {}
        for link in circuit.links:
            if link.owner:
                self.closed[link] = shared.setdefault((link.kind, link.owner, link.position), Signal(name=""))
