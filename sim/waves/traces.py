"""Which signals of a machine's source go into a waveform, and how each reads."""

from collections.abc import Mapping, Sequence

from amaranth import Value

from ...hdl.panel import Choice, Grid, Machine, Raw, State
from ...hdl.parts.timer import CYCLES_PER_MS
from ..compiler.chip import Chip, Log
from ..compiler.logic import bits
from ..compiler.nodes import WORD
from ..compiler.source import SourceDesign, SourceSignal
from .waveform import Recorder, Trace


def panel_ports(machine: Machine, *, controls: bool) -> dict[str, Value]:
    """The ports by which an engine reads the indicators.

    They are `panel.lamp`, `panel.grid.row` and so on. A `Tracer` needs the `controls` too.
    """
    ports = {f"panel.{name}": machine.port(name) for name in machine.panel.controls if controls}
    for name, indicator in machine.panel.indicators.items():
        port = machine.port(name)
        if isinstance(indicator, Grid):
            ports |= {f"panel.{name}.{part}": getattr(port, part) for part in ("row", "column", "cell")}
        else:
            ports[f"panel.{name}"] = port
    return ports


def nanoseconds(cycles: int) -> int:
    return cycles * 1_000_000 // CYCLES_PER_MS


class Tracer:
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
        self._design, self._recorders = design, recorders
        self._traces: list[Trace] = []
        self._signals: dict[int, SourceSignal] = {}  # By trace, and so are the values.
        self._values: dict[int, int] = {}
        self._limbs: dict[str, list[tuple[int, int]]] = {}  # For each output: its traces, and its lowest bit there.
        self._rows: dict[str, tuple[int, Grid]] = {}  # With the first of its traces.

        inside = {path[len(scope) :]: signal for path, signal in design.signals.items() if path[: len(scope)] == scope}
        for name, signal in first.items():
            self._watch((), name, signal)
        panel = machine.panel
        for name, part in {**panel.controls, **panel.outputs}.items():
            shown = part.shown if isinstance(part, Choice) else part
            if not isinstance(part, Grid):
                signal = design.signals[(f"panel.{name}",)]
                self._watch((), name, signal._replace(words=shown.words if isinstance(shown, State) else {}))
                inside.pop((panel.ports[name],), None)
            elif grids:
                self._rows[name] = len(self._traces), part
                self._traces += [Trace((), f"{name}_row{row}", 1, "", of_grid=True) for row in range(part.rows)]
        for (*path, name), signal in inside.items():
            if name not in ("clk", "rst") and signal.node.width:
                self._watch((scope[-1], *path), name, signal)

    def _watch(self, scope: tuple[str, ...], name: str, signal: SourceSignal) -> None:
        number, node = len(self._traces), signal.node
        self._traces.append(Trace(scope, name, node.width, 0))
        self._signals[number], self._values[number] = signal, 0
        for low in range(0, node.width, WORD):
            output = f"trace {node.serial} {low}"  # Names for one wire share an output.
            self._design.netlist.outputs[output] = bits(node, low, min(WORD, node.width - low))
            self._limbs.setdefault(output, []).append((number, low))

    def start(self, chip: Chip) -> None:
        self._chip = chip
        self._by_number = {number: self._limbs[name] for number, name in enumerate(chip.outputs) if name in self._limbs}
        self._read_all()
        for number in self._signals:
            scope, name, width = self._traces[number].scope, self._traces[number].name, self._traces[number].width
            self._traces[number] = Trace(scope, name, width, self._shown(number))
        for recorder in self._recorders:
            recorder.start(self._traces)

    def record(self, log: Log, start: int) -> None:
        """`start` is the cycle, on the waveform's clock, in which the logged run began."""
        for cycle, output, value in log.tolist():
            for number, low in self._by_number.get(output, ()):
                self._set(number, low, value)
                self._send(start + cycle + 1, number, self._shown(number))

    def record_all(self, cycle: int) -> None:
        """After the chip's state or inputs were changed from outside."""
        self._read_all()
        for number in self._signals:
            self._send(cycle, number, self._shown(number))

    def record_grids(self, cycle: int, raws: Mapping[str, Raw]) -> None:
        for name, (first, grid) in self._rows.items():
            rows = raws[name]
            assert isinstance(rows, list)
            for number, row in enumerate(grid.reading(rows), first):
                self._send(cycle, number, ",".join(map(str, row)))

    def close(self, cycle: int) -> None:
        for recorder in self._recorders:
            recorder.close(nanoseconds(cycle))

    def _read_all(self) -> None:
        for output, traces in self._limbs.items():
            for number, low in traces:
                self._set(number, low, self._chip.get(output))
        self._chip.log_from_here()

    def _set(self, number: int, low: int, limb: int) -> None:
        mask = 2**WORD - 1 << low
        self._values[number] = self._values[number] & ~mask | limb << low & mask

    def _shown(self, number: int) -> int | str:
        signal, value = self._signals[number], self._values[number]
        if signal.words:
            return signal.words.get(value, str(value))
        width = signal.node.width
        return value - (value >> width - 1 << width) if signal.signed else value

    def _send(self, cycle: int, number: int, value: int | str) -> None:
        for recorder in self._recorders:
            recorder.change(nanoseconds(cycle), number, value)
