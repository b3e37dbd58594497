"""From a machine to a bitstream."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

from amaranth import Elaboratable

from ...hdl.errors import BadInput, Failure
from ...hdl.panel import Machine
from ...hdl.sources import check_file_name
from ..catalogue import Board
from ..top import Top
from ..wiring.lamp_test import LampTest
from ..wiring.pinmap import pin_map
from ..wiring.sheet import sheet
from .cache import Files, cached, digest
from .families import ICE40, PREPARE
from .pcf import PinChoice
from .registers import with_registers
from .tools import Progress, ToolFailure, quietly, run_tool, tool_version, workshop
from .verilog import TO_VERILOG, read_commands


@dataclass(frozen=True)
class Build:
    files: Files  # The bitstream first, then its Verilog, its pin file and any wiring sheet.
    report: dict[str, Any]
    from_cache: bool

    @property
    def bitstream(self) -> bytes:
        return next(iter(self.files.values()))


class AmaranthProject:
    """A design that asks its platform for pins. Synthesis and layout are each cached by their input."""

    machine: Machine | None = None
    baud: int | None = None

    def __init__(self, design: Elaboratable, board: Board, progress: Progress = quietly) -> None:
        self.board, self._progress, family = board, progress, board.family
        progress("Elaborating")
        platform = board.platform()
        self.clock_hz: int = round(platform.default_clk_frequency)
        plan = platform.build(
            design,
            do_build=False,
            script_after_read=f"design -save whole; {TO_VERILOG} top.v; design -load whole; {PREPARE}",
            nextpnr_opts=f"--report report.json --freq {self.clock_hz / 1e6:g}",
            **family.overrides,
        )
        self._sources = {name: plan.files[name] for name in ("top.il", "top.ys", family.pin_file)}
        self.rtlil: str = plan.files["top.il"]
        self.extra_files: dict[str, str | bytes] = dict(platform.extra_files)
        self.pins = {
            port: PinChoice(package, pull_up=family.pull_up.items() <= attributes.items())
            for port, package, attributes in platform.iter_port_constraints_bits()
        }
        self._sources["top.il"] = re.sub(r"(?m)^ *attribute \\src .*\n", "", self.rtlil)
        self._add_files(platform.extra_files)
        self._commands = [
            reduce(lambda text, pair: text.replace(*pair), family.rewrites.items(), " ".join(command)).split()
            for command in json.loads(plan.files["build_top.json"])["commands"]
        ]
        self._placed = False

    def _add_files(self, files: Mapping[str, str | bytes]) -> None:
        """The machine's own. Yosys must not elaborate a module before it knows the parameters of its instance."""
        for name in files:
            check_file_name(name)
        if commands := read_commands(files):
            script = re.sub(r"(?m)^read_(verilog|rtlil) .*\n", "", self._sources["top.ys"])
            self._sources["top.ys"] = f"read_rtlil top.il; {commands}\n{script}"
        self._sources |= files

    def netlist(self) -> Any:
        """The iCE40 cells that go into the bitstream, as a module of Yosys's JSON with its `registers`."""
        return json.loads(self._synthesised()["netlist.json"])

    def build(self) -> Build:
        self._check_memory()
        files = dict(cached(self._key(self._commands), self._lay_out))
        found = json.loads(files.pop("report.json"))
        cells, brams = (found["utilization"][name] for name in (self.board.family.cells, self.board.family.brams))
        report = {
            "board": self.board.name,
            "logic_cells": cells["used"],
            "logic_cells_available": cells["available"],
            "brams": brams["used"],
            "brams_available": brams["available"],
            "fmax_mhz": round(min(clock["achieved"] for clock in found["fmax"].values()), 2),
            "clock_mhz": self.clock_hz / 1e6,
            "baud": self.baud,
        }
        return Build(files, report, from_cache=not self._placed)

    def _check_memory(self) -> None:
        """Refuses what is hopeless, because synthesis would be slow to."""
        sizes = re.findall(r"memory width (\d+) size (\d+)", self._sources["top.il"])
        if (bits := sum(int(width) * int(depth) for width, depth in sizes)) > 2 * self.board.memory_bits:
            raise self._too_large(f"its tables hold {bits:,} bits and the block RAMs {self.board.memory_bits:,}")

    def _key(self, commands: list[list[str]]) -> str:
        versions = [tool_version(command[0]) for command in commands]
        return digest(
            [*self._sources, *self._sources.values(), json.dumps(commands), *versions, tool_version("igroteka")]
        )

    def _synthesised(self) -> Files:
        def synthesise() -> Files:
            with workshop(self._sources) as folder:
                run_tool(self._commands[0], folder, self._progress, "Synthesising")
                files = {name: (folder / name).read_bytes() for name in (self.board.family.netlist, "top.v")}
                if self.board.family is ICE40:
                    files["netlist.json"] = with_registers(folder)
                return files

        return cached(self._key(self._commands[:1]), synthesise)

    def _lay_out(self) -> Files:
        self._placed, family = True, self.board.family
        with workshop({**self._sources, **self._synthesised()}) as folder:
            try:
                for command in self._commands[1:]:
                    run_tool(command, folder, self._progress, "Placing and routing")
            except ToolFailure as failure:
                raise self._explained(failure) from None
            names = family.bitstream, "top.v", family.pin_file, "report.json"
            return {name: (folder / name).read_bytes() for name in names}

    def _explained(self, failure: ToolFailure) -> Failure:
        words = {self.board.family.cells: "logic cells", self.board.family.brams: "block RAMs"}
        for kind, used, available in re.findall(r"(\w+): +(\d+)/ *(\d+) +\d+%", failure.log):
            if int(used) > int(available):
                return self._too_large(f"it needs {used} {words.get(kind, kind)} and there are {available}")
        if slow := re.search(r"ERROR: Max frequency.*: ([\d.]+) MHz \(FAIL at ([\d.]+) MHz", failure.log):
            return Failure(
                f"the design misses timing on the {self.board.name}: it reaches {slow[1]} MHz and the clock is "
                f"{slow[2]} MHz; put a register in its longest path"
            )
        return failure

    def _too_large(self, why: str) -> Failure:
        return Failure(
            f"the design does not fit the {self.board.name}: {why}; make it smaller, or choose a larger --board"
        )


class Design(AmaranthProject):
    """A machine on a board, with its console."""

    machine: Machine

    def __init__(
        self,
        machine: Machine,
        board: Board,
        progress: Progress = quietly,
        *,
        wiring: str = "none",
        lamp_test: bool = False,
    ) -> None:
        self.machine, self.baud = machine, machine.baud
        self.pin_map = pins = pin_map(machine.panel, board, wiring)
        if lamp_test:
            if wiring == "none":
                raise BadInput("a lamp test needs a wired panel; add --wiring direct or --wiring shift")
            machine = test = LampTest(pins, machine.baud)
            pins = test.pins
        super().__init__(Top(machine, board, pins), board, progress)

    def build(self) -> Build:
        built = super().build()
        if self.pin_map.wiring != "none":
            built.files.update(sheet(self.machine.panel.title, self.board, self.pin_map))
        return built
