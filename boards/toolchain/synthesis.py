"""From RTLIL to a chip's cells: the one recipe for machines, Amaranth designs and Verilog."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

from ...hdl.errors import BadInput
from ..yosys_json import YosysModule, read_top, write_top
from .cache import Files, cached, digest
from .families import ICE40, Family
from .reading import FLATTEN_ALL
from .registers import KEEP_NAMES, MARK, SNAPSHOT, KeptRegister, Snapshot, find_registers
from .tools import InputFiles, Progress, quietly, run_tool, scratch_folder, tool_version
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
# These go, so that moving a file or a line changes neither the netlist nor its key in the cache.
SOURCE_PLACE = re.compile(r"^ *attribute \\src .*\n", re.MULTILINE)


class SynthesisedModule(YosysModule):
    """iCE40 cells, and where the source's registers have gone among them."""

    registers: dict[str, KeptRegister]


@dataclass(frozen=True)
class _Recipe:
    """What Yosys is told to do with `top.il`."""

    family: Family
    extra_files: Sequence[str]
    write_verilog: bool
    start_at_zero: bool
    inouts: Sequence[str] = ()  # The input ports that pass through synthesis as `inout`.

    @property
    def outputs(self) -> list[str]:
        return [self.family.netlist, "top.v"] if self.write_verilog else [self.family.netlist]

    @property
    def script(self) -> str:
        commands = [f"read_rtlil top.il; {read_commands(self.extra_files)}"]
        if self.write_verilog:
            commands.append(f"design -save whole; {TO_VERILOG} top.v; design -load whole")
        commands.append(NO_RW_CHECK)
        if self.family is ICE40:
            commands += self._ice40_commands()
        else:
            commands += [DROP_MESSAGES, self.family.synthesis]
        return "\n".join(commands)

    def _ice40_commands(self) -> list[str]:
        """Yosys's own script in stretches, with our steps between them."""
        return [
            MARK,
            FLATTEN_ALL,
            f"{SYNTH_ICE40} -run :coarse",
            "rename -top top",
            KEEP_STATE_CODES,
            DROP_MESSAGES,
            *(f"cd top; rename {port} $input; rename -output $input {port}; cd .." for port in self.inouts),
            START_AT_ZERO if self.start_at_zero else "",
            f"{SYNTH_ICE40} -run coarse:map_ffs",
            KEEP_NAMES,
            f"{SYNTH_ICE40} -run map_ffs:map_luts",
            SNAPSHOT,
            f"{SYNTH_ICE40} -run map_luts:",
            "write_json top.json",
        ]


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
    sources = {**extra_files, "top.il": SOURCE_PLACE.sub("", rtlil)}
    recipe = _Recipe(family, list(extra_files), write_verilog, start_at_zero)
    key = digest([*sources.keys(), *sources.values(), recipe.script, tool_version("yosys"), tool_version("igroteka")])
    return cached(key, lambda: _run_yosys(recipe, sources, progress))


def synthesise_verilog(rtlil: str, progress: Progress = quietly) -> SynthesisedModule:
    """The iCE40 cells for what `elaborate` has made of Verilog."""
    files = synthesise_rtlil(with_tri_states(rtlil, progress), progress=progress, start_at_zero=True)
    return ice40_module(files)


def ice40_module(files: Files) -> SynthesisedModule:
    """The netlist among the files that `synthesise_rtlil` has given."""
    return cast(SynthesisedModule, read_top(files[ICE40.netlist]))


def _run_yosys(recipe: _Recipe, sources: InputFiles, progress: Progress) -> Files:
    with scratch_folder({**sources, "top.ys": recipe.script}) as folder:
        log = run_tool(["yosys", "-q", "-l", "log", "top.ys"], folder, progress, "Synthesising")
        files = {name: (folder / name).read_bytes() for name in recipe.outputs}
        if recipe.family is ICE40:
            top = read_top(files[ICE40.netlist])
            # Yosys 0.72 ties an `input` to 0 if it leads to the pad of a submodule's SB_IO. It spares an `inout`.
            if not recipe.inouts and (tied := _tied_inputs(top)):
                return _run_yosys(replace(recipe, inouts=tied), sources, progress)
            _restore_inputs(top, recipe.inouts)
            snapshot: Snapshot = json.loads((folder / "snapshot.json").read_bytes())["modules"]["top"]
            annotated: SynthesisedModule = {**top, "registers": find_registers(top, snapshot)}
            files[ICE40.netlist] = write_top(annotated)
    _check_drivers(log)
    return files


def _restore_inputs(module: YosysModule, inouts: Sequence[str]) -> None:
    """One that is a constant even so has been tied by the design itself."""
    for port in inouts:
        module["ports"][port]["direction"] = "input"
    if tied := _tied_inputs(module):
        raise BadInput(f"the input {tied[0]} is driven from inside the design")


def _tied_inputs(module: YosysModule) -> list[str]:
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
