"""From a machine to the text of its file.

Processes become continuous assignments. An `always @*` block runs only once an input changes, and in SystemVerilog
an initial value is no change, so such a block can stay at X for ever.
"""

import json

from amaranth.back import rtlil

from ...hdl.errors import BadInput
from ...hdl.loops import refusing_loops
from ...hdl.panel import Machine
from ...hdl.sources import SourcePlatform
from ..toolchain.tools import Progress, quietly, run_tool, scratch_folder
from ..toolchain.verilog import read_commands
from .header import header
from .names import DEFAULT_NAME, check_module_name, escape_simulator_words
from .tidying import tidy

# Assertions go because Verilog-2005 has none, and parallel multiplexers because they are written as overlapping cases.
LOWER = "proc -norom; chformal -remove; memory_collect; pmuxtree; setundef -zero; opt_expr; opt_clean"
OPENING = """
`timescale 1ns / 1ps

// The ports keep the panel's names, even one that is a word of C++.
/* verilator lint_off SYMRSVDWORD */
"""
CLOSING = "/* verilator lint_on SYMRSVDWORD */\n"


def to_verilog(machine: Machine, progress: Progress = quietly, name: str = DEFAULT_NAME) -> str:
    """Module `name`, with `clk`, `rst` and the machine's ports. Its parts are modules `name.part`."""
    check_module_name(name)
    platform = SourcePlatform()
    with refusing_loops():
        source = rtlil.convert(machine, name=name, platform=platform, emit_src=False)
    if f" cell \\{name} " in source:
        raise BadInput(f"{name} cannot name the module: the machine has an instance of another by that name")

    with scratch_folder({**platform.extra_files, "machine.il": source}) as folder:
        reading = f"read_rtlil machine.il; {read_commands(platform.extra_files, name)}"
        script = f"{reading}{LOWER}; hierarchy -top {name}; write_json machine.json"
        run_tool(["yosys", "-q", "-l", "log", "-p", script], folder, progress, "Writing Verilog")
        design = json.loads((folder / "machine.json").read_text(encoding="utf-8"))

    ports = design["modules"][name]["ports"]
    if name in ports and name != DEFAULT_NAME:
        raise BadInput(f"{name} cannot name the module: it names one of its ports")
    for module in design["modules"].values():
        tidy(module)

    with scratch_folder({"machine.json": json.dumps(design, ensure_ascii=False)}) as folder:
        script = "read_json machine.json; write_verilog machine.v"
        run_tool(["yosys", "-q", "-l", "log", "-p", script], folder, quietly, "")
        _yosys_banner, _, modules = (folder / "machine.v").read_text(encoding="utf-8").partition("\n")
    return header(machine, name, ports) + OPENING + escape_simulator_words(modules) + CLOSING
