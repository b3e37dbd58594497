"""From an Amaranth design or a machine to a bitstream."""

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
from .layout import Build, check_tools, lay_out
from .pcf import PinChoice
from .report import too_large
from .rtlil import memory_bits
from .synthesis import SynthesisedModule, ice40_module, synthesise_rtlil
from .tools import Progress, quietly


class AmaranthProject:
    """A design that asks its platform for pins. It is elaborated at once, and no tool runs until it is needed."""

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
        self.pins: dict[str, PinChoice] = {}  # By port bit.
        for port, package, attributes in platform.iter_port_constraints_bits():
            is_pulled_up = board.family.pull_up.items() <= attributes.items()
            self.pins[port] = PinChoice(package, is_pulled_up)

        for name in self.extra_files:
            check_file_name(name)
        if platform.default_clk == "SB_LFOSC":
            raise BadInput("Amaranth's reset never ends with SB_LFOSC as default_clk; make the sync domain yourself")
        clock_pin = board.clock_pin
        if all(pin.package == clock_pin for pin in self.pins.values()):
            raise BadInput(f'{type(design).__name__} asks its platform for no pins; try platform.request("led", 0)')

    def netlist(self) -> SynthesisedModule:
        """The iCE40 cells that go into the bitstream."""
        return ice40_module(self._synthesise())

    def build(self) -> Build:
        family = self.board.family
        check_tools(self.board)
        self._check_memories()
        synthesised = self._synthesise()
        built = lay_out(self.board, synthesised[family.netlist], self._pin_file, self._progress)
        built.files["top.v"] = synthesised["top.v"]
        built.files[family.pin_file] = self._pin_file.encode()
        built.report["baud"] = self.baud
        return built

    def _check_memories(self) -> None:
        """Refuses only what is hopeless, which synthesis would be slow to do. It may drop bits that are never read."""
        needed, available = memory_bits(self.rtlil), self.board.memory_bits
        if needed > 2 * available:
            raise too_large(self.board, f"its tables hold {needed:,} bits and the block RAMs {available:,}")

    def _synthesise(self) -> Files:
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
        self.pin_map = pin_map(machine.panel, board, wiring)
        if not lamp_test:
            top = Top(machine, board, self.pin_map)
        elif wiring == "none":
            raise BadInput("a lamp test needs a wired panel; add --wiring direct or --wiring shift")
        else:
            test = LampTest(self.pin_map, machine.baud)
            top = Top(test, board, test.pins)
        super().__init__(top, board, progress)

    def build(self) -> Build:
        built = super().build()
        if self.pin_map.wiring != "none":
            built.files.update(sheet(self.machine.panel.title, self.board, self.pin_map))
        return built
