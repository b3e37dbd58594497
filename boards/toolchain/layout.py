"""From a chip's cells to a bitstream: placing, routing and packing."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from amaranth import Module

from ...hdl.errors import BadInput
from ..catalogue import Board
from ..yosys_json import YosysModule, read_top
from .cache import Files, cached, digest
from .families import ICE40
from .report import Report, explain_failure, read_report
from .timing import check_plls
from .tools import Progress, ToolFailure, run_tool, scratch_folder, tool_version


@dataclass(frozen=True)
class Build:
    files: Files  # The bitstream first, then any Verilog, pin file and wiring sheet.
    report: Report
    from_cache: bool

    @property
    def bitstream(self) -> bytes:
        return next(iter(self.files.values()))


def lay_out(board: Board, netlist: bytes, pin_file: str, progress: Progress) -> Build:
    """Places, routes and packs. The result is cached by its input, and its one file is the bitstream."""
    from_cache = True

    def run() -> Files:
        nonlocal from_cache
        from_cache = False
        return _run_tools(board, netlist, pin_file, progress)

    commands = _commands(board)
    versions = [tool_version(tool) for tool, *_ in commands]
    key = digest([netlist, pin_file, json.dumps(commands), tool_version("igroteka"), *versions])
    files = cached(key, run)
    report = read_report(files.pop("report.json"), board)
    return Build(files, report, from_cache)


def check_tools(board: Board) -> None:
    """Says that a tool is missing before any time has gone into synthesis."""
    for tool, *_ in _commands(board):
        tool_version(tool)


def _run_tools(board: Board, netlist: bytes, pin_file: str, progress: Progress) -> Files:
    family = board.family
    if family is ICE40:
        _check_multipliers(read_top(netlist))
    with scratch_folder({family.netlist: netlist, family.pin_file: pin_file}) as folder:
        try:
            nextpnr_log, *_ = [
                run_tool(command, folder, progress, "Placing and routing") for command in _commands(board)
            ]
        except ToolFailure as failure:
            raise explain_failure(failure, board) from None
        if family is ICE40:
            check_plls(read_top(netlist), nextpnr_log)
        return {name: (folder / name).read_bytes() for name in (family.bitstream, "report.json")}


def _check_multipliers(module: YosysModule) -> None:
    for name, cell in module["cells"].items():
        if cell["type"] == "SB_MAC16" and "1" in str(cell["parameters"].get("NEG_TRIGGER", 0)):
            raise BadInput(f"nextpnr ignores NEG_TRIGGER on the SB_MAC16 {name}; leave it out, and invert CLK instead")


@cache
def _commands(board: Board) -> Sequence[Sequence[str]]:
    """Those of nextpnr and the packer. Amaranth knows them for each board, and tells them in any design's plan."""
    platform = board.platform()
    mhz = platform.default_clk_frequency / 1e6  # For each clock that has no constraint of its own.
    options = f"--report report.json --freq {mhz:g} {board.family.layout_options}"
    plan = platform.build(Module(), do_build=False, nextpnr_opts=options)
    _synthesis, *commands = json.loads(plan.files["build_top.json"])["commands"]
    lines = [" ".join(command) for command in commands]
    for old, new in board.family.rewrites.items():
        lines = [line.replace(old, new) for line in lines]
    return [line.split() for line in lines]
