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
from ..toolchain.tools import InputFiles, Progress, quietly, run_cached
from ..toolchain.verilog import read_commands
from ..yosys_json import YosysDesign
from .header import header
from .names import DEFAULT_NAME, check_module_name, escape_simulator_words
from .tidying import tidy

YOSYS = ["yosys", "-q", "-l", "log", "-p"]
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

    design = _lower(source, platform.extra_files, name, progress)
    ports = design["modules"][name]["ports"]
    if name in ports and name != DEFAULT_NAME:
        raise BadInput(f"{name} cannot name the module: it names one of its ports")
    for module in design["modules"].values():
        tidy(module)
    return header(machine, name, ports) + OPENING + escape_simulator_words(_write(design)) + CLOSING


def _lower(source: str, extra_files: InputFiles, name: str, progress: Progress) -> YosysDesign:
    """From RTLIL to cells that Yosys writes as continuous assignments and registers."""
    reading = f"read_rtlil machine.il; {read_commands(extra_files, name)}"
    script = f"{reading}{LOWER}; hierarchy -top {name}; write_json machine.json"
    inputs = {**extra_files, "machine.il": source}
    text = run_cached([*YOSYS, script], inputs, "machine.json", progress, "Writing Verilog")
    design: YosysDesign = json.loads(text)
    return design


def _write(design: YosysDesign) -> str:
    inputs = {"machine.json": json.dumps(design, ensure_ascii=False)}
    verilog = run_cached([*YOSYS, "read_json machine.json; write_verilog machine.v"], inputs, "machine.v")
    _yosys_banner, _, modules = verilog.decode().partition("\n")
    return modules
