"""Which signals of a machine's source go into a waveform."""

from collections.abc import Mapping, Sequence

from amaranth import Value

from ...hdl.panel import Choice, Grid, Machine, Raw, State
from ..compiler.source import SourceDesign, SourceSignal
from .traces import Tracer
from .waveform import Recorder, Trace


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
    """

    def __init__(
        self,
        machine: Machine,
        design: SourceDesign,
        scope: tuple[str, ...],
        recorders: Sequence[Recorder],
        *,
        first: Mapping[str, SourceSignal] = {},
        grids: bool = True,
    ) -> None:
        super().__init__(design.netlist, recorders)
        self._rows: dict[str, tuple[int, Grid]] = {}  # With the first of its traces.

        inside = {path[len(scope) :]: signal for path, signal in design.signals.items() if path[: len(scope)] == scope}
        for name, signal in first.items():
            self.watch((), name, signal)
        panel = machine.panel
        for name, part in {**panel.controls, **panel.outputs}.items():
            shown = part.shown if isinstance(part, Choice) else part
            if not isinstance(part, Grid):
                signal = design.signals[(f"panel.{name}",)]
                self.watch((), name, signal._replace(words=shown.words if isinstance(shown, State) else {}))
                inside.pop((panel.ports[name],), None)
            elif grids:
                self._rows[name] = len(self._traces), part
                self._traces += [Trace((), f"{name}_row{row}", 1, "", of_grid=True) for row in range(part.rows)]
        for (*path, name), signal in inside.items():
            if name not in ("clk", "rst") and signal.node.width:
                self.watch((scope[-1], *path), name, signal)

    def record_grids(self, cycle: int, raws: Mapping[str, Raw]) -> None:
        for name, (first, grid) in self._rows.items():
            rows = raws[name]
            assert isinstance(rows, list)
            for number, row in enumerate(grid.reading(rows), first):
                self._send(cycle, number, ",".join(map(str, row)))
