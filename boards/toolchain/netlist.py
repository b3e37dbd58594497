"""A component by itself, with no board, as iCE40 cells."""

from collections.abc import Sequence

from amaranth import ClockDomain, Elaboratable, Fragment, Module, Value
from amaranth.back import rtlil

from ...hdl.loops import refusing_loops
from ...hdl.sources import SourcePlatform
from .synthesis import SynthesisedModule, ice40_module, synthesise_rtlil
from .tools import Progress


def without_reset(design: Elaboratable | Fragment, ports: Sequence[Value], platform: object = None) -> str:
    """Module `top` in Yosys's language, with `clk` and these ports."""
    m = Module()
    m.domains.sync = domain = ClockDomain(reset_less=True)
    m.submodules.design = design
    all_ports = [domain.clk, *map(Value.cast, ports)]
    with refusing_loops():
        return str(rtlil.convert(m, platform=platform, ports=all_ports, emit_src=False))


def synthesise(component: Elaboratable, ports: Sequence[Value], progress: Progress) -> SynthesisedModule:
    """As `Design.netlist` gives it."""
    platform = SourcePlatform()
    source = without_reset(component, ports, platform)
    return ice40_module(synthesise_rtlil(source, platform.extra_files, progress=progress))
