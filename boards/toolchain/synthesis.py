"""From RTLIL to a chip's cells: the one recipe for machines, Amaranth designs and Verilog."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...hdl.errors import BadInput
from .cache import Files, cached, digest
from .families import ICE40, Family
from .reading import FLATTEN_ALL, VerilogSources, elaborate
from .registers import KEEP_NAMES, MARK, SNAPSHOT, find_registers
from .tools import Progress, quietly, run_tool, scratch_folder, tool_version
from .tri_states import with_tri_states
from .verilog import TO_VERILOG, read_commands

# Yosys heeds this attribute in Verilog, but not on the ready-made read ports that Amaranth gives it.
NO_RW_CHECK = "proc; memory_collect; setparam -set RD_COLLISION_X_MASK 1'1 a:no_rw_check"
# Yosys 0.72 aborts while it recodes some state machines.
KEEP_STATE_CODES = 'setattr -set fsm_encoding "none" w:*'
# What only a simulator would act on.
DROP_MESSAGES = "delete t:$print t:$check t:$scopeinfo"
# The chip's flip-flops start at 0, but Yosys lets one with no initial value start as it likes. So it makes a constant
# of a flag that is only ever set. Those at a memory's read port are left open, or they could not go into block RAM.
START_AT_ZERO = """
opt_clean
select -set initialised a:init %ci1:+[Q]
select -set read_address t:$mem_v2 %ci1:+[RD_ADDR] %cie* %ci1:+[Q]
select -set read_data t:$mem_v2 %co1:+[RD_DATA] %co*:+$mux,$pmux,$pos[A,B,Y] %co1:+[D]
zinit -all t:$dff t:$adff %u @initialised %d @read_address %d @read_data %d
"""
# The first option makes a design smaller by a few per cent.
SYNTH_ICE40 = "synth_ice40 -dffe_min_ce_use 4 -latches warn"


def synthesise_rtlil(
    rtlil: str,
    extra_files: Mapping[str, str | bytes] = {},
    family: Family = ICE40,
    progress: Progress = quietly,
    *,
    write_verilog: bool = False,
    start_at_zero: bool = False,
) -> Files:
    """The family's netlist file and, if asked for, the source as `top.v`.

    `start_at_zero` is for an iCE40 design whose registers may lack initial values. The result is cached by its input.
    """
    sources = {**extra_files, "top.il": re.sub(r"(?m)^ *attribute \\src .*\n", "", rtlil)}
    reading = [f"read_rtlil top.il; {read_commands(extra_files)}"]
    outputs = [family.netlist]
    if write_verilog:
        reading.append(f"design -save whole; {TO_VERILOG} top.v; design -load whole")
        outputs.append("top.v")

    def script(inouts: Sequence[str] = ()) -> str:
        return "\n".join([*reading, *_commands(family, inouts, start_at_zero)])

    def run(inouts: Sequence[str] = ()) -> Files:
        with scratch_folder({**sources, "top.ys": script(inouts)}) as folder:
            log = run_tool(["yosys", "-q", "-l", "log", "top.ys"], folder, progress, "Synthesising")
            files = {name: (folder / name).read_bytes() for name in outputs}
            if family is ICE40:
                top, snapshot = _read_top(folder / "top.json"), _read_top(folder / "snapshot.json")
                # Yosys 0.72 ties an `input` to 0 if it leads to the pad of a submodule's SB_IO. It spares an `inout`.
                if not inouts and (tied := _tied_inputs(top)):
                    return run(tied)
                for port in inouts:
                    top["ports"][port]["direction"] = "input"
                top["registers"] = find_registers(top, snapshot)
                files["top.json"] = json.dumps({"modules": {"top": top}}).encode()
                if tied := _tied_inputs(top):
                    raise BadInput(f"the input {tied[0]} is driven from inside the design")
        _check_drivers(log)
        return files

    versions = map(tool_version, ["yosys", "igroteka"])
    return cached(digest([*sources, *sources.values(), script(), *versions]), run)


def synthesise_elaborated(rtlil: str, progress: Progress = quietly) -> Files:
    """For what `elaborate` has made of Verilog."""
    return synthesise_rtlil(with_tri_states(rtlil, progress), progress=progress, start_at_zero=True)


def top_of(files: Files) -> Any:
    """An iCE40's netlist as a module of Yosys's JSON, with its `registers`."""
    return json.loads(files[ICE40.netlist])["modules"]["top"]


def synthesise_verilog(sources: VerilogSources, progress: Progress = quietly) -> bytes:
    """Yosys's JSON, with the top module alone, under the name that `sources` gives it."""
    top = top_of(synthesise_elaborated(elaborate(sources, progress), progress))
    del top["registers"]
    return json.dumps({"modules": {sources.top or "top": top}}).encode()


def _read_top(path: Path) -> Any:
    return json.loads(path.read_bytes())["modules"]["top"]


def _commands(family: Family, inouts: Sequence[str], start_at_zero: bool) -> list[str]:
    """The input ports in `inouts` pass through synthesis as `inout`."""
    if family is not ICE40:
        return [NO_RW_CHECK, DROP_MESSAGES, family.synthesis]
    return [
        NO_RW_CHECK,
        MARK,
        FLATTEN_ALL,
        f"{SYNTH_ICE40} -run :coarse",
        "rename -top top",
        KEEP_STATE_CODES,
        DROP_MESSAGES,
        *(f"cd top; rename {port} $input; rename -output $input {port}; cd .." for port in inouts),
        START_AT_ZERO if start_at_zero else "",
        f"{SYNTH_ICE40} -run coarse:map_ffs",
        KEEP_NAMES,
        f"{SYNTH_ICE40} -run map_ffs:map_luts",
        SNAPSHOT,
        f"{SYNTH_ICE40} -run map_luts:",
        "write_json top.json",
    ]


def _tied_inputs(module: Mapping[str, Any]) -> list[str]:
    """The input ports that have a constant in place of a net."""
    inputs = {name: port["bits"] for name, port in module["ports"].items() if port["direction"] == "input"}
    tied = [name for name, nets in inputs.items() if any(isinstance(net, str) for net in nets)]
    for name in tied:
        if not re.fullmatch(r"[\w$]+", name):  # It goes into Yosys's script.
            raise BadInput(f"Yosys ties the input {name!r} to a constant; declare it inout")
    return tied


def _check_drivers(log: str) -> None:
    """Yosys only warns of a wire that has a constant and another driver, and then drops one."""
    if conflict := re.search(r"Driver-driver conflict for \\?(.+?) between", log):
        raise BadInput(f"{conflict[1]} is driven from two places; keep one")
    if conflict := re.search(r"conflicting with a constant 1'[01] driver:\s+module input (\S+)\[\d+\]", log):
        raise BadInput(f"the input {conflict[1]} is driven from inside the design")
