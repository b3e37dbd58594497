"""A component by itself, with no board, as iCE40 cells."""

import json
from collections.abc import Sequence
from typing import Any

from amaranth import ClockDomain, Elaboratable, Fragment, Module, Value
from amaranth.back import rtlil

from .cache import Files, cached, digest
from .families import ICE40, PREPARE
from .registers import with_registers
from .tools import Progress, run_tool, tool_version, workshop


def without_reset(design: Elaboratable | Fragment, ports: Sequence[Value]) -> str:
    """Module `top` in Yosys's language, with `clk` and these ports."""
    m = Module()
    m.domains.sync = domain = ClockDomain(reset_less=True)
    m.submodules.design = design
    return str(rtlil.convert(m, ports=[domain.clk, *map(Value.cast, ports)], emit_src=False))


def synthesise(component: Elaboratable, ports: Sequence[Value], progress: Progress) -> Any:
    """As `Design.netlist` gives it."""
    first, rest = ICE40.overrides["synth_opts"], ICE40.overrides["script_after_synth"]
    script = f"read_rtlil top.il; {PREPARE}; synth_ice40 {first} -top top; {rest}; write_json top.json"
    source = without_reset(component, ports)

    def run() -> Files:
        with workshop({"top.il": source}) as folder:
            run_tool(["yosys", "-q", "-l", "log", "-p", script], folder, progress, "Synthesising")
            return {"netlist.json": with_registers(folder)}

    return json.loads(cached(digest([source, script, *map(tool_version, ["yosys", "igroteka"])]), run)["netlist.json"])
