"""From a chip's cells to a bitstream, and the report on it."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from amaranth import Module

from ...hdl.errors import BadInput, Failure
from ..catalogue import Board
from .cache import Files, cached, digest
from .families import ICE40
from .timing import check_plls
from .tools import Progress, ToolFailure, run_tool, scratch_folder, tool_version


@dataclass(frozen=True)
class Build:
    files: Files  # The bitstream first, then any Verilog, pin file and wiring sheet.
    report: dict[str, Any]
    from_cache: bool

    @property
    def bitstream(self) -> bytes:
        return next(iter(self.files.values()))


def lay_out(board: Board, netlist: bytes, pin_file: str, progress: Progress) -> Build:
    """Places, routes and packs. The result is cached by its input, and its one file is the bitstream."""
    family, commands = board.family, _commands(board)
    has_run = False

    def run() -> Files:
        nonlocal has_run
        has_run = True
        if family is ICE40:
            _check_multipliers(json.loads(netlist)["modules"]["top"])
        with scratch_folder({family.netlist: netlist, family.pin_file: pin_file}) as folder:
            try:
                logs = [run_tool(command, folder, progress, "Placing and routing") for command in commands]
            except ToolFailure as failure:
                raise _explained(failure, board) from None
            if family is ICE40:
                check_plls(json.loads(netlist)["modules"]["top"], logs[0])
            return {name: (folder / name).read_bytes() for name in (family.bitstream, "report.json")}

    versions = map(tool_version, ["igroteka", *(tool for tool, *_ in commands)])
    files = cached(digest([netlist, pin_file, json.dumps(commands), *versions]), run)
    report = _report(json.loads(files["report.json"]), board)
    return Build({family.bitstream: files[family.bitstream]}, report, from_cache=not has_run)


def check_tools(board: Board) -> None:
    """Says that a tool is missing before any time has gone into synthesis."""
    for tool, *_ in _commands(board):
        tool_version(tool)


def too_large(board: Board, why: str) -> Failure:
    return Failure(f"the design does not fit the {board.name}: {why}; make it smaller, or choose a larger --board")


def _check_multipliers(module: Mapping[str, Any]) -> None:
    for name, cell in module["cells"].items():
        if cell["type"] == "SB_MAC16" and "1" in cell["parameters"].get("NEG_TRIGGER", "0"):
            raise BadInput(f"nextpnr ignores NEG_TRIGGER on the SB_MAC16 {name}; leave it out, and invert CLK instead")


def _commands(board: Board) -> list[Sequence[str]]:
    """Amaranth knows them for each board. A clock with no constraint of its own is timed at the board's frequency."""
    platform = board.platform()
    options = f"--report report.json --freq {platform.default_clk_frequency / 1e6:g} {board.family.layout_options}"
    plan = platform.build(Module(), do_build=False, nextpnr_opts=options)
    _synthesis, *commands = map(" ".join, json.loads(plan.files["build_top.json"])["commands"])
    for old, new in board.family.rewrites.items():
        commands = [command.replace(old, new) for command in commands]
    return [command.split() for command in commands]


def _report(found: Mapping[str, Any], board: Board) -> dict[str, Any]:
    """The frequencies are those of the clock with the least margin."""
    cells, brams = (found["utilization"][name] for name in (board.family.cells, board.family.brams))
    report = {
        "board": board.name,
        "logic_cells": cells["used"],
        "logic_cells_available": cells["available"],
        "brams": brams["used"],
        "brams_available": brams["available"],
        "fmax_mhz": None,
        "clock_mhz": None,
        "baud": None,
    }
    if clocks := found["fmax"].values():
        tightest = min(clocks, key=lambda clock: clock["achieved"] / clock["constraint"])
        report |= {"fmax_mhz": round(tightest["achieved"], 2), "clock_mhz": round(float(tightest["constraint"]), 2)}
    return report


def _explained(failure: ToolFailure, board: Board) -> Failure:
    words = {board.family.cells: "logic cells", board.family.brams: "block RAMs"}
    for kind, used, available in re.findall(r"(\w+): +(\d+)/ *(\d+) +\d+%", failure.log):
        if int(used) > int(available):
            return too_large(board, f"it needs {used} {words.get(kind, kind)} and there are {available}")
    if slow := re.search(r"ERROR: Max frequency.*: ([\d.]+) MHz \(FAIL at ([\d.]+) MHz", failure.log):
        return Failure(
            f"the design misses timing on the {board.name}: it reaches {slow[1]} MHz and the clock is "
            f"{slow[2]} MHz; put a register in its longest path"
        )
    return failure
