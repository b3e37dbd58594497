"""Which signals of a simulated machine go into a waveform, and how each reads."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from amaranth import Value

from ...hdl.panel import Choice, Grid, Machine, State
from ..stepping import Simulation, Wire, words_of
from .waveform import Recorder, Trace


class Tracer:
    """Sends the recorders the panel's signals, under their own names, and then the machine's insides."""

    def __init__(
        self,
        machine: Machine,
        simulation: Simulation,
        recorders: Sequence[Recorder],
        *,
        grids: bool = True,
        first: Mapping[str, Value] = {},
    ) -> None:
        self._simulation, self._recorders = simulation, recorders
        self._traces: list[Trace] = []
        self._watched: dict[int, list[tuple[int, Wire, Callable[[int], Any]]]] = {}
        self._rows: dict[str, tuple[int, Grid]] = {}

        for name, signal in first.items():
            self._watch((), name, signal, {})
        panel = machine.panel
        for name, it in {**panel.controls, **panel.outputs}.items():
            shown = it.shown if isinstance(it, Choice) else it
            if not isinstance(it, Grid):
                self._watch((), name, machine.port(name), shown.words if isinstance(shown, State) else {})
            elif grids:
                self._rows[name] = len(self._traces), it
                self._traces += [Trace((), f"{name}_row{row}", 1, "", of_grid=True) for row in range(it.rows)]
        on_panel = set(self._watched)
        for scope, name, signal in simulation.named_signals("machine"):
            if len(scope) > 1 or id(signal) not in on_panel:
                self._watch(scope, name, signal, words_of(signal))
        for recorder in recorders:
            recorder.start(self._traces)

    def _watch(self, scope: tuple[str, ...], name: str, port: Any, words: dict[int, str]) -> None:
        wire = self._simulation.wire(port)

        def show(raw: int) -> int | str:
            return words.get(raw, str(raw)) if words else raw

        self._watched.setdefault(id(wire.signal), []).append((len(self._traces), wire, show))
        self._traces.append(Trace(scope, name, len(Value.cast(port)), show(wire.value)))

    def signals(self, ns: int, *, everything: bool = False) -> None:
        """Record what has changed since the last call."""
        changed = self._watched if everything else self._simulation.changed
        for trace, wire, show in sorted(entry for key in changed for entry in self._watched.get(key, ())):
            for recorder in self._recorders:
                recorder.change(ns, trace, show(wire.value))
        self._simulation.changed.clear()

    def grids(self, ns: int, read: Callable[[str], Any]) -> None:
        for name, (first, grid) in self._rows.items():
            for trace, row in enumerate(grid.reading(read(name)), first):
                for recorder in self._recorders:
                    recorder.change(ns, trace, ",".join(map(str, row)))

    def close(self, ns: int) -> None:
        for recorder in self._recorders:
            recorder.close(ns)
