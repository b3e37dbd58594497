"""A design from a folder, in each form that both our compiler and Verilator can run."""

from collections.abc import Callable
from contextlib import chdir
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ...boards.bitstream import read_bitstream
from ...boards.toolchain.pcf import read_pcf
from ...boards.toolchain.project import VerilogProject
from ...boards.toolchain.reading import elaborate
from ...boards.toolchain.synthesis import synthesise_verilog
from ...boards.toolchain.tools import scratch_folder
from ...boards.yosys_json import YosysModule, read_top, write_top
from ...hdl.errors import BadInput, suggest
from ...sim.compiler.ice40 import read_cells
from ...sim.compiler.netlist import Netlist
from ...sim.compiler.source import read_verilog
from .folder import Description
from .pins import Change, Harness, packed, read_pins
from .verilator import VerilatedChip, VerilatedSource
from .verilator.rings import find_rings, netlist_without_rings
from .verilator.verilog import flatten, is_rising_only

TEXT = b"2 3 + .\r"  # An echo takes any bytes, and a Forth can work on these.
FRAME = 20  # Bit times from one byte to the next: the line is busy half of the time.
START_BIT = FRAME - 10  # Its place in a frame.


class Subject:
    """A design as Verilog, and as the netlist that Yosys makes of it."""

    def __init__(self, design: Description) -> None:
        self._design = design
        self._levels = dict(design.hold)
        if design.rx:
            self._levels[design.rx] = 1  # Idle.
        module = self._module()
        self.rings = find_rings(module)
        self.pins = read_pins(module, design.clock, self._levels)
        known = [pin for pins in self.pins.ports.values() for pin in pins]
        for pin in [*design.oscillators, *self._levels]:
            if pin not in known:
                raise BadInput(f"{design.sources.top} has no pin {pin}; {suggest(pin, known)}")

    def traffic(self, start: int, cycles: int) -> list[Change]:
        """Every pin is given its level at power-on, and bytes come steadily on the serial input."""
        changes: list[Change] = []
        if start == 0:
            levels = dict.fromkeys([*self.pins.inputs, *self.pins.outputs], 0)
            levels |= dict.fromkeys(self.pins.pulled_up, 1) | self._levels
            changes += [(0, pin, level) for pin, level in levels.items()]
        if self._design.rx:
            bit_time = float(self._design.core_hz / self._design.baud)
            for bit in range(int(start / bit_time), int((start + cycles) / bit_time) + 1):
                cycle = int(bit * bit_time) - start
                if 0 <= cycle < cycles and serial_level(bit) != serial_level(bit - 1):
                    changes.append((cycle, self._design.rx, serial_level(bit)))
        return changes

    @cached_property
    def _synthesised(self) -> bytes:
        return write_top(synthesise_verilog(elaborate(self._design.sources)))

    def _module(self) -> YosysModule:
        """Read from its file each time, since that is part of the start that is timed."""
        return read_top(self._synthesised)

    def read_source(self) -> Netlist:
        sources = self._design.sources
        with chdir(sources.folder):
            return read_verilog(
                sources.files,
                self._design.oscillators,
                top=sources.top,
                defines=sources.defines,
                parameters=sources.parameters,
                latches=True,
            ).netlist

    def read_netlist(self) -> Netlist:
        return read_cells(self._module(), self._design.oscillators, latches=True).netlist

    def verilated_source(self) -> Harness:
        design, pins = self._design, self.pins
        flat = flatten(netlist_without_rings(self._module()), design.clock, pins.inputs, pins.outputs)
        rising_only = is_rising_only(flat)
        chip = VerilatedSource(
            design.sources, design.clock, pins.inputs, pins.outputs, rising_only=rising_only, rings=self.rings
        )
        return Harness(chip, packed(pins.inputs), packed(pins.outputs))

    def verilated_netlist(self) -> Harness:
        module, pins = netlist_without_rings(self._module()), self.pins
        chip = VerilatedChip(module, self._design.clock, pins.inputs, pins.outputs, fast=True)
        return Harness(chip, packed(pins.inputs), packed(pins.outputs))


class BitstreamSubject(Subject):
    """Its netlist is read from the folder's top.bin, or else from a build. Its pins go by their package's names."""

    def __init__(self, design: Description) -> None:
        if not (design.board and design.pcf):
            raise BadInput("a bitstream needs a board and a pcf")
        self._board = design.board
        pcf, sources = read_pcf(design.pcf), design.sources
        if design.bitstream.exists():
            self._binary = design.bitstream.read_bytes()
        else:
            defines = {name: str(value) for name, value in sources.defines.items()}
            project = VerilogProject(self._board, sources.files, pcf, sources.top, defines, sources.parameters)
            with chdir(sources.folder):
                self._binary = project.build().bitstream
        driven = [name for name in (design.clock, design.rx, *design.hold) if name]
        pins = {name: pin.package for name, pin in pcf.assign(driven, self._board).items()}
        super().__init__(
            replace(
                design,
                clock=design.clock and pins[design.clock],
                rx=design.rx and pins[design.rx],
                hold={pins[name]: level for name, level in design.hold.items()},
            )
        )

    def _module(self) -> YosysModule:
        with scratch_folder({"top.bin": self._binary}) as folder:
            return read_bitstream(folder / "top.bin", self._board).module


class Form(NamedTuple):
    subject: type[Subject]
    read: Callable[[Subject], Netlist]  # By our front end.
    rival: Callable[[Subject], Harness]


# Each has its group of columns in the table.
FORMS = {
    "source": Form(Subject, Subject.read_source, Subject.verilated_source),
    "netlist": Form(Subject, Subject.read_netlist, Subject.verilated_netlist),
    "bitstream": Form(BitstreamSubject, Subject.read_netlist, Subject.verilated_netlist),
}


def serial_level(bit: int) -> int:
    """The line in bit time number `bit`. A frame is idle, then has a start bit, a byte and a stop bit."""
    frame, place = divmod(bit, FRAME)
    byte = TEXT[frame % len(TEXT)]
    if place == START_BIT:
        return 0
    data_bit = place - START_BIT - 1
    if 0 <= data_bit < 8:
        return (byte >> data_bit) & 1
    return 1
