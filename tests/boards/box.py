"""A box of lamps and bouncing switches, wired by reading the sheet's pin table."""

import random

from igroteka.sim.engines.pins import PinLine

STEP = 400  # Cycles: well inside half a period of the shift registers' clock.


def pin_table(sheet):
    """Rows of (header or chip, pin, FPGA pin, kind, label)."""
    lines = sheet.decode().partition("## Pins")[2].partition("## Parts")[0].strip().splitlines()[2:]
    return [tuple(cell.strip() for cell in line.split("|")[1:-1]) for line in lines]


def package_pins(rows):
    """Those that the FPGA reads, and those that it drives."""
    inputs = [
        package for _, _, package, kind, label in rows if package and (kind == "contact" or label == "switch data")
    ]
    return inputs, [row[2] for row in rows if row[2] and row[2] not in inputs]


class Box:
    """`names` gives the chip's name for each package pin, and for rx and tx."""

    def __init__(self, chip, rows, names):
        self.chip, self.rows, self.names = chip, rows, names
        self.line = PinLine(chip, names["rx"], names["tx"], 12_000_000, 115_200)
        self.closed, self.outputs, self.chance = set(), 0, random.Random(0)
        self.nets = {label: package for _, _, package, kind, label in rows if package and kind == "wire"}
        # The shift registers, as their data sheets have them: by chip, stage A first.
        self.stages = {title: [0] * 8 for title, *_ in rows if title.startswith("74")}
        self.latched = dict(self.stages)

    def level(self, package):
        return self.outputs >> self.chip.outputs.index(self.names[package]) & 1

    def net_at(self, title, pin):
        return next(label for on, name, _, _, label in self.rows if on == title and name.split()[-1] == pin)

    def net(self, name):
        for title, pin, _, _, label in self.rows:
            if label == name and pin.startswith("9 "):
                return self.stages[title][7]
        return self.level(self.nets[name]) if name in self.nets else int(name not in self.closed and name != "GND")

    def lit(self):
        lamps = [row for row in self.rows if row[3] == "lamp"]
        return {
            label
            for title, pin, package, _, label in lamps
            if (self.level(package) if package else self.latched[title]["ABCDEFGH".index(pin[-1])])
        }

    def wait(self, ms):
        step = STEP if self.stages else 3000
        for _ in range(round(ms * 12_000 / step)):
            inputs = {package: self.net(label) for _, _, package, kind, label in self.rows if kind == "contact"}
            inputs |= {self.nets["switch data"]: self.net("switch data")} if self.stages else {}
            levels = sum(level << self.chip.inputs.index(self.names[pin]) for pin, level in {**inputs, "rx": 1}.items())
            for _, _, value in self.chip.run(step, [(0, 0, levels)]).tolist():
                self.change(value)

    def change(self, outputs):
        before = {name: self.net(name) for name in ("clock", "latch") if self.stages}
        serial = {title: self.net(self.net_at(title, "SER")) for title in self.stages}
        self.outputs = outputs
        for title, stages in self.stages.items():
            clock = self.net_at(title, "CLK" if "165" in title else "SRCLK")
            if "165" in title and not self.net(self.net_at(title, "SH/LD")):
                self.stages[title] = [self.net(self.net_at(title, pin)) for pin in "ABCDEFGH"]
            elif self.net(clock) > before[clock]:
                self.stages[title] = [serial[title], *stages[:7]]
            if "595" in title and self.net(latch := self.net_at(title, "RCLK")) > before[latch]:
                self.latched[title] = stages

    def move(self, contact, *, closed):
        """It bounces for 10 ms, and then things settle."""
        for level in [*self.chance.choices([True, False], k=20), closed]:
            self.closed = self.closed | {contact} if level else self.closed - {contact}
            self.wait(0.5)
        self.wait(45)

    def press(self, contact):
        self.move(contact, closed=True)
        self.move(contact, closed=False)

    def screen(self, keys=b"\0"):
        """Typed with the contacts as they are. The shift registers stand still meanwhile, so only for direct wiring."""
        for _, _, package, kind, label in self.rows:
            if kind == "contact":
                self.line.drive(self.names[package], self.net(label))
        self.line.watch = lambda _start, _stimulus, events: [self.change(it) for it in events[-1:, 2].tolist()]
        self.line.drain(300)
        self.line.write(keys)
        return self.line.drain(500)
