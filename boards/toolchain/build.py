"""From an Amaranth design or a machine to a bitstream."""

from dataclasses import replace
from typing import Any

from amaranth import Elaboratable

from ...hdl.errors import BadInput
from ...hdl.loops import refusing_loops
from ...hdl.panel import Machine
from ...hdl.sources import check_file_name
from ..catalogue import Board
from ..top import Top
from ..wiring.lamp_test import LampTest
from ..wiring.pinmap import pin_map
from ..wiring.sheet import sheet
from .cache import Files
from .layout import Build, check_tools, lay_out, too_large
from .pcf import PinChoice
from .rtlil import memory_bits
from .synthesis import synthesise_rtlil, top_of
from .tools import Progress, quietly


class AmaranthProject:
    """A design that asks its platform for pins."""

    machine: Machine | None = None
    baud: int | None = None

    def __init__(self, design: Elaboratable, board: Board, progress: Progress = quietly) -> None:
        self.board, self._progress = board, progress
        progress("Elaborating")
        platform = board.platform()
        self.clock_hz: int = round(platform.default_clk_frequency)
        with refusing_loops():
            plan = platform.build(design, do_build=False)
        self.rtlil: str = plan.files["top.il"]
        self._pin_file: str = plan.files[board.family.pin_file]
        self.extra_files: dict[str, str | bytes] = dict(platform.extra_files)
        self.pins = {
            port: PinChoice(package, pull_up=board.family.pull_up.items() <= attributes.items())
            for port, package, attributes in platform.iter_port_constraints_bits()
        }

        for name in self.extra_files:
            check_file_name(name)
        if platform.default_clk == "SB_LFOSC":
            raise BadInput("Amaranth's reset never ends with SB_LFOSC as default_clk; make the sync domain yourself")
        if all(pin.package == board.clock_pin for pin in self.pins.values()):
            raise BadInput(f'{type(design).__name__} asks its platform for no pins; try platform.request("led", 0)')

    def netlist(self) -> Any:
        """The iCE40 cells that go into the bitstream, as a module of Yosys's JSON with its `registers`."""
        return top_of(self._synthesised())

    def build(self) -> Build:
        board, family = self.board, self.board.family
        check_tools(board)
        # Refuse what is hopeless, because synthesis would be slow to.
        if (bits := memory_bits(self.rtlil)) > 2 * board.memory_bits:
            raise too_large(board, f"its tables hold {bits:,} bits and the block RAMs {board.memory_bits:,}")
        synthesised = self._synthesised()
        built = lay_out(board, synthesised[family.netlist], self._pin_file, self._progress)
        files = {**built.files, "top.v": synthesised["top.v"], family.pin_file: self._pin_file.encode()}
        return replace(built, files=files, report={**built.report, "baud": self.baud})

    def _synthesised(self) -> Files:
        return synthesise_rtlil(self.rtlil, self.extra_files, self.board.family, self._progress, write_verilog=True)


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
