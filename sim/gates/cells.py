"""Reads iCE40 cells from a module of Yosys's JSON. All that is known of those cells is here."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import count
from typing import Any

from ...hdl.errors import Failure
from ..engines.pins import words
from .netlist import BUFFER, Gate, Net, Netlist, Ram, Register, gate_of

FLIP_FLOP = re.compile(r"SB_DFF(?P<falling>N?)E?(?P<clocked>S(?=[RS]))?(?P<force>[RS]?)")
BLOCK_RAM = re.compile(r"SB_RAM40_4K(?P<R>NR)?(?P<W>NW)?")
ENABLES = {"E", "RCLKE", "WCLKE", "CLOCK_ENABLE"}  # High when they are not connected.


class Cell:
    def __init__(self, name: str, json: Any) -> None:
        self.name, self.type, self._json = name, json["type"], json

    def bus(self, port: str, width: int) -> list[Net]:
        nets = [_net(bit) for bit in self._json["connections"].get(port, [])]
        return nets + [int(port in ENABLES)] * (width - len(nets))

    def __getitem__(self, port: str) -> Net:
        return self.bus(port, 1)[0]

    def parameter(self, name: str) -> int:
        return int(re.sub("[xz]", "0", self._json["parameters"].get(name, "0")), 2)


def _net(bit: int | str) -> Net:
    return bit if isinstance(bit, int) else int(bit == "1")


def read_cells(module: Any, watched: Iterable[str] = ()) -> Netlist:
    """The bits of the `watched` registers become outputs too, after the ports."""
    return _Reader(module).read(watched)


class _Reader:
    def __init__(self, module: Any) -> None:
        self._module, self._netlist = module, Netlist()
        self._fresh = count(2**32)  # Beyond Yosys's numbers.
        self._next: dict[Net, Net] = {}  # Of each flip-flop.
        self._clocks: dict[Net, str] = {}  # Each with a cell that uses it.
        self._drivers: dict[Net, str] = {}
        self._outside: dict[Net, Net] = {}  # For a two-way pin, what the world puts on it.

    def read(self, watched: Iterable[str]) -> Netlist:
        netlist, registers = self._netlist, self._module.get("registers", {})
        for port, it in self._module["ports"].items():
            for place, net in enumerate(map(_net, it["bits"])):
                pin = f"{port}[{place}]" if len(it["bits"]) > 1 else port
                if it["direction"] != "input":
                    netlist.outputs[pin] = net
                if it["direction"] == "inout":
                    netlist.inputs[pin] = self._outside[net] = next(self._fresh)
                elif it["direction"] == "input":
                    netlist.inputs[pin] = net
        for name, json in self._module["cells"].items():
            known = len(netlist.gates)
            self._read_cell(Cell(name, json))
            self._drivers |= dict(zip(reversed(netlist.gates), [name] * (len(netlist.gates) - known), strict=False))
        for pin, pad in list(netlist.outputs.items()):
            if pad in self._outside and pad not in netlist.gates:  # A two-way pin that is never driven.
                self._drive(netlist.outputs.pop(pin), Gate((self._outside[pad],), BUFFER))
        for name in watched:
            for place, bit in enumerate(registers[name]["bits"]):
                inverted = registers[name]["inverted"] >> place & 1
                netlist.outputs[f"{name}[{place}]"] = self._gate(lambda a, b: a ^ b, _net(bit), inverted)

        # The source's registers change as one, so they make good words.
        for group in [*(it["bits"] for it in registers.values()), *([net] for net in self._next)]:
            for state in words([net for net in dict.fromkeys(group) if net in self._next]):
                netlist.registers.append(Register(state, [self._next.pop(net) for net in state]))
        clock = self._clock(netlist.tidy(self._drivers))
        read = netlist.read()
        for pin, net in list(netlist.inputs.items()):
            if net == clock and net in read:
                raise Failure(f"cannot emulate the clock {pin} used as data; use a toggling register instead")
            if net == clock or (pin in netlist.outputs and net not in read):
                del netlist.inputs[pin]
        return netlist

    def _read_cell(self, cell: Cell) -> None:
        if cell.type == "SB_LUT4":
            self._drive(cell["O"], Gate(tuple(cell[f"I{n}"] for n in range(4)), cell.parameter("LUT_INIT")))
        elif cell.type == "SB_CARRY":
            self._drive(cell["CO"], gate_of(lambda *bits: sum(bits) >> 1, [cell["I0"], cell["I1"], cell["CI"]]))
        elif cell.type == "SB_GB":
            self._drive(cell["GLOBAL_BUFFER_OUTPUT"], Gate((cell["USER_SIGNAL_TO_GLOBAL_BUFFER"],), BUFFER))
        elif cell.type in ("SB_IO", "SB_GB_IO"):
            self._read_pin(cell)
        elif kind := FLIP_FLOP.fullmatch(cell.type):
            self._read_flip_flop(cell, kind)
        elif kind := BLOCK_RAM.fullmatch(cell.type):
            self._read_ram(cell, kind)
        elif cell.type != "$scopeinfo":
            raise Failure(f"cannot emulate {cell.type} (cell {cell.name}); use the rtl engine or a board")

    def _read_flip_flop(self, cell: Cell, kind: re.Match[str]) -> None:
        enable = self._edge(cell, "C", cell["E"], falling=bool(kind["falling"]))
        force, level = cell[kind["force"]], int(kind["force"] == "S")
        state = next(self._fresh) if kind["force"] and not kind["clocked"] else cell["Q"]
        if kind["clocked"] or not kind["force"]:
            inputs = enable, force, cell["D"], state
            self._next[state] = self._gate(lambda e, f, d, q: (level if f else d) if e else q, *inputs)
        else:
            _ = self._steps  # The extra steps catch a reset that comes and goes between edges.
            self._drive(cell["Q"], gate_of(lambda f, q: level if f else q, [force, state]))
            self._next[state] = self._either(force, level, self._either(enable, cell["D"], state))

    def _read_ram(self, cell: Cell, kind: re.Match[str]) -> None:
        def port(side: str) -> list[Net]:
            enable = self._both(cell[f"{side}E"], cell[f"{side}CLKE"])
            clock = f"{side}CLKN" if kind[side] else f"{side}CLK"
            return [*cell.bus(f"{side}ADDR", 11), self._edge(cell, clock, enable, falling=bool(kind[side]))]

        contents = sum(cell.parameter(f"INIT_{row:X}") << 256 * row for row in range(16))
        modes = cell.parameter("READ_MODE"), cell.parameter("WRITE_MODE")
        data = cell.bus("WDATA", 16) + cell.bus("MASK", 16)
        self._netlist.rams.append(Ram(contents, *modes, port("R"), port("W"), data, cell.bus("RDATA", 16)))

    def _read_pin(self, cell: Cell) -> None:
        def registered(net: Net, clock: str) -> Net:
            state = next(self._fresh)
            enable = self._edge(cell, clock, cell["CLOCK_ENABLE"], falling=bool(cell.parameter("NEG_TRIGGER")))
            self._next[state] = self._either(enable, net, state)
            return state

        pad, mode = cell["PACKAGE_PIN"], cell.parameter("PIN_TYPE")
        drive, output = mode >> 4, mode >> 2 & 3
        if (mode & 2 and cell["LATCH_INPUT_VALUE"]) or (drive and not output) or cell["D_IN_1"]:
            raise Failure(f"cannot emulate a latched or double-rate {cell.type} (cell {cell.name})")
        if drive:
            level = cell["D_OUT_0"] if output == 2 else registered(cell["D_OUT_0"], "OUTPUT_CLK")
            level = self._gate(lambda it: it ^ (output == 3), level)
            enable = 1 if drive == 1 else cell["OUTPUT_ENABLE"]
            enable = registered(enable, "OUTPUT_CLK") if drive == 3 else enable
            floating = self._outside.get(pad, cell.parameter("PULLUP"))
            self._drive(pad, Gate((self._either(enable, level, floating),), BUFFER))
        if cell["D_IN_0"]:
            self._drive(cell["D_IN_0"], Gate((pad if mode & 1 else registered(pad, "INPUT_CLK"),), BUFFER))
        self._drive(cell["GLOBAL_BUFFER_OUTPUT"], Gate((pad,), BUFFER))

    def _edge(self, cell: Cell, clock: str, enable: Net, *, falling: bool) -> Net:
        """`enable`, in the step that stands for this edge of the cell's clock."""
        if cell[clock] < 2:
            return 0
        self._clocks.setdefault(cell[clock], cell.name)
        return self._both(enable, self._steps[1] if falling else self._first_step)

    @cached_property
    def _first_step(self) -> Net:
        self._netlist.first_step = self._gate(lambda: 1)
        return self._netlist.first_step

    @cached_property
    def _steps(self) -> list[Net]:
        """A ring of three: the rising edge, the falling edge, and a rest."""
        ring = [self._first_step, next(self._fresh), next(self._fresh)]
        self._drive(ring[0], gate_of(lambda a, b: ~(a | b), ring[1:]))
        self._next |= {ring[1]: ring[0], ring[2]: ring[1]}
        return ring

    def _clock(self, same: dict[Net, Net]) -> Net | None:
        pins = {net: name for name, net in self._netlist.inputs.items()}
        clocks = {same.get(net, net): cell for net, cell in self._clocks.items()}
        main = next(filter(pins.__contains__, clocks), None)
        for net, cell in clocks.items():
            if net != main:
                source = pins.get(net) or self._drivers.get(net, "a flip-flop")
                raise Failure(f"cannot emulate a second clock (from {source}, on cell {cell}); use an enable instead")
        return main

    def _drive(self, net: Net, gate: Gate) -> None:
        if net >= 2:  # Otherwise the output is not connected.
            self._netlist.gates[net] = gate

    def _gate(self, function: Callable[..., int], *inputs: Net) -> Net:
        self._drive(net := next(self._fresh), gate_of(function, inputs))
        return net

    def _both(self, first: Net, second: Net) -> Net:
        return self._gate(lambda a, b: a & b, first, second)

    def _either(self, choice: Net, if_set: Net, if_clear: Net) -> Net:
        return self._gate(lambda c, a, b: a if c else b, choice, if_set, if_clear)
