"""Verilog out of a machine, and into one."""

from collections.abc import Iterable
from pathlib import Path

from amaranth.back import rtlil

from ...hdl.loops import refusing_loops
from ...hdl.panel import Machine
from ...hdl.sources import SourcePlatform
from .tools import Progress, quietly, run_tool, workshop

TO_VERILOG = "proc -nomux -norom; memory_collect; write_verilog -norename"


def to_verilog(machine: Machine, progress: Progress = quietly) -> str:
    """Module `machine`, with `clk`, `rst` and the machine's ports."""
    platform = SourcePlatform()
    with refusing_loops():
        source = rtlil.convert(machine, name="machine", platform=platform, emit_src=False)
    with workshop({**platform.extra_files, "machine.il": source}) as folder:
        script = f"read_rtlil machine.il; {read_commands(platform.extra_files, 'machine')}{TO_VERILOG} machine.v"
        run_tool(["yosys", "-q", "-l", "log", "-p", script], folder, progress, "Writing Verilog")
        return (folder / "machine.v").read_text(encoding="utf-8")


def read_commands(files: Iterable[str], top: str = "top") -> str:
    """Has Yosys read the sources among a design's added files, and keep what `top` uses. Each command ends in `;`."""
    readers = {".v": "read_verilog -defer", ".sv": "read_verilog -defer -sv", ".il": "read_rtlil"}
    commands = "".join(f"{readers[Path(name).suffix]} {name}; " for name in files if Path(name).suffix in readers)
    return commands and f"{commands}hierarchy -top {top}; "
