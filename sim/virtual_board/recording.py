"""What a board's waveform has: the pins, and then the design's own signals."""

from collections.abc import Mapping

from ..compiler.logic import bits
from ..compiler.netlist import Netlist
from ..compiler.nodes import Node, cone
from ..compiler.source import SourceSignal
from ..waves.traces import Tracer
from ..waves.waveform import Recorder
from .loading import LoadedDesign
from .pads import Pad


def keep_signals(design: LoadedDesign) -> None:
    """As outputs, they are rewritten with the rest of the netlist, until `add_tracer` takes them."""
    design.netlist.outputs |= {f"signal {path}": signal.node for path, signal in design.signals.items()}


def add_tracer(
    netlist: Netlist, design: LoadedDesign, pads: Mapping[str, Pad], names: Mapping[str, str], recorder: Recorder
) -> Tracer:
    """A pin that follows the clock has a trace for each half of the cycle. A signal that does has none."""
    tracer = Tracer(netlist, [recorder])
    for name, pin in names.items():
        for suffix, field in ("", pads[pin].code), ("_first_half", pads[pin].first_half):
            if field:
                code = bits(netlist.outputs[field.word], field.low, field.width)
                tracer.watch((), name + suffix, SourceSignal(code, False, {}), floats=field.width > 1)
    nodes = {path: netlist.outputs.pop(f"signal {path}") for path in design.signals}
    clocks: set[Node] = set(netlist.oscillators)
    for node in cone(nodes.values()):
        if not clocks.isdisjoint(node.args):
            clocks.add(node)
    for path, node in nodes.items():
        if node.width and node not in clocks:
            tracer.watch(("top", *path[:-1]), path[-1], design.signals[path]._replace(node=node))
    return tracer
