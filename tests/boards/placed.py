"""Makes netlists of iCE40 cells by hand or at random, and has nextpnr place them. No synthesis is needed."""

import json
import re
from itertools import count
from random import Random

from igroteka.boards.catalogue import find_board
from igroteka.boards.toolchain.tools import run_cached

CLOCK_PINS = {"icestick": "21", "hx8k-breakout": "J3", "icebreaker": "35"}
# On all four edges of the chip, where it has them.
FREE_PINS = {
    "icestick": "1 2 3 4 7 8 9 10 37 38 44 45 47 48 78 79 80 81 95 96 112 113 114 115 141 142",
    "hx8k-breakout": "A1 A2 B3 B4 B5 C3 A16 B14 B1 C1 D1 E2 M1 P1 T1 T2 R3 T9 T16 R15 P16 N16 K14 G16 D16 C16",
    "icebreaker": "2 3 4 6 9 10 11 12 13 18 19 21 23 25 26 27 28 31 32 34 36 38 42 43 45 47",
}
OUTPUT_PORT = re.compile(r"O|CO|Q|RDATA|D_IN_.|GLOBAL_BUFFER_OUTPUT|PLLOUT.*|LOCK|CLK.F|DATAOUT|RGB.|SBACKO|PWMOUT.")


class Layout:
    """A netlist whose ports are named by their package pins."""

    def __init__(self, board):
        self.board, self.ports, self.cells = find_board(board), {}, {}
        self.free_pins = FREE_PINS[board].split()
        self._numbers = count(2)

    def net(self):
        return next(self._numbers)

    def nets(self, width):
        return [self.net() for _ in range(width)]

    def port(self, direction, net=None, pin=None):
        net = net or self.net()
        self.ports[pin or self.free_pins.pop()] = {"direction": direction, "bits": [net]}
        return net

    def pins(self, direction):
        return [pin for pin, port in self.ports.items() if port["direction"] == direction]

    def cell(self, kind, parameters=None, bel=None, **connections):
        directions = {port: "output" if OUTPUT_PORT.fullmatch(port) else "input" for port in connections}
        self.cells[f"cell{len(self.cells)}"] = {
            "type": kind,
            "attributes": {"BEL": bel} if bel else {},
            "parameters": {
                name: value if isinstance(value, str) else f"{value:032b}" for name, value in (parameters or {}).items()
            },
            "port_directions": {port: "inout" if "PACKAGE" in port else way for port, way in directions.items()},
            "connections": {port: nets if isinstance(nets, list) else [nets] for port, nets in connections.items()},
        }

    def lut(self, table, *inputs, bel=None):
        output = self.net()
        self.cell("SB_LUT4", {"LUT_INIT": table}, bel, O=output, **{f"I{pin}": net for pin, net in enumerate(inputs)})
        return output

    def parity(self, nets):
        while len(nets) > 1:
            nets = [*nets[4:], self.lut(0x6996, *nets[:4])]
        return nets[0]

    @property
    def module(self):
        return {"attributes": {"top": "1"}, "ports": self.ports, "cells": self.cells}

    def asc(self):
        platform = self.board.platform()
        chip = [f"--{platform.device.removeprefix('iCE40').lower()}", "--package", platform.package.lower()]
        files = {
            "top.json": json.dumps({"modules": {"top": self.module}}),
            "top.pcf": "".join(f"set_io {pin} {pin}\n" for pin in self.ports),
        }
        options = "--json top.json --pcf top.pcf --asc top.asc --no-tmdriv --timing-allow-fail"
        return run_cached(["nextpnr-ice40", *chip, *options.split()], files, "top.asc").decode()


