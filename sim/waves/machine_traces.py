"""Which signals of a machine's source go into a waveform."""

from collections.abc import Container, Mapping, Sequence

from amaranth import Value

from ...hdl.panel import Grid, Machine
from ..compiler.nodes import Node
from ..compiler.source import SourceDesign, SourceSignal
from ..probing import SignalPath
from .grids import grid_entries
from .machine_signals import inside_entries, panel_entries
from .trace import Group, Recorder
from .traces import Entry, Tracer


def panel_ports(machine: Machine, *, controls: bool) -> dict[str, Value]:
    """The ports by which an engine reads the indicators.

    They are `panel.lamp`, `panel.grid.row` and so on. A tracer needs the `controls` too.
    """
    ports = {f"panel.{name}": machine.port(name) for name in machine.panel.controls if controls}
    for name, indicator in machine.panel.indicators.items():
        port = machine.port(name)
        if isinstance(indicator, Grid):
            ports |= {f"panel.{name}.{part}": getattr(port, part) for part in ("row", "column", "cell")}
        else:
            ports[f"panel.{name}"] = port
    return ports


class MachineTracer(Tracer):
    """Sends the recorders the panel's signals, under their own names, and then the machine's insides.

    It adds those as outputs to `design`, in which the machine is at `scope`. Then `start` it with the chip.
    The design must have the machine's `own_ports`, and to have its `grids` recorded, their ports too.
    Signals inside the machine can be `left_out`.
    """

    def __init__(
        self,
        machine: Machine,
        design: SourceDesign,
        scope: SignalPath,
        recorders: Sequence[Recorder],
        *,
        first: Mapping[str, SourceSignal] = {},
        grids: bool = True,
        left_out: Container[Node] = (),
    ) -> None:
        super().__init__(design.netlist.outputs, recorders, cuts_bursts=True)
        claims = [Entry((name,), signal, Group.CLAIM) for name, signal in first.items()]
        insides = [entry for entry in inside_entries(machine, design, scope) if entry.signal.node not in left_out]
        rows = grid_entries(machine, design) if grids else []
        for entry in *claims, *panel_entries(machine, design), *rows, *insides:
            self.watch(entry)
