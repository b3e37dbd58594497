"""Reads an Amaranth design. Unless it brings Verilog files, that needs no Yosys."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from amaranth.back.rtlil import convert_fragment
from amaranth.hdl import (
    ClockSignal,
    Elaboratable,
    Fragment,
    IOPort,
    Module,
    ResetSignal,
    Signal,
    Value,
)

from ....hdl.errors import BadInput
from ....hdl.loops import refusing_loops
from ....hdl.sources import SourcePlatform
from ..nodes import compiling
from .design import SourceDesign
from .lower import Oscillators, lower
from .rtlil import BLANK, Cell, parse, place_of
from .verilog import with_verilog

WRAPPED = "design$"  # Its name inside the module that gives each port a signal.
MOST_STATE_BITS = 10  # A decoder is asked for the name of every value.


def read_amaranth(
    design: Elaboratable | Fragment, ports: Mapping[str, Value], oscillators: Oscillators, platform: object = None
) -> SourceDesign:
    """The ports that the design drives become outputs. The rest become inputs, which start at their signals' inits.

    A domain that the design does not define adds the inputs `clk` and `rst`. `oscillators` has the hertz of the ports
    that are free-running clocks. A design that is elaborated already needs the `platform` that has its files.
    """
    platform = SourcePlatform() if platform is None else platform
    with compiling(), refusing_loops():
        fragment, signals = _with_port_signals(Fragment.get(design, platform), ports)
        try:
            source, paths = convert_fragment(fragment, {name: (signal, None) for name, signal in signals.items()})
        except OverflowError as error:
            raise BadInput(f"the design is too large to emulate: {error}") from None

    source = _without_blanks(source, [*ports, *(path[-1] for path in paths.values()), *_submodule_names(fragment)])
    files = platform.extra_files if isinstance(platform, SourcePlatform) else {}
    modules = with_verilog(source, files) if files else parse(source)
    inits = {name: signal.init for name, signal in signals.items() if isinstance(signal, Signal)}

    def is_from_python(cell: Cell) -> bool:
        return place_of(cell.attributes).rpartition(":")[0] not in files

    lowered = lower(modules, "\\top", oscillators, inits, is_heard=is_from_python)
    _name_states(lowered, {path[1:]: signal for signal, path in paths.items() if signal.decoder})
    lowered.signals = {path[1:] if path[0] == WRAPPED else path: signal for path, signal in lowered.signals.items()}
    return lowered


def read_rtlil(
    text: str, oscillators: Oscillators, files: Mapping[str, str | bytes] = {}, *, latches: bool = True
) -> SourceDesign:
    """What a platform's build plan holds: RTLIL with a module `top`, and the files that the design has added."""
    modules = with_verilog(text, files) if files else parse(text)

    def is_heard(cell: Cell) -> bool:
        return cell.type == "$print" or place_of(cell.attributes).rpartition(":")[0] not in files

    return lower(modules, "\\top", oscillators, {}, is_heard, latches)


def _with_port_signals(design: Fragment, ports: Mapping[str, Value]) -> tuple[Fragment, dict[str, Value]]:
    """Amaranth takes only signals as ports, so any other value is assigned to one."""
    signals = {name: port if isinstance(port, IOPort) else Value.cast(port) for name, port in ports.items()}
    kinds = Signal, ClockSignal, ResetSignal, IOPort
    values = {name: value for name, value in signals.items() if not isinstance(value, kinds)}
    if not values:
        return design, signals
    m = Module()
    m.submodules[WRAPPED] = design
    for name, value in values.items():
        signals[name] = Signal(value.shape(), name="")
        m.d.comb += signals[name].eq(value)
    return Fragment.get(m, None), signals


def _submodule_names(fragment: Fragment) -> Iterator[str]:
    for submodule, name, _ in fragment.subfragments:
        yield name or ""
        yield from _submodule_names(submodule)


def _without_blanks(source: str, names: Iterable[str]) -> str:
    """Amaranth writes a name as it is, though a blank ends a name in RTLIL."""
    with_blanks = sorted({name for name in names if " " in name}, key=len, reverse=True)
    if not with_blanks:
        return source
    any_name = "|".join(map(re.escape, with_blanks))
    return re.sub(rf'([\\.])({any_name})(?=[\s.$\["])', lambda found: found[0].replace(" ", BLANK), source)


def _name_states(design: SourceDesign, decoded: Mapping[tuple[str, ...], Signal]) -> None:
    """RTLIL has the names of an enum's values, but not those that a decoder gives, as a state machine's does."""
    by_node = {design.signals[path].node: signal for path, signal in decoded.items() if path in design.signals}
    for path, found in design.signals.items():
        signal = by_node.get(found.node)
        if signal is not None and not found.words and path[-1].partition("$")[0] == signal.name:
            for value in range(2 ** min(len(signal), MOST_STATE_BITS)):
                with suppress(KeyError):
                    found.words[value] = str(signal.decoder(value)).partition("/")[0].lower()
