"""A machine in its kiosk, compiled to WebAssembly, and all that the page's script must know to run it."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from amaranth import Value
from wasmtime import wat2wasm

from ...hdl.console.actions import Gesture, action_layout, targets
from ...hdl.console.kiosk import Kiosk
from ...hdl.errors import BadInput
from ...hdl.panel import Grid, Machine, Number, Panel
from ...hdl.panel.controls import as_typed
from ...hdl.panel.russian_keys import aliases
from ...hdl.parts.chance import STIR_MS
from ...hdl.parts.timer import CYCLES_PER_MS
from ...sim.compiler.backend.layout import LOG, RESULTS, STATE, STIMULUS
from ...sim.compiler.logic import const, mux
from ...sim.compiler.nodes import Register
from ...sim.compiler.pipeline import compile_netlist
from ...sim.compiler.source import SourceDesign, SourceSignal, read_amaranth
from ...sim.waves.machine_signals import MACHINE, inside_entries, panel_entries
from ...sim.waves.machine_traces import panel_ports
from .markup import html
from .widgets import label, widget

SCOPE = ("cabinet", "machine")
WIDEST = 64  # An output of the compiler.
Json = dict[str, object]


class Probe(NamedTuple):
    name: str
    signal: SourceSignal
    group: str  # controls, indicators, grids, inner or schematic.
    is_optional: bool = False  # It reads 0 unless the page watches it, so that a fast one need cost nothing.
    is_restless: bool = False  # It changes even while nobody plays.


def compile_machine(machine: Machine, schematic_ports: Mapping[str, Value]) -> Json:
    kiosk = Kiosk(machine)
    status = _status_ports(kiosk)
    inputs = {name: getattr(kiosk, name) for name in ("key", "pressed", "touch", "touched", "paused")}
    ports = inputs | status | panel_ports(machine, controls=True) | dict(schematic_ports)
    design = read_amaranth(kiosk, ports, {"clk": 1000 * CYCLES_PER_MS})
    probes = list(_probes(machine, design))
    probes += [Probe(name, design.signals[(name,)], "schematic") for name in schematic_ports]

    netlist = design.netlist
    netlist.inputs.pop("rst", None)
    netlist.outputs = {}
    for number, probe in enumerate(probes):  # The log names an output by its place, so these come first.
        node = probe.signal.node
        if probe.is_optional:
            watched = netlist.inputs[f"watch.{probe.name}"] = Register(1)
            node = mux(watched, node, const(0, node.width))
        netlist.outputs[str(number)] = node
    netlist.outputs |= {name: design.signals[(name,)].node for name in status}
    program, _ = compile_netlist(netlist)

    panel = machine.panel
    return {
        "wasm": b64encode(wat2wasm(program.text)).decode(),
        "memory": {"stimulus": STIMULUS, "log": LOG, "results": RESULTS, "state": STATE, "end": program.end},
        "inputs": program.inputs,
        "status": {name: program.outputs[name] for name in status},
        "signals": [_signal(panel, probe, program.outputs[str(number)]) for number, probe in enumerate(probes)],
        "cyclesPerMs": CYCLES_PER_MS,
        "stirMs": STIR_MS if machine.deals_at_power_on else 0,
        "keys": sorted(map(as_typed, panel.keys)),
        "aliases": aliases(panel.keys),
        "heldButtons": _held_buttons(panel),
    }


def _status_ports(kiosk: Kiosk) -> dict[str, Value]:
    own = {name: getattr(kiosk, name) for name in ("idle", "touching", "drained")}
    return own | {name: getattr(kiosk.cabinet.switchboard, name) for name in ("accepting", "moving", "gathering")}


def _probes(machine: Machine, design: SourceDesign) -> Iterator[Probe]:
    panel = machine.panel
    for entry in panel_entries(machine, design):
        (name,) = entry.path
        yield Probe(name, entry.signal, "controls" if name in panel.controls else "indicators")
    for name, indicator in panel.outputs.items():
        if isinstance(indicator, Grid):
            yield Probe(name, design.signals[(f"panel.{name}.cell",)], "grids")

    declared = [name for name in panel.showable if name not in panel.ports]
    for name in declared:
        if not (signal := design.signals.get((*SCOPE, *name.split(".")))):
            raise BadInput(f"the panel describes an inner signal {name!r}, but the machine has none of that name")
        yield Probe(name, signal, "inner")
    for entry in inside_entries(machine, design, SCOPE):
        name = ".".join(entry.path)
        if name.removeprefix(f"{MACHINE}.") not in declared and entry.signal.node.width <= WIDEST:
            yield Probe(name, entry.signal, "inner", is_optional=True, is_restless=not entry.by_default)


def _signal(panel: Panel, probe: Probe, address: int) -> Json:
    name, signal = probe.name, probe.signal
    described: Json = {"name": name, "group": probe.group, "address": address, "width": signal.node.width}
    described |= {"signed": signal.signed, "words": signal.words}
    described |= {"optional": probe.is_optional, "restless": probe.is_restless}
    if name in panel.ports:
        described["label"] = label(panel, name)
    shown = panel.showable.get(name)
    if isinstance(shown, Grid):
        described |= {"rows": shown.rows, "columns": shown.columns}
        shown = shown.cell
    if isinstance(shown, Number):
        described["zero"] = shown.zero.strip()
    elif shown:
        described["looks"] = {raw: html(widget(shown, raw)) for raw in shown.raws}
    return described


def _held_buttons(panel: Panel) -> dict[str, Json]:
    """By its keys, the values of `touch` that put a finger on each button and take it off."""
    layout, target_of = action_layout(panel), targets(panel)

    def touch(name: str, gesture: int) -> int:
        return int(layout.const({"target": target_of[name], "value": 1, "gesture": gesture}).as_bits())

    return {
        as_typed(word): {"close": touch(name, Gesture.CLOSE), "open": touch(name, Gesture.OPEN)}
        for name in panel.held_buttons
        for word, _ in panel.controls[name].words
    }
