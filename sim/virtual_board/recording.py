"""What a board's waveform has: the pins, and then the design's own signals."""

from collections.abc import Mapping

from ..compiler.logic import bits
from ..compiler.netlist import Netlist
from ..compiler.source import SourceSignal
from ..waves.traces import Tracer
from ..waves.waveform import Recorder
from .loading import LoadedDesign
from .pads import Pad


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
    for path, signal in design.signals.items():
        tracer.watch(("top", *path[:-1]), path[-1], signal)
    return tracer
