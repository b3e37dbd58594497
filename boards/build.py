"""From a machine to a bitstream."""

import json
import re
from dataclasses import dataclass
from typing import Any

from ..hdl.errors import Failure
from ..hdl.panel import Machine
from .cache import Files, cached, digest
from .catalogue import Board
from .registers import MARK, SNAPSHOT, with_registers
from .tools import Progress, ToolFailure, quietly, run_tool, tool_version, workshop
from .top import Top
from .verilog import TO_VERILOG

RESOURCES = {"ICESTORM_LC": "logic cells", "ICESTORM_RAM": "block RAMs", "SB_IO": "pins"}
# Yosys heeds this attribute in Verilog, but not on the ready-made read ports that Amaranth gives it.
NO_RW_CHECK = "proc; memory_collect; setparam -set RD_COLLISION_X_MASK 1'1 a:no_rw_check"
SMALLER = "-dffe_min_ce_use 4"  # By a few per cent.


@dataclass(frozen=True)
class Build:
    files: Files  # The bitstream, its Verilog and its pin file.
    report: dict[str, Any]
    from_cache: bool

    @property
    def bitstream(self) -> bytes:
        return self.files["top.bin"]


class Design:
    """A machine on a board. Synthesis and layout are each cached by their input and the tools' versions."""

    def __init__(self, machine: Machine, board: Board, progress: Progress = quietly) -> None:
        self.machine, self.board, self._progress = machine, board, progress
        progress("Elaborating")
        platform = board.platform()
        self.clock_hz: int = round(platform.default_clk_frequency)
        plan = platform.build(
            Top(machine),
            do_build=False,
            emit_src=False,
            script_after_read=f"design -save whole; {TO_VERILOG} top.v; design -load whole; {NO_RW_CHECK}; {MARK}",
            synth_opts=f"{SMALLER} -run :map_luts",
            script_after_synth=f"{SNAPSHOT}; synth_ice40 {SMALLER} -run map_luts:",
            nextpnr_opts="--report report.json",
        )
        self._sources = {name: plan.files[name] for name in ("top.il", "top.ys", "top.pcf")}
        self._commands = json.loads(plan.files["build_top.json"])["commands"]
        self._placed = False
        self._memory_bits = sum(
            int(a) * int(b) for a, b in re.findall(r"memory width (\d+) size (\d+)", plan.files["top.il"])
        )

    def netlist(self) -> Any:
        """The cells that go into the bitstream, as a module of Yosys's JSON with its `registers`."""
        return json.loads(self._synthesised()["netlist.json"])

    def build(self) -> Build:
        if self._memory_bits > 2 * self.board.memory_bits:  # Hopeless, and synthesis would be slow to say so.
            raise Failure(
                f"the design does not fit the {self.board.name}: its tables hold {self._memory_bits:,} bits and the "
                f"block RAMs {self.board.memory_bits:,}; make it smaller, or choose a larger --board"
            )
        files = dict(cached(self._key(self._commands), self._lay_out))
        found = json.loads(files.pop("report.json"))
        cells, brams = (found["utilization"][name] for name in ("ICESTORM_LC", "ICESTORM_RAM"))
        report = {
            "board": self.board.name,
            "logic_cells": cells["used"],
            "logic_cells_available": cells["available"],
            "brams": brams["used"],
            "brams_available": brams["available"],
            "fmax_mhz": round(min(clock["achieved"] for clock in found["fmax"].values()), 2),
            "clock_mhz": self.clock_hz / 1e6,
            "baud": self.machine.baud,
        }
        return Build(files, report, from_cache=not self._placed)

    def _key(self, commands: list[list[str]]) -> str:
        versions = [tool_version(command[0]) for command in commands]
        return digest([*self._sources.values(), json.dumps(commands), *versions])

    def _synthesised(self) -> Files:
        def synthesise() -> Files:
            with workshop(self._sources) as folder:
                run_tool(self._commands[0], folder, self._progress, "Synthesising")
                files = {name: (folder / name).read_bytes() for name in ("top.json", "top.v")}
                snapshot = json.loads((folder / "snapshot.json").read_bytes())
                netlist = with_registers(json.loads(files["top.json"]), snapshot)
                return {**files, "netlist.json": json.dumps(netlist).encode()}

        return cached(self._key(self._commands[:1]), synthesise)

    def _lay_out(self) -> Files:
        self._placed = True
        with workshop({**self._sources, **self._synthesised()}) as folder:
            try:
                for command in self._commands[1:]:
                    run_tool(command, folder, self._progress, "Placing and routing")
            except ToolFailure as failure:
                raise self._explained(failure) from None
            return {name: (folder / name).read_bytes() for name in ("top.bin", "top.v", "top.pcf", "report.json")}

    def _explained(self, failure: ToolFailure) -> Failure:
        board = self.board.name
        for kind, used, available in re.findall(r"(\w+): +(\d+)/ *(\d+) +\d+%", failure.log):
            if int(used) > int(available):
                return Failure(
                    f"the design does not fit the {board}: it needs {used} {RESOURCES.get(kind, kind)} "
                    f"and there are {available}; make it smaller, or choose a larger --board"
                )
        if slow := re.search(r"ERROR: Max frequency.*: ([\d.]+) MHz \(FAIL at ([\d.]+) MHz", failure.log):
            return Failure(
                f"the design misses timing on the {board}: it reaches {slow[1]} MHz and the clock is "
                f"{slow[2]} MHz; put a register in its longest path"
            )
        return failure
