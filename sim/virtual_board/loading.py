"""Reads a project with the front end that suits it, and finds the package's pin for each of its ports."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache

from ...boards.toolchain.build import AmaranthProject
from ...boards.toolchain.project import BitstreamProject, Project, VerilogProject, check_ports
from ...boards.toolchain.registers import KeptRegister
from ...boards.toolchain.tools import Progress
from ...hdl.errors import BadInput
from ..compiler.ice40 import YosysModule, read_cells
from ..compiler.ice40.reader import pins_of
from ..compiler.logic import concat
from ..compiler.netlist import Netlist
from ..compiler.source import Message, SourceDesign, SourceSignal, read_rtlil, read_verilog
from ..probing import SignalPath, named_signals
from ..probing.flip_flops import FlipFlops
from .soldered import Soldered

SourceProject = VerilogProject | AmaranthProject


@dataclass
class LoadedDesign:
    netlist: Netlist
    ports: dict[str, list[str]]  # The package's pins of each input and output of the netlist, lowest bit first.
    signals: dict[SignalPath, SourceSignal]
    messages: list[Message] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)  # The pin that each name stands for.
    pulled_up: set[str] = field(default_factory=set)
    notices: list[str] = field(default_factory=list)
    source_names: Callable[[], Collection[str]] = tuple  # Of its signals before synthesis, if it has been through that.

    def name(self, pin: str) -> str:
        return next(name for name, named in self.names.items() if named == pin)


def load_design(project: Project, soldered: Soldered, engine: str, progress: Progress) -> LoadedDesign:
    if isinstance(project, BitstreamProject):
        return _read_bitstream(project, soldered)
    clock_ports = [port for port, pin in project.pins.items() if pin.package == soldered.clock]
    clocks = {port.removesuffix("[0]"): soldered.hz for port in clock_ports}
    if engine == "gates":
        module = project.netlist()
        design = _from_cells(module, clocks, module["registers"])
        design.source_names = cache(lambda: _source_names(project, clocks, progress))
    else:
        source = _read_source(project, clocks, progress)
        design = LoadedDesign(source.netlist, source.pins, source.signals, source.messages)
    _place_ports(design, project, soldered)
    return design


def _read_source(project: SourceProject, clocks: dict[str, Fraction], progress: Progress) -> SourceDesign:
    if isinstance(project, AmaranthProject):
        return read_rtlil(project.rtlil, clocks, project.extra_files, latches=True)
    return read_verilog(
        project.files,
        clocks,
        top=project.top,
        defines=project.defines,
        parameters=project.parameters,
        progress=progress,
        latches=True,
    )


def _source_names(project: SourceProject, clocks: dict[str, Fraction], progress: Progress) -> Collection[str]:
    try:
        return named_signals(_read_source(project, clocks, progress).signals)
    except BadInput:  # The `rtl` engine cannot run this design, so it is no use to point there.
        return ()


def _read_bitstream(project: BitstreamProject, soldered: Soldered) -> LoadedDesign:
    """Its ports are the package's pins already. One may have several names in a PCF that serves many designs."""
    from ...boards.bitstream import read_bitstream

    bitstream = read_bitstream(project.path, project.board)
    design = _from_cells(bitstream.module, {soldered.clock: soldered.hz}, registers=None)
    names = defaultdict(list)
    for name, pin in project.pins.items():
        names[pin.package].append(name)
    design.names = {name: pin for pin in design.ports for name in names[pin] or [soldered.name(pin)]}
    if bitstream.images > 1:
        design.notices.append(f"{project.path} holds {bitstream.images} images; this is the one that the chip starts")
    return design


def _from_cells(
    module: YosysModule, clocks: dict[str, Fraction], registers: Mapping[str, KeptRegister] | None
) -> LoadedDesign:
    """Its signals are the source's `registers`, and any other name for flip-flops. A bitstream has neither."""
    cells = read_cells(module, clocks, latches=True)
    ports = {pin: [pin] for name, port in module["ports"].items() for pin, _ in pins_of(name, port)}
    if registers is None:
        return LoadedDesign(cells.netlist, ports, {})
    signals = {}
    for name, wire in module["netnames"].items():
        is_yosys_own = re.search(r"\$|_SB_|^flop\d+$", name)
        if not is_yosys_own and all(net in cells.nets for net in wire["bits"]):
            node = concat(cells.nets[int(net)] for net in wire["bits"])
            signals[tuple(name.split("."))] = SourceSignal(node, False, {})
    whole = FlipFlops(registers, cells.nets).whole_registers()
    signals |= {path: signal for path, signal in whole.items() if "$" not in path[-1]}
    return LoadedDesign(cells.netlist, ports, signals)


def _place_ports(design: LoadedDesign, project: SourceProject, soldered: Soldered) -> None:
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
