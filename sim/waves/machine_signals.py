"""A machine's signals as a waveform has them on either engine: each once, with its group."""

from collections import Counter
from collections.abc import Mapping

from amaranth import Value

from ...hdl.panel import Choice, Grid, Lamp, Machine, State
from ..compiler.nodes import Node
from ..compiler.source import SourceDesign, SourceSignal
from ..probing import SignalPath
from ..probing.flip_flops import without_number
from .repeats import repeating
from .trace import Group
from .traces import Entry

PORT = "port."
TIMING = "tick", "busy", "ready"
CABINET = "console", "cabinet"  # Its place in a board's design.
MACHINE = "machine"  # The scope of its insides.


def own_ports(machine: Machine) -> dict[str, Value]:
    """As ports of the design, these have a node even if the machine does not use them."""
    parts = {**machine.panel.controls, **machine.panel.outputs}
    ports = {name: machine.port(name) for name, part in parts.items() if not isinstance(part, Grid)}
    timing = {name: getattr(machine, name) for name in TIMING}
    return {PORT + name: port for name, port in (ports | timing).items()}


def panel_entries(machine: Machine, design: SourceDesign) -> list[Entry]:
    """The controls and the indicators, grids apart. `design` has the ports of `panel_ports`."""
    panel = machine.panel
    entries = []
    for name, part in {**panel.controls, **panel.outputs}.items():
        if isinstance(part, Grid):
            continue
        if name in panel.controls:
            group = Group.CONTROLS
        else:
            group = Group.LAMPS if isinstance(part, Lamp) else Group.INDICATORS
        signal = design.signals[(f"panel.{name}",)]._replace(words=words_of(part))
        entries.append(Entry((name,), signal, group))
    return entries


def words_of(part: object) -> dict[int, str]:
    """The panel's words for the values of a control or an indicator, if it has any."""
    shown = part.shown if isinstance(part, Choice) else part
    return shown.words if isinstance(shown, State) else {}


def signals_below(design: SourceDesign, scope: SignalPath) -> dict[SignalPath, SourceSignal]:
    """By their paths from there, without the clock and the reset."""
    return {
        path[len(scope) :]: signal
        for path, signal in design.signals.items()
        if path[: len(scope)] == scope and path[-1] not in ("clk", "rst") and signal.node.width
    }


def inside_entries(machine: Machine, design: SourceDesign, scope: SignalPath) -> list[Entry]:
    """The rest of the machine, which is at `scope` in `design`."""
    panel = machine.panel
    on_panel = {entry.path[0]: entry.signal.node for entry in panel_entries(machine, design)}
    ports = {(panel.ports[name], node) for name, node in on_panel.items()}
    inside = signals_below(design, scope)
    for name in TIMING:  # Amaranth may have given the plain name to a part's port.
        if (name,) in inside:
            inside[(name,)] = design.signals.get((PORT + name,), inside[(name,)])
    signals = _once_each(inside, ports)

    repeats: set[Node] = set()
    if tick := signals.get(("tick",)):
        controls = {on_panel[name] for name in panel.controls}
        repeats = repeating(design.netlist, {signal.node for signal in signals.values()}, tick.node, controls)
    grids = [panel.ports[name] for name, part in panel.outputs.items() if isinstance(part, Grid)]
    scanned = {(f"{grid}__{member}",) for grid in grids for member in ("row", "column", "cell")}  # By the console.

    entries = []
    for path, signal in sorted(signals.items(), key=lambda item: item[0][:-1]):
        *part, name = path
        of_relay = name in ("coil", "armature") and (*part, "armature") in signals
        of_selector = name == "position" and (*part, "magnet", "armature") in signals
        group = Group.RELAYS if of_relay or of_selector else Group.SIGNALS
        by_default = signal.node not in repeats and path not in scanned
        entries.append(Entry((MACHINE, *path), signal, group, by_default))
    return entries


def _once_each(
    signals: Mapping[SignalPath, SourceSignal], ports: set[tuple[str, Node]]
) -> dict[SignalPath, SourceSignal]:
    """Amaranth names a signal in each module that uses it, so a part's port is in its parent too, as `coil$9`.

    A module keeps a name only if it has more of them, for one value, than its parts account for.
    The panel's `ports` are left out.
    """
    keys = {path: (path[:-1], without_number(path[-1])[0], signal.node) for path, signal in signals.items()}
    uses = Counter(keys.values())
    in_parts = Counter((scope[:-1], name, node) for scope, name, node in uses if scope)

    kept: dict[SignalPath, SourceSignal] = {}
    seen = set()
    for path in sorted(signals, key=lambda path: "$" in path[-1]):
        scope, name, node = key = keys[path]
        is_port = (name, node) in ports and (not scope or uses[(), name, node] == 1)
        is_timing = not scope and path[-1] in TIMING  # The machine's own, whoever else uses them.
        if key not in seen and not is_port and (is_timing or uses[key] > in_parts[key]):
            seen.add(key)
            kept[path if (*scope, name) in kept else (*scope, name)] = signals[path]
    return kept
