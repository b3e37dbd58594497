"""From the files that a user names to a design on a board."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from ...hdl.errors import BadInput
from ...hdl.files import note_input
from ...hdl.load import load_design
from ...hdl.panel import Machine
from ..catalogue import BOARDS, Board
from ..yosys_json import YosysModule, indexed_nets, write_top
from .build import AmaranthProject, Design
from .families import ICE40
from .layout import Build, lay_out
from .parameters import parameter_value
from .pcf import PinChoice, PinFile, find_pcf, read_pcf
from .reading import VerilogSources, elaborate
from .rtlil import check_modules, port_bits
from .synthesis import SynthesisedModule, synthesise_verilog
from .tools import Progress, quietly


class Kind(StrEnum):
    """Of a project, as a message names it."""

    VERILOG = "Verilog"
    BITSTREAM = "a bitstream"
    AMARANTH = "an Amaranth design"
    MACHINE = "a machine"


KINDS = {".v": Kind.VERILOG, ".sv": Kind.VERILOG, ".bin": Kind.BITSTREAM, ".asc": Kind.BITSTREAM}
# The options that each kind takes.
OPTIONS = {
    Kind.VERILOG: ("--pcf", "--top", "-D", "--set"),
    Kind.BITSTREAM: ("--pcf",),
    Kind.AMARANTH: ("--set",),
    Kind.MACHINE: ("--set", "--wiring", "--lamp-test"),
}


@dataclass(frozen=True)
class VerilogProject:
    board: Board
    files: Sequence[Path]
    pcf: PinFile
    top: str | None
    defines: Mapping[str, str]
    parameters: Mapping[str, int | str]
    progress: Progress = quietly

    @property
    def pins(self) -> dict[str, PinChoice]:
        """All that the PCF lists. `check_ports` picks those of the design."""
        return self.pcf.pins

    @cached_property
    def rtlil(self) -> str:
        sources = VerilogSources(Path.cwd(), self.files, self.top or "", self.defines, self.parameters)
        return elaborate(sources, self.progress)

    def check(self) -> None:
        """Refuses what is wrong with the Verilog or its pins. This is quick beside synthesis."""
        check_modules(self.rtlil)
        self.pcf.assign(port_bits(self.rtlil), self.board)

    def netlist(self) -> SynthesisedModule:
        """The iCE40 cells that go into the bitstream."""
        self.check()
        return synthesise_verilog(self.rtlil, self.progress)

    def build(self) -> Build:
        top, ports = self.netlist(), port_bits(self.rtlil)
        _pull_up_pads(top, self.pcf.assign(ports, self.board))
        return lay_out(self.board, write_top(top), self.pcf.for_nextpnr(ports, self.board), self.progress)


@dataclass(frozen=True)
class BitstreamProject:
    board: Board
    path: Path
    pcf: PinFile | None

    @property
    def pins(self) -> dict[str, PinChoice]:
        return self.pcf.pins if self.pcf else {}


Project = VerilogProject | AmaranthProject | BitstreamProject


def open_project(
    files: Sequence[str | Path],
    board: Board,
    *,
    pcf: Path | None = None,
    top: str | None = None,
    defines: Mapping[str, str] = {},
    settings: Mapping[str, object] = {},
    wiring: str = "none",
    lamp_test: bool = False,
    progress: Progress = quietly,
) -> Project:
    """`files` are Verilog files, one bitstream, or one machine or `file.py:Class`. No tool runs yet."""
    names = list(map(str, files))
    kind = _kind_of(names)
    given = {
        "--pcf": pcf,
        "--top": top,
        "-D": defines,
        "--set": settings,
        "--wiring": wiring != "none",
        "--lamp-test": lamp_test,
    }
    options = [option for option, value in given.items() if value]

    if kind is None:
        design = load_design(names[0], settings)
        if isinstance(design, Machine):
            _check_options(options, Kind.MACHINE)
            return Design(design, board, progress, wiring=wiring, lamp_test=lamp_test)
        _check_options(options, Kind.AMARANTH)
        return AmaranthProject(design, board, progress)

    _check_options(options, kind)
    if board.family is not ICE40:
        ice40 = ", ".join(name for name, other in BOARDS.items() if other.family is ICE40)
        raise BadInput(f"{kind} needs an iCE40 board, and the {board.name} is {board.family.name}; choose from {ice40}")
    paths = _existing(names)
    if kind == Kind.BITSTREAM:
        return BitstreamProject(board, paths[0], read_pcf(pcf) if pcf else None)
    parameters = {name: parameter_value(value) for name, value in settings.items()}
    pin_file = read_pcf(pcf or find_pcf(paths, top))
    return VerilogProject(board, paths, pin_file, top, defines, parameters, progress)


def check_ports(project: VerilogProject | AmaranthProject, bits: Iterable[str]) -> dict[str, PinChoice]:
    """The pin of each port bit (`clk`, `led[0]`). Refuses a port with no pin, or with one that it cannot have."""
    if isinstance(project, VerilogProject):
        return project.pcf.assign(bits, project.board)
    return project.pins  # Its platform has given out the pins, and checked them.


def _pull_up_pads(top: YosysModule, pins: Mapping[str, PinChoice]) -> None:
    """nextpnr heeds a PCF's `-pullup` only where it makes the pin's cell itself."""
    pulled_up = set()
    for name, port in top["ports"].items():
        for index, net in indexed_nets(port):
            pin = pins.get(f"{name}[{index}]") or pins[name]
            if pin.pull_up:
                pulled_up.add(net)
    for cell in top["cells"].values():
        pad = cell["connections"].get("PACKAGE_PIN", [])
        if cell["type"] in ("SB_IO", "SB_GB_IO") and pulled_up.intersection(pad):
            cell["parameters"]["PULLUP"] = "1"


def _kind_of(names: Sequence[str]) -> Kind | None:
    """None for what Python loads."""
    if not names:
        raise BadInput("name a design: Verilog files, a bitstream, file.py:Class or a machine")
    kinds = [KINDS.get(Path(name).suffix.lower()) for name in names]
    for name in names:
        if name.lower().endswith(".pcf"):
            raise BadInput(f"{name} is a pin file; give it as --pcf {name}")
    if len(names) > 1 and set(kinds) != {Kind.VERILOG}:
        odd = next(name for name, kind in zip(names, kinds, strict=True) if kind != Kind.VERILOG)
        raise BadInput(f"{odd} cannot go with other files; only Verilog (.v, .sv) comes as several")
    return kinds[0]


def _check_options(options: Iterable[str], kind: Kind) -> None:
    for option in options:
        if option not in OPTIONS[kind]:
            kinds = " or ".join(other for other, taken in OPTIONS.items() if option in taken)
            raise BadInput(f"{option} goes with {kinds}, not with {kind}; leave it out")


def _existing(names: Iterable[str]) -> list[Path]:
    """Each file once, though a shell's pattern may have named it again."""
    paths: dict[Path, Path] = {}
    for path in map(Path, names):
        if not path.is_file():
            raise BadInput(f"there is no file {path}")
        note_input(path)
        paths.setdefault(path.resolve(), path)
    return list(paths.values())
