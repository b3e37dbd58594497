"""A design, as every front end gives it and every pass takes it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from .logic import TRUE
from .nodes import Memory, Node, Op, Register, cone
from .trees import substituted


class Edge(NamedTuple):
    clock: Node  # Any one bit.
    rising: bool = True


EVERY_CYCLE = Edge(Register(1, name="cycle"))  # That of whichever oscillator turns out to be the fastest.


class ClockGate(Register):
    """Stops an oscillator, as AND(oscillator, gate). It never changes while the oscillator is high."""

    __slots__ = ()


def split_gate(clock: Node) -> tuple[Node, Node]:
    """The clock without its gate, and whether it runs."""
    if clock.op is Op.AND and isinstance(clock.args[1], ClockGate):
        return clock.args[0], clock.args[1]
    return clock, TRUE


@dataclass(frozen=True)
class Update:
    """At each `edge`, `register` takes `value`. An enable is a multiplexer that gives the register itself.

    Without an edge it follows `value` at all times, a moment late: that is a latch, or an asynchronous reset
    beside a clocked update. Two updates of one register must not change it at the same moment.
    """

    register: Register
    value: Node
    edge: Edge | None


@dataclass(frozen=True)
class Write:
    """At each `edge` with `enable` high, the bits under `mask` of the word at `address` take `data`.

    Reads at that edge see the old word. Two writes must not take the same bit at the same moment.
    """

    memory: Memory
    enable: Node
    address: Node
    data: Node
    mask: Node
    edge: Edge | None


@dataclass
class Netlist:
    """Inputs and outputs are at most 64 bits wide.

    An oscillator is a one-bit register with no update, by its hertz. It is low at power-on and rises first.
    A cycle is one period of the fastest that is used.
    """

    inputs: dict[str, Register] = field(default_factory=dict)
    outputs: dict[str, Node] = field(default_factory=dict)
    oscillators: dict[Register, Fraction] = field(default_factory=dict)
    updates: list[Update] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # What the user should be told.

    @property
    def parts(self) -> list[Update | Write]:
        return [*self.updates, *self.writes]

    def roots(self) -> list[Node]:
        """The nodes that something other than a node reads."""
        roots = list(self.outputs.values())
        for part in self.parts:
            roots += reads_of(part)
        return roots

    def map_roots(self, change: Callable[[Node], Node]) -> "Netlist":
        def edge(part: Update | Write) -> Edge | None:
            return part.edge and Edge(change(part.edge.clock), part.edge.rising)

        def write(old: Write) -> Write:
            enable, address, data, mask = map(change, (old.enable, old.address, old.data, old.mask))
            return Write(old.memory, enable, address, data, mask, edge(old))

        return replace(
            self,
            outputs={name: change(node) for name, node in self.outputs.items()},
            updates=[Update(update.register, change(update.value), edge(update)) for update in self.updates],
            writes=[write(old) for old in self.writes],
        )

    def substitute(self, replacements: Mapping[Node, Node]) -> "Netlist":
        """With other nodes wherever these are read. The replacements themselves are taken as they are."""
        new = substituted(cone(self.roots(), stop=replacements.__contains__), replacements)
        return self.map_roots(new.__getitem__)


def reads_of(part: Update | Write) -> list[Node]:
    clock = [part.edge.clock] if part.edge else []
    if isinstance(part, Update):
        return [part.value, *clock]
    return [part.enable, part.address, part.data, part.mask, *clock]


def state_of(part: Update | Write) -> Node:
    return part.register if isinstance(part, Update) else part.memory