def random_layout(board, seed):
    """Tables, carry chains, every kind of flip-flop, block RAMs and pins, with all their outputs seen at the pins."""
    chance, layout = Random(f"{board} {seed}"), Layout(board)
    chance.shuffle(layout.free_pins)
    pad, clock = layout.port("input", pin=CLOCK_PINS[board]), layout.net()
    if chance.random() < 0.5:
        layout.cell("SB_GB_IO", {"PIN_TYPE": 1}, PACKAGE_PIN=pad, GLOBAL_BUFFER_OUTPUT=clock)
    else:
        layout.cell("SB_GB", USER_SIGNAL_TO_GLOBAL_BUFFER=pad, GLOBAL_BUFFER_OUTPUT=clock)
    inputs = [layout.port("input") for _ in range(6)]
    # The asynchronous reset comes from a flip-flop, so that it neither glitches nor races the clock.
    reset = layout.net()
    layout.cell("SB_DFF", C=clock, D=layout.port("input"), Q=reset)
    for _ in range(2):
        inputs.append(layout.net())
        pin = {"PACKAGE_PIN": layout.port("input"), "INPUT_CLK": clock, "D_IN_0": inputs[-1]}
        layout.cell("SB_IO", {"PIN_TYPE": 0}, **pin)

    kinds = [
        (edge, enable, force) for edge in ("", "N") for enable in ("", "E") for force in ("", "R", "S", "SR", "SS")
    ]
    states, ram_data = layout.nets(2 * len(kinds)), [layout.nets(16) for _ in range(4)]
    signals = inputs + states
    for _ in range(40):
        signals.append(layout.lut(chance.getrandbits(16), *chance.sample(signals, 4)))
    for length in (3, 11, 19):
        carry = chance.choice(["0", "1", chance.choice(signals)])
        for _ in range(length):
            a, b, carry_out = *chance.sample(signals, 2), layout.net()
            layout.cell("SB_CARRY", I0=a, I1=b, CI=carry, CO=carry_out)
            signals.append(layout.lut(0x6996, "0", a, b, carry))
            carry = carry_out
        signals.append(carry)

    for state, (edge, enable, force) in zip(states, 2 * kinds, strict=True):
        controls = {"E": chance.choice(inputs)} if enable else {}
        if force:
            controls[force[-1]] = reset if len(force) == 1 else chance.choice(inputs)
        layout.cell(f"SB_DFF{edge}{enable}{force}", C=clock, D=chance.choice(signals), Q=state, **controls)
    for mode, data in enumerate(ram_data):
        signals += _add_ram(layout, chance, clock, inputs, signals[: len(inputs + states)], mode, data)

    chance.shuffle(signals)
    outputs = len(layout.free_pins) - 4
    for first in range(outputs):
        level = layout.parity(signals[first::outputs])
        pin_type = chance.choice([0b011001, 0b010101, 0b011101])
        pin = {"PACKAGE_PIN": layout.port("output"), "OUTPUT_CLK": clock, "D_OUT_0": level}
        layout.cell("SB_IO", {"PIN_TYPE": pin_type}, **pin)
    return layout


def _add_ram(layout, chance, clock, inputs, signals, read_mode, data):
    """Returns the bits of `data` that the mode uses."""
    reading, writing = chance.choice(["", "N"]), chance.choice(["", "N"])
    if layout.board.name == "icebreaker":
        writing = reading  # icebox_vlog 0~20230218 confuses the edges of the UP5K's two ports.
    parameters = {f"INIT_{part:X}": chance.getrandbits(256) for part in range(16)}
    parameters |= {"READ_MODE": read_mode, "WRITE_MODE": chance.randrange(4)}
    ports = {port: chance.sample(signals, 11) for port in ("RADDR", "WADDR")}
    ports |= {port: chance.sample(signals, 16) for port in ("WDATA", "MASK")}
    ports |= {port: chance.choice(inputs) for port in ("RE", "WE", *chance.sample(["RCLKE", "WCLKE"], 1))}
    ports |= {f"RCLK{reading}": clock, f"WCLK{writing}": clock}
    layout.cell(f"SB_RAM40_4K{reading and 'NR'}{writing and 'NW'}", parameters, RDATA=data, **ports)
    return data[[0, 0, 1, 3][read_mode] :: 1 << read_mode]
