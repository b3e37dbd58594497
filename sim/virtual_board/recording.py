"""What a board's waveform has: the pins, and then the design's own signals."""

from collections.abc import Mapping

from ..compiler.logic import bits
from ..compiler.netlist import Netlist
from ..compiler.source import SourceSignal
from ..waves.trace import Group
from ..waves.traces import Entry, Tracer
from ..waves.waveform import Recorder
from .loading import LoadedDesign
from .pads import Pad


def add_tracer(
    netlist: Netlist, design: LoadedDesign, pads: Mapping[str, Pad], names: Mapping[str, str], recorder: Recorder
) -> Tracer:
    """A pin that follows the clock has a trace for each half of the cycle. A signal that does has none."""
    tracer = Tracer(netlist.outputs, [recorder])
    for name, pin in names.items():
        for suffix, field in ("", pads[pin].code), ("_first_half", pads[pin].first_half):
            if field:
                code = bits(netlist.outputs[field.word], field.low, field.width)
                signal = SourceSignal(code, False, {})
                tracer.watch(Entry((name + suffix,), signal, Group.PINS, floats=field.width > 1))
    for path, signal in design.signals.items():
        tracer.watch(Entry(("top", *path), signal, Group.SIGNALS))
    return tracer
