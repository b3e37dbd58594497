"""Which signals of a machine can be probed, in its source and in its synthesised netlist."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypedDict

from amaranth import Value

from ...boards.yosys_json import Net
from ...hdl.console.cabinet import Cabinet
from ...hdl.panel import Choice, Grid, Machine, State
from ...hdl.parts.timer import CYCLES_PER_MS
from ..compiler.logic import FALSE, TRUE, concat, not_
from ..compiler.netlist import Netlist
from ..compiler.nodes import Node, Register, cone
from ..compiler.source import SourceDesign, SourceSignal, read_amaranth
from ..probing import Signals, named_signals
from ..probing.wiring import Tap, taps_of

PORT = "port."
CABINET = "console.cabinet."  # Its place in the board's design.


class KeptRegister(TypedDict):
    """As `find_registers` gives it."""

    bits: list[Net]
    inverted: int


def own_ports(machine: Machine) -> dict[str, Value]:
    """As ports of the design, these have a node even if the machine does not use them."""
    parts = {**machine.panel.controls, **machine.panel.outputs}
    ports = {name: machine.port(name) for name, part in parts.items() if not isinstance(part, Grid)}
    timing = {name: getattr(machine, name) for name in ("tick", "busy", "ready")}
    return {PORT + name: port for name, port in (ports | timing).items()}


def machine_signals(machine: Machine, design: SourceDesign, scope: tuple[str, ...]) -> Signals:
    """`design` has the machine at `scope`, and was read with its `own_ports`."""
    inside = {
        path[len(scope) :]: signal
        for path, signal in design.signals.items()
        if path[: len(scope)] == scope and path[-1] not in ("clk", "rst")
    }
    parts = {**machine.panel.controls, **machine.panel.outputs}
    for port in own_ports(machine):
        name, signal = port.removeprefix(PORT), design.signals[(port,)]
        part = parts.get(name)
        shown = part.shown if isinstance(part, Choice) else part
        inside[(name,)] = signal._replace(words=shown.words if isinstance(shown, State) else {})
    return named_signals(inside)


def surviving_signals(
    machine: Machine, registers: Mapping[str, KeptRegister], nets: Mapping[int, Node]
) -> tuple[Signals, list[str]]:
    """The signals that are wired straight to flip-flops which synthesis has kept, and the names of the rest.

    A held button is no flip-flop, so controls are worked out from those behind them.
    """
    design = read_amaranth(Cabinet(machine), own_ports(machine), {"clk": 1000 * CYCLES_PER_MS})
    kept = _kept_registers(design, registers)

    def level(tap: Tap) -> Node | None:
        node: Node | None = FALSE
        is_inverted = tap.inverted
        if tap.register:
            if tap.register not in kept:
                return None
            net = kept[tap.register]["bits"][tap.place]
            node = nets.get(net) if isinstance(net, int) else {"0": FALSE, "1": TRUE}.get(net)
            is_inverted ^= bool(kept[tap.register]["inverted"] >> tap.place & 1)
        return not_(node) if node and is_inverted else node

    def wired(node: Node) -> Node | None:
        levels = [found for tap in taps_of(node) or [] if (found := level(tap))]
        return concat(levels) if len(levels) == node.width else None

    def worked_out(node: Node) -> Node | None:
        registers = [leaf for leaf in cone([node]) if isinstance(leaf, Register)]
        places: dict[Node, Node] = {register: place for register in registers if (place := wired(register))}
        return Netlist(outputs={"": node}).substitute(places).outputs[""] if len(places) == len(registers) else None

    signals: dict[str, SourceSignal] = {}
    lost = []
    for name, signal in machine_signals(machine, design, ("machine",)).items():
        if node := worked_out(signal.node) if name in machine.panel.controls else wired(signal.node):
            signals[name] = signal._replace(node=node)
        else:
            lost.append(name)
    return signals, lost


def _kept_registers(design: SourceDesign, registers: Mapping[str, KeptRegister]) -> dict[Register, KeptRegister]:
    """Amaranth numbers namesakes anew in each design, so those are matched by their order."""
    in_source: dict[str, list[tuple[int, Register]]] = defaultdict(list)
    for path, (node, _, _) in design.signals.items():
        if isinstance(node, Register):
            stem, number = _numbered(".".join(path))
            in_source[stem].append((number, node))
    in_netlist: dict[str, list[tuple[int, KeptRegister]]] = defaultdict(list)
    for name, register in registers.items():
        if name.startswith(CABINET):
            stem, number = _numbered(name.removeprefix(CABINET))
            in_netlist[stem].append((number, register))

    kept: dict[Register, KeptRegister] = {}
    for stem, found in in_netlist.items():
        scope = stem.rpartition(".")[0]
        ordered = [node for _, node in sorted(in_source[stem], key=lambda pair: pair[0])]
        own = list(dict.fromkeys(node for node in ordered if node.name.rpartition(".")[0] == scope))
        if len(own) == len(found):
            kept |= dict(zip(own, (register for _, register in sorted(found, key=lambda pair: pair[0])), strict=True))
    return {node: register for node, register in kept.items() if node.width == len(register["bits"])}


def _numbered(name: str) -> tuple[str, int]:
    stem, _, number = name.rpartition("$")
    return (stem, int(number)) if stem and number.isdigit() else (name, 0)
