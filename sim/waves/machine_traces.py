"""Which signals of a machine's source go into a waveform."""

from collections.abc import Mapping, Sequence

from amaranth import Value

from ...hdl.panel import Grid, Machine, Raw
from ..compiler.source import SourceDesign, SourceSignal
from .machine_signals import inside_entries, panel_entries
from .moments import narrow_moments
from .trace import Group, Recorder, Trace
from .traces import Tracer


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
    To have its `grids` recorded, the design must be a rig.
    """

    cuts_bursts = True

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
        self._rows: dict[int, tuple[str, Grid, int]] = {}  # By trace.
        self._last_rows: dict[int, list[int]] = {}

        for name, signal in first.items():
            self.watch((), name, signal, group=Group.CLAIM)
        for (name,), signal, group, _ in panel_entries(machine, design):
            self.watch((), name, signal, group=group)
        tables = {name: grid for name, grid in machine.panel.outputs.items() if grids and isinstance(grid, Grid)}
        for name, grid in tables.items():
            self._watch_grid(name, grid)
        for path, signal, group, by_default in inside_entries(machine, design, scope):
            self.watch(path[:-1], path[-1], signal, group=group, by_default=by_default)
        if tables:
            narrow_moments(machine, design, scope)

    def record_grids(self, cycle: int, raws: Mapping[str, Raw]) -> None:
        for number, (name, grid, place) in self._rows.items():
            rows = raws[name]
            assert isinstance(rows, list)
            row = rows[place]
            if row != self._last_rows.get(number):
                self._last_rows[number] = row
                self._send(cycle, number, ",".join(str(grid.cell.reading(cell)) for cell in row))

    def _watch_grid(self, name: str, grid: Grid) -> None:
        for row in range(grid.rows):
            number = self._choice.offer(Trace((), f"{name}_row{row}", 1, "", Group.GRIDS))
            if number is not None:
                self._rows[number] = name, grid, row
