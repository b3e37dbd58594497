"""A machine's signals as a waveform has them on either engine: each once, with its group."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ...hdl.panel import Choice, Grid, Lamp, Machine, State
from ..compiler.nodes import Node
from ..compiler.source import SourceDesign, SourceSignal
from .repeats import repeating
from .trace import Group

SignalPath = tuple[str, ...]
MACHINE = "machine"  # The scope of its insides.


class Entry(NamedTuple):
    path: SignalPath
    signal: SourceSignal
    group: Group
    by_default: bool = True


def panel_entries(machine: Machine, design: SourceDesign) -> list[Entry]:
    """The controls and the indicators, grids apart. `design` has the ports of `panel_ports`."""
    panel, entries = machine.panel, []
    for name, part in {**panel.controls, **panel.outputs}.items():
        if not isinstance(part, Grid):
            shown = part.shown if isinstance(part, Choice) else part
            signal = design.signals[(f"panel.{name}",)]._replace(words=shown.words if isinstance(shown, State) else {})
            output_group = Group.LAMPS if isinstance(part, Lamp) else Group.INDICATORS
            entries.append(Entry((name,), signal, Group.CONTROLS if name in panel.controls else output_group))
    return entries


def inside_entries(machine: Machine, design: SourceDesign, scope: SignalPath) -> list[Entry]:
    """The rest of the machine, which is at `scope` in `design`."""
    panel = machine.panel
    inside = {
        path[len(scope) :]: signal
        for path, signal in design.signals.items()
        if path[: len(scope)] == scope and path[-1] not in ("clk", "rst") and signal.node.width
    }
    on_panel = {entry.path[0]: entry.signal.node for entry in panel_entries(machine, design)}
    ports = {(panel.ports[name], node) for name, node in on_panel.items()}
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


def source_name(name: str) -> str:
    """Without the number by which Amaranth tells namesakes apart."""
    return re.sub(r"\$\d+$", "", name)


def _once_each(
    signals: Mapping[SignalPath, SourceSignal], ports: set[tuple[str, Node]]
) -> dict[SignalPath, SourceSignal]:
    """Amaranth names a signal in each module that uses it, so a part's port is in its parent too, as `coil$9`.

    A module keeps a name only if it has more of them, for one value, than its parts account for.
    The panel's `ports` are left out.
    """
    keys = {path: (path[:-1], source_name(path[-1]), signal.node) for path, signal in signals.items()}
    uses = Counter(keys.values())
    in_parts = Counter((scope[:-1], name, node) for scope, name, node in uses if scope)

    kept: dict[SignalPath, SourceSignal] = {}
    seen = set()
    for path in sorted(signals, key=lambda path: "$" in path[-1]):
        scope, name, node = key = keys[path]
        is_port = (name, node) in ports and (not scope or uses[(), name, node] == 1)
        is_timing = path in (("tick",), ("busy",), ("ready",))  # The machine's own, whoever else uses them.
        if key not in seen and not is_port and (is_timing or uses[key] > in_parts[key]):
            seen.add(key)
            kept[path if (*scope, name) in kept else (*scope, name)] = signals[path]
    return kept
