"""Reads a project with the front end that suits it, and finds the package's pin for each of its ports."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction

from ...boards.toolchain.build import AmaranthProject
from ...boards.toolchain.project import BitstreamProject, Project, VerilogProject, check_ports
from ...boards.toolchain.tools import Progress
from ..compiler.ice40 import YosysModule, read_cells
from ..compiler.ice40.reader import pins_of
from ..compiler.logic import concat
from ..compiler.netlist import Netlist
from ..compiler.source import Message, SourceDesign, SourceSignal, read_rtlil, read_verilog
from .soldered import Soldered


@dataclass
class LoadedDesign:
    netlist: Netlist
    ports: dict[str, list[str]]  # The package's pins of each input and output of the netlist, lowest bit first.
    signals: dict[tuple[str, ...], SourceSignal]
    messages: list[Message] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)  # The pin that each name stands for.
    pulled_up: set[str] = field(default_factory=set)
    notices: list[str] = field(default_factory=list)

    def name(self, pin: str) -> str:
        return next(name for name, named in self.names.items() if named == pin)


def load_design(project: Project, soldered: Soldered, engine: str, progress: Progress) -> LoadedDesign:
    if isinstance(project, BitstreamProject):
        design = _read_bitstream(project, soldered)
    else:
        clocks = {
            port.removesuffix("[0]"): soldered.hz for port, pin in project.pins.items() if pin.package == soldered.clock
        }
        if engine == "gates":
            design = _from_cells(project.netlist(), clocks)
        elif isinstance(project, VerilogProject):
            source = read_verilog(
                project.files,
                clocks,
                top=project.top,
                defines=project.defines,
                parameters=project.parameters,
                progress=progress,
                latches=True,
            )
            design = _from_source(source)
        else:
            design = _from_source(read_rtlil(project.rtlil, clocks, project.extra_files, latches=True))
        _place_ports(design, project, soldered)
    return design


def _read_bitstream(project: BitstreamProject, soldered: Soldered) -> LoadedDesign:
    """Its ports are the package's pins already. One may have several names in a PCF that serves many designs."""
    from ...boards.bitstream import read_bitstream

    bitstream = read_bitstream(project.path, project.board)
    design = _from_cells(bitstream.module, {soldered.clock: soldered.hz}, named=False)
    names = defaultdict(list)
    for name, pin in project.pins.items():
        names[pin.package].append(name)
    design.names = {name: pin for pin in design.ports for name in names[pin] or [soldered.name(pin)]}
    if bitstream.images > 1:
        design.notices.append(f"{project.path} holds {bitstream.images} images; this is the one that the chip starts")
    return design


def _from_cells(module: YosysModule, clocks: dict[str, Fraction], *, named: bool = True) -> LoadedDesign:
    """Its signals are the registers that have kept their names."""
    cells = read_cells(module, clocks, latches=True)
    ports = {pin: [pin] for name, port in module["ports"].items() for pin, _ in pins_of(name, port)}
    signals = {}
    for name, wire in module.get("netnames", {}).items() if named else ():
        if not re.search(r"\$|_SB_", name) and all(net in cells.nets for net in wire["bits"]):
            signals[tuple(name.split("."))] = SourceSignal(
                concat(cells.nets[int(net)] for net in wire["bits"]), False, {}
            )
    return LoadedDesign(cells.netlist, ports, signals)


def _from_source(source: SourceDesign) -> LoadedDesign:
    return LoadedDesign(source.netlist, source.pins, source.signals, source.messages)


def _place_ports(design: LoadedDesign, project: VerilogProject | AmaranthProject, soldered: Soldered) -> None:
    """Amaranth's names for pins, such as `led_0__io`, give way to the board's."""
    port_bits = [name for names in design.ports.values() for name in names]
    pins = check_ports(project, port_bits)
    is_amaranth = isinstance(project, AmaranthProject)
    for name in port_bits:
        pin = pins[name].package
        design.names[_plain_name(name, pin, soldered) if is_amaranth else name] = pin
    design.ports = {port: [pins[name].package for name in names] for port, names in design.ports.items()}
    design.pulled_up = {pins[name].package for name in port_bits if pins[name].pull_up}


def _plain_name(port: str, pin: str, soldered: Soldered) -> str:
    """For a resource that the design has added, `vga_0__r__io[2]` becomes `vga0_r[2]`."""
    if pin in {soldered.clock, soldered.rx, soldered.tx, *soldered.leds, *soldered.buttons}:
        return soldered.name(pin)
    return re.sub(r"_(\d+)(?=__)", r"\1", port).replace("__io", "").replace("__", "_")
