"""A component by itself, with no board, in Yosys's language."""

from collections.abc import Sequence

from amaranth import ClockDomain, Elaboratable, Fragment, Module, Value
from amaranth.back import rtlil

from ...hdl.loops import refusing_loops


def without_reset(design: Elaboratable | Fragment, ports: Sequence[Value], platform: object = None) -> str:
    """Module `top`, with `clk` and these ports."""
    m = Module()
    m.domains.sync = domain = ClockDomain(reset_less=True)
    m.submodules.design = design
    all_ports = [domain.clk, *map(Value.cast, ports)]
    with refusing_loops():
        return str(rtlil.convert(m, platform=platform, ports=all_ports, emit_src=False))
