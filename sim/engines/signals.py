"""Which signals of a machine can be probed, in its source and in its synthesised netlist."""

from ...hdl.console.cabinet import Cabinet
from ...hdl.panel import Machine
from ...hdl.parts.timer import CYCLES_PER_MS
from ..compiler.source import SourceDesign, SourceSignal, read_amaranth
from ..probing import SignalPath, Signals, named_signals
from ..probing.flip_flops import FlipFlops, in_netlist
from ..probing.wiring import taps_of
from ..waves.machine_signals import CABINET, MACHINE, PORT, own_ports, signals_below, words_of


def machine_signals(machine: Machine, design: SourceDesign, scope: SignalPath) -> Signals:
    """`design` has the machine at `scope`, and was read with its `own_ports`."""
    inside = signals_below(design, scope)
    parts = {**machine.panel.controls, **machine.panel.outputs}
    for port in own_ports(machine):
        name = port.removeprefix(PORT)
        inside[(name,)] = design.signals[(port,)]._replace(words=words_of(parts.get(name)))
    return named_signals(inside)


def surviving_signals(machine: Machine, flip_flops: FlipFlops) -> tuple[Signals, list[str]]:
    """The signals that are wired straight to flip-flops which synthesis has kept, and the names of the rest.

    A held button is no flip-flop, so controls are worked out from those behind them.
    """
    design = read_amaranth(Cabinet(machine), own_ports(machine), {"clk": 1000 * CYCLES_PER_MS})
    holders = flip_flops.holding(design, CABINET)
    signals: dict[str, SourceSignal] = {}
    lost = []
    for name, signal in machine_signals(machine, design, (MACHINE,)).items():
        is_wanted = name in machine.panel.controls or taps_of(signal.node) is not None
        if is_wanted and (node := in_netlist(signal.node, holders)):
            signals[name] = signal._replace(node=node)
        else:
            lost.append(name)
    return signals, lost
