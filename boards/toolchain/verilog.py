"""Verilog out of a machine, and into one."""

from collections.abc import Iterable
from pathlib import Path

TO_VERILOG = "proc -nomux -norom; memory_collect; write_verilog -norename"


def read_commands(files: Iterable[str], top: str = "top") -> str:
    """Has Yosys read the sources among a design's added files, and keep what `top` uses. Each command ends in `;`."""
    readers = {".v": "read_verilog -defer", ".sv": "read_verilog -defer -sv", ".il": "read_rtlil"}
    commands = "".join(f"{readers[Path(name).suffix]} {name}; " for name in files if Path(name).suffix in readers)
    return commands and f"{commands}hierarchy -top {top}; "
