"""A box of lamps and bouncing switches, wired by reading the sheet's pin table."""

import random
from typing import NamedTuple

from igroteka.sim.engines.pins import PinLine

CYCLES_PER_MS = 12_000
# Cycles from one look at the pins to the next. The first is well inside half a period of the shift registers' clock.
SHIFT_STEP, DIRECT_STEP = 400, 3000
STAGES = "ABCDEFGH"


class Row(NamedTuple):
    part: str  # A header or a chip.
    pin: str
    package: str  # The FPGA's pin, if it is on a header.
    kind: str
    label: str


def pin_table(sheet):
    table = sheet.decode().partition("## Pins")[2].partition("## Parts")[0]
    _heading, _rule, *lines = table.strip().splitlines()
    return [Row(*(cell.strip() for cell in line.split("|")[1:-1])) for line in lines]


def package_pins(rows):
    """Those that the FPGA reads, and those that it drives."""
    on_headers = [row for row in rows if row.package]
    inputs = [row.package for row in on_headers if row.kind == "contact" or row.label == "switch data"]
    return inputs, [row.package for row in on_headers if row.package not in inputs]


class Box:
    """`names` gives the chip's name for each package pin, and for rx and tx."""

    def __init__(self, chip, rows, names):
        self.chip, self.rows, self.names = chip, rows, names
        self.line = PinLine(chip, names["rx"], names["tx"], 1000 * CYCLES_PER_MS, 115_200)
        self.closed = set()  # The contacts' labels.
        self.outputs = 0  # The FPGA's, as bits.
        self._bounces = random.Random(0)
        # The shift registers, as their data sheets have them: by chip, stage A first.
        self._stages = {row.part: [0] * 8 for row in rows if row.part.startswith("74")}
        self._latched = dict(self._stages)

        inputs, outputs = package_pins(rows)
        self._input_nets = {names[row.package]: row.label for row in rows if row.package in inputs}
        self._output_nets = {row.label: row.package for row in rows if row.package in outputs and row.kind == "wire"}
        self._serial_outputs = {row.label: row.part for row in rows if row.pin.startswith("9 ")}
        self._net_at = {(row.part, row.pin.split()[-1]): row.label for row in rows}

    def lit(self):
        return {row.label for row in self.rows if row.kind == "lamp" and self._is_lit(row)}

    def wait(self, ms):
        step = SHIFT_STEP if self._stages else DIRECT_STEP
        for _ in range(round(ms * CYCLES_PER_MS / step)):
            levels = 1 << self.chip.inputs.index(self.names["rx"])
            for name, net in self._input_nets.items():
                levels |= self._net(net) << self.chip.inputs.index(name)
            for _, _, outputs in self.chip.run(step, [(0, 0, levels)]).tolist():
                self._change(outputs)

    def move(self, contact, *, closed):
        """It bounces for 10 ms, and then things settle."""
        for level in [*self._bounces.choices([True, False], k=20), closed]:
            self.closed = self.closed | {contact} if level else self.closed - {contact}
            self.wait(0.5)
        self.wait(45)

    def press(self, contact):
        self.move(contact, closed=True)
        self.move(contact, closed=False)

    def screen(self, keys=b"\0"):
        """Typed with the contacts as they are. The shift registers stand still meanwhile, so only for direct wiring."""

        def follow(_start, _stimulus, events):
            if len(events):
                self._change(int(events[-1, 2]))

        for name, net in self._input_nets.items():
            self.line.drive(name, self._net(net))
        self.line.watch = follow
        self.line.drain(300)
        self.line.write(keys)
        return self.line.drain(500)

    def _is_lit(self, row):
        if row.package:
            return self._level(row.package)
        return self._latched[row.part][STAGES.index(row.pin[-1])]

    def _level(self, package):
        return (self.outputs >> self.chip.outputs.index(self.names[package])) & 1

    def _net(self, name):
        if name in self._serial_outputs:
            return self._stages[self._serial_outputs[name]][-1]
        if name in self._output_nets:
            return self._level(self._output_nets[name])
        return int(name not in self.closed and name != "GND")  # All else is pulled up.

    def _pin(self, part, pin):
        return self._net(self._net_at[part, pin])

    def _change(self, outputs):
        before = {name: self._net(name) for name in self._output_nets}
        serial = {part: self._pin(part, "SER") for part in self._stages}
        self.outputs = outputs

        def has_risen(part, pin):
            return self._pin(part, pin) > before[self._net_at[part, pin]]

        for part, stages in self._stages.items():
            is_165 = "165" in part
            if is_165 and not self._pin(part, "SH/LD"):
                self._stages[part] = [self._pin(part, stage) for stage in STAGES]
            elif has_risen(part, "CLK" if is_165 else "SRCLK"):
                self._stages[part] = [serial[part], *stages[:-1]]
            if not is_165 and has_risen(part, "RCLK"):
                self._latched[part] = stages
