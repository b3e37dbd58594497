"""A component by itself, with no board, as iCE40 cells."""

import json
from collections.abc import Sequence
from typing import Any

from amaranth import ClockDomain, Elaboratable, Fragment, Module, Value
from amaranth.back import rtlil

from ...hdl.sources import SourcePlatform
from .cache import Files, cached, digest
from .families import ICE40, PREPARE
from .registers import with_registers
from .tools import Progress, run_tool, tool_version, workshop
from .verilog import read_commands


def without_reset(design: Elaboratable | Fragment, ports: Sequence[Value], platform: object = None) -> str:
    """Module `top` in Yosys's language, with `clk` and these ports."""
    m = Module()
    m.domains.sync = domain = ClockDomain(reset_less=True)
    m.submodules.design = design
    return str(rtlil.convert(m, platform=platform, ports=[domain.clk, *map(Value.cast, ports)], emit_src=False))


def synthesise(component: Elaboratable, ports: Sequence[Value], progress: Progress) -> Any:
    """As `Design.netlist` gives it."""
    first, rest = ICE40.overrides["synth_opts"], ICE40.overrides["script_after_synth"]
    platform = SourcePlatform()
    source = without_reset(component, ports, platform)
    files = {**platform.extra_files, "top.il": source}
    read = f"read_rtlil top.il; {read_commands(platform.extra_files)}"
    script = f"{read}{PREPARE}; synth_ice40 {first} -top top; {rest}; write_json top.json"

    def run() -> Files:
        with workshop(files) as folder:
            run_tool(["yosys", "-q", "-l", "log", "-p", script], folder, progress, "Synthesising")
            return {"netlist.json": with_registers(folder)}

    key = digest([*files, *files.values(), script, *map(tool_version, ["yosys", "igroteka"])])
    return json.loads(cached(key, run)["netlist.json"])
