"""Verilog out of a machine, and into one."""

from collections.abc import Iterable
from pathlib import Path

TO_VERILOG = "proc -nomux -norom; memory_collect; write_verilog -norename"
READERS = {".v": "read_verilog -defer", ".sv": "read_verilog -defer -sv", ".il": "read_rtlil"}


def read_commands(files: Iterable[str], top: str = "top") -> str:
    """Has Yosys read the sources among a design's added files, and keep what `top` uses. Each command ends in `;`."""
    commands = ""
    for name in files:
        if reader := READERS.get(Path(name).suffix):
            commands += f"{reader} {name}; "
    if commands:
        commands += f"hierarchy -top {top}; "
    return commands
