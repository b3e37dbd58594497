"""Joins a design's ports to a board's pins, and packs all that can be seen there into a few words."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from ...hdl.errors import BadInput
from ..compiler.logic import FALSE, TRUE, and_, bits, concat, not_
from ..compiler.netlist import Edge, Netlist, Update
from ..compiler.nodes import Node, Register, cone
from ..compiler.passes.prune import prune
from ..compiler.passes.wires import connect_wires
from ..probing.wiring import substituted
from .loading import LoadedDesign
from .soldered import Soldered

FLOATING = 2  # A pad's code is its level, or this.
PACKED_BITS = 62  # So that a word is never negative in a log.


@dataclass(frozen=True)
class Field:
    """Where a pad's code is: in the output `word`, from bit `low` up."""

    word: str
    low: int
    width: int

    @property
    def mask(self) -> int:
        return (1 << self.width) - 1


@dataclass
class Pad:
    pin: str  # Of the package.
    input: str | None = None  # The netlist's input for what the world puts on it.
    is_driven: bool = False
    code: Field | None = None  # After each cycle.
    first_half: Field | None = None  # Before the falling edge, if the pad follows the clock.


def add_pads(design: LoadedDesign, soldered: Soldered, held: Mapping[str, int]) -> tuple[Netlist, dict[str, Pad]]:
    """The netlist has an input for each pin that is read, which starts at its `held` level, and packed outputs.

    The design's signals become nodes of that netlist. They pose as outputs to be rewritten with it.
    """
    design.netlist.outputs |= {f"signal {path}": signal.node for path, signal in design.signals.items()}
    netlist, pads = _with_pin_inputs(design, soldered, held)
    _take_signals(netlist, design)
    # The board's oscillator keeps the time of a design that has none.
    netlist.oscillators = netlist.oscillators or {Register(1): soldered.hz}
    codes = {pin: netlist.outputs.pop(f"pad {pin}") for pin in pads}
    clock = _fastest_clock(replace(netlist, outputs={**netlist.outputs, **codes}), design, soldered)

    words: list[list[Node]] = [[]]

    def pack(code: Node) -> Field:
        low = sum(part.width for part in words[-1])
        if low + 2 * code.width > PACKED_BITS:
            words.append([])
            low = 0
        words[-1].append(code)
        return Field(f"pads {len(words) - 1}", low, code.width)

    for pin, code in codes.items():
        if clock and clock in cone([code]):
            # Outputs are read while the clock is low, so a register keeps what the pad was while it was high.
            high = substituted(code, {clock: TRUE})
            code = substituted(code, {clock: FALSE})
            sample = Register(high.width, 0 if code.args else code.number)
            netlist.updates.append(Update(sample, high, Edge(clock, rising=False)))
            both = pack(concat([code, sample]))
            pads[pin].code = replace(both, width=code.width)
            pads[pin].first_half = replace(both, low=both.low + code.width, width=code.width)
        else:
            pads[pin].code = pack(code)
    netlist.outputs |= {f"pads {number}": concat(word) for number, word in enumerate(words) if word}
    return netlist, pads


def _take_signals(netlist: Netlist, design: LoadedDesign) -> None:
    """One that follows a clock has no one value in a cycle, so it is dropped."""
    nodes = {path: netlist.outputs.pop(f"signal {path}") for path in design.signals}
    clocks: set[Node] = set(netlist.oscillators)
    for node in cone(nodes.values()):
        if not clocks.isdisjoint(node.args):
            clocks.add(node)
    steady = {path: node for path, node in nodes.items() if node.width and node not in clocks}
    design.signals = {path: design.signals[path]._replace(node=node) for path, node in steady.items()}


def _with_pin_inputs(
    design: LoadedDesign, soldered: Soldered, held: Mapping[str, int]
) -> tuple[Netlist, dict[str, Pad]]:
    """With an input named for each pin in place of the ports, and an output `pad PIN` of each pad's code."""
    old = connect_wires(design.netlist, latches=True)
    netlist = replace(old, inputs={}, outputs=dict(old.outputs), updates=list(old.updates))
    pads: dict[str, Pad] = {}
    ports: dict[Node, Node] = {}
    for port, pins in design.ports.items():
        outside, level = old.inputs.get(port), netlist.outputs.pop(port, None)
        enable = netlist.outputs.pop(f"{port}$enable", None)
        levels = []
        for index, pin in enumerate(pins):
            pad = pads[pin] = Pad(pin)
            if outside:
                pulled_up = outside.number >> index & 1 or pin in design.pulled_up
                pad.input = pin
                code: Node = netlist.inputs.setdefault(pin, Register(1, held.get(pin, int(pulled_up)), pin))
                levels.append(code)
            driven = bits(enable, index, 1) if enable else TRUE
            if level and driven is not FALSE:
                pad.is_driven = True
                code = bits(level, index, 1)
                if driven is not TRUE:  # Its second bit makes it `FLOATING`.
                    code = concat([and_(code, driven), not_(driven)])
            if outside or level:
                netlist.outputs[f"pad {pin}"] = code
            else:
                del pads[pin]  # The clock.
        if outside:
            ports[outside] = concat(levels)
    return netlist.substitute(ports), pads


def running_clocks(pruned: Netlist) -> dict[Register, Fraction]:
    """The oscillators that an output depends on."""
    read = set(cone(pruned.roots()))
    return {source: hz for source, hz in pruned.oscillators.items() if source in read}


def _fastest_clock(netlist: Netlist, design: LoadedDesign, soldered: Soldered) -> Register | None:
    """Refuses a design whose flip-flops nothing would ever clock."""
    netlist = prune(netlist)
    if running := running_clocks(netlist):
        return max(running, key=running.__getitem__)
    clocks = set(cone(part.edge.clock for part in netlist.parts if part.edge))
    pins = [pin for pin, register in netlist.inputs.items() if register in clocks]
    if clocks and not any(pin in soldered.buttons for pin in pins):
        found = (
            f"its flip-flops are clocked by {design.name(pins[0])}, on pin {pins[0]}" if pins else "nothing drives it"
        )
        raise BadInput(f"the design has no clock: {found}, and the board's oscillator is on pin {soldered.clock}")
    if not clocks:
        design.notices.append("the design has no clock, so its pins change only with its inputs")
    return None
