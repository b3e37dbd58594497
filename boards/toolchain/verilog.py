"""The bare machine as Verilog."""

from collections.abc import Iterable
from pathlib import Path

from amaranth.back import rtlil

from ...hdl.panel import Machine
from .tools import Progress, quietly, run_tool, workshop

TO_VERILOG = "proc -nomux -norom; memory_collect; write_verilog -norename"


def to_verilog(machine: Machine, progress: Progress = quietly) -> str:
    """Module `machine`, with `clk`, `rst` and the machine's ports."""
    with workshop({"machine.il": rtlil.convert(machine, name="machine", emit_src=False)}) as folder:
        script = f"read_rtlil machine.il; {TO_VERILOG} machine.v"
        run_tool(["yosys", "-q", "-l", "log", "-p", script], folder, progress, "Writing Verilog")
        return (folder / "machine.v").read_text(encoding="utf-8")


def read_commands(files: Iterable[str]) -> str:
    """Has Yosys read the sources among the files that a design added to its platform."""
    readers = {".v": "read_verilog -defer", ".sv": "read_verilog -defer -sv", ".il": "read_rtlil"}
    return "; ".join(f'{readers[Path(name).suffix]} "{name}"' for name in files if Path(name).suffix in readers)
