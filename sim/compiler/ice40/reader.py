"""Joins the cells of a flat module of Yosys's JSON into a netlist, bit by bit."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from ....boards.yosys_json import Net, YosysCell, YosysModule, YosysPort, indexed_nets
from ....hdl.errors import BadInput
from ..logic import FALSE, TRUE, bits, concat, mux
from ..netlist import Netlist
from ..nodes import Node, Op, Register, Wire, compiling
from ..passes.wires import connect_wires
from .cell import CellPorts, Unsettled
from .cells import cell_ports, place_cell, settle_cells
from .lift.carries import Carry

GATE_OUTPUTS = {"SB_LUT4": "O", "SB_CARRY": "CO", "SB_GB": "GLOBAL_BUFFER_OUTPUT"}


@dataclass
class CellDesign:
    """`netlist` has an input or output of one bit for each pin, named as `led` or `leds[3]`.

    A pin that can float has both, and the output `led$enable`. Its input is what the world puts on it while it is
    not driven. `nets` has the node of each net that a flip-flop drives, by its number in the module.
    """

    netlist: Netlist
    nets: dict[int, Node]


class _Driver(NamedTuple):
    level: Node
    enable: Node = TRUE


def read_bits(
    module: YosysModule, oscillators: Mapping[str, Fraction | int], *, latches: bool = False
) -> tuple[CellDesign, list[Carry]]:
    """The design as its cells have it, with a register for each flip-flop, and its carry cells."""
    reader = _Reader(oscillators)
    with compiling():
        reader.place_all(module["cells"])
    pads = {net for port in module["ports"].values() if port["direction"] == "inout" for net in port["bits"]}
    for name, port in module["ports"].items():
        for pin, net in pins_of(name, port):
            reader.connect_pin(pin, net, port["direction"], copies_pad=port["direction"] == "output" and net in pads)
    return reader.finish(latches)


class _Reader:
    def __init__(self, oscillators: Mapping[str, Fraction | int]) -> None:
        self._oscillators = oscillators
        self._netlist = Netlist()
        self._unsettled: Unsettled = []
        self._wires: dict[Net, Wire] = {}
        self._drivers: dict[Net, _Driver] = {}
        self._pulled_up: set[Net] = set()
        self._outside: dict[Net, Node] = {}  # What the world puts on each pad.
        self._carries: list[dict[str, Node]] = []  # The ports of each carry cell.
        self._waiting: dict[str, YosysCell] = {}
        self._gates: dict[Net, str] = {}  # The name of the cell that drives a net, if that has no state.

    def place_all(self, cells: Mapping[str, YosysCell]) -> None:
        self._waiting = {name: cell for name, cell in cells.items() if cell["type"] != "$scopeinfo"}
        for name, cell in cells.items():
            for net in cell["connections"].get(GATE_OUTPUTS.get(cell["type"], ""), []):
                self._gates[net] = name
        for name in cells:
            if name in self._waiting:
                self._place(name)

    def _place(self, name: str) -> None:
        cell, place = self._waiting.pop(name), f"cell {name}"
        ports = cell_ports(cell["type"]) or CellPorts({}, {})
        connections = {port: nets for port, nets in cell["connections"].items() if set(nets) - {"x", "z"}}
        parameters = {name: _parameter(value) for name, value in cell["parameters"].items()}
        inputs = {
            port: self._level(nets[0]) if len(nets) == 1 else concat(map(self._level, nets))
            for port, nets in connections.items()
            if port in ports.inputs or port in ports.pads
        }
        outputs = place_cell(self._netlist, cell["type"], parameters, inputs, place, self._unsettled)
        for port in outputs:
            for index, net in enumerate(connections.get(port, [])[: outputs[port].width]):
                self._drive(net, _Driver(bits(outputs[port], index, 1), outputs.get(f"{port}_ENABLE", TRUE)), place)
        if cell["type"] == "SB_CARRY":
            self._carries.append({port: inputs.get(port, FALSE) for port in ports.inputs} | outputs)
        if parameters.get("PULLUP"):
            self._pulled_up.update(net for pad in ports.pads for net in connections.get(pad, []))

    def connect_pin(self, pin: str, net: Net, direction: str, *, copies_pad: bool) -> None:
        """An output that copies an `inout` shares its net, but is always driven."""
        driver = self._drivers.get(net)
        if driver and driver.enable is not TRUE and not copies_pad:
            self._add_input(pin, net)
            self._netlist.outputs[pin] = self._level(net)
            self._netlist.outputs[f"{pin}$enable"] = driver.enable
        elif driver or direction == "output" or isinstance(net, str):
            self._netlist.outputs[pin] = self._level(net)
        else:
            self._add_input(pin, net)

    def finish(self, latches: bool) -> tuple[CellDesign, list[Carry]]:
        for net, wire in self._wires.items():
            floating = self._outside.get(net, FALSE)
            level, enable = self._drivers.get(net, _Driver(floating))
            wire.driver = mux(enable, level, floating)
        settle_cells(self._unsettled)
        states: dict[int, Node] = {
            net: driver.level
            for net, driver in self._drivers.items()
            if isinstance(net, int) and isinstance(driver.level, Register) and driver.enable is TRUE
        }
        # The carries' nodes pose as outputs while the wires are connected. No pin's name has a space.
        posing = {f"{number} {port}": node for number, cell in enumerate(self._carries) for port, node in cell.items()}
        netlist = connect_wires(replace(self._netlist, outputs=self._netlist.outputs | posing), latches=latches)
        carries = []
        for number, cell in enumerate(self._carries):
            a, b, carry_in, out = (netlist.outputs.pop(f"{number} {port}") for port in cell)
            carries.append(Carry((a, b, carry_in), out))
        return CellDesign(netlist, states), carries

    def _level(self, net: Net) -> Node:
        if isinstance(net, str):
            return TRUE if net == "1" else FALSE
        # A placed design makes its constants with cells. Placing those first lets their readers fold them.
        if net in self._gates and self._gates[net] in self._waiting:
            self._place(self._gates[net])
        driver = self._drivers.get(net)
        if driver and driver.level.op is Op.CONST and driver.enable is TRUE:
            return driver.level
        return self._wire(net)

    def _wire(self, net: Net) -> Wire:
        if net not in self._wires:
            self._wires[net] = Wire(1)
        return self._wires[net]

    def _drive(self, net: Net, driver: _Driver, place: str) -> None:
        if isinstance(net, int):
            wire = self._wire(net)
            if net in self._drivers:
                raise BadInput(f"one net is driven by both {wire.place} and {place}")
            self._drivers[net] = driver
            wire.place = place

    def _add_input(self, pin: str, net: Net) -> None:
        if pin in self._oscillators:
            register = Register(1, name=pin)
            self._netlist.oscillators[register] = Fraction(self._oscillators[pin])
        else:
            register = self._netlist.inputs[pin] = Register(1, int(net in self._pulled_up), pin)
        self._outside.setdefault(net, register)


def pins_of(name: str, port: YosysPort) -> Iterator[tuple[str, Net]]:
    for index, net in indexed_nets(port):
        yield f"{name}[{index}]" if len(port["bits"]) > 1 else name, net


def _parameter(value: str | int) -> str | int:
    """Yosys writes a number in binary, and puts a space after any text that could be taken for one."""
    if isinstance(value, int):
        return value
    return int(re.sub("[xz]", "0", value), 2) if re.fullmatch("[01xz]+", value) else value.removesuffix(" ")
