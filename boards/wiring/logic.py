"""The logic between the console and a wired panel."""

from amaranth import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import cdc, wiring
from amaranth.lib.wiring import In, Out

from ...hdl.console.console import Console
from ...hdl.console.contacts import Scanner
from .pinmap import PinMap


class WiredPanel(wiring.Component):
    """Serves the board's buttons, and the contacts and lights of `pins`. Every input is high when closed.

    buttons: the board's own, in the order of `pins.buttons`.

    Wired directly:
    contacts: in the order of `pins.contacts`.
    lights: in the order of `pins.lights`, high when lit.

    On chains of 74HC165 and 74HC595, where each round of the scanner shifts one bit a slot and then rests for a slot:
    clock: of both chains. It rises in the middle of each slot but the resting one.
    lamp_data: the next light, for the first 74HC595.
    latch: high in the second half of the rest, so that the 74HC595s show what they have been sent.
    load: low in the first half of the rest, so that the 74HC165s take in their contacts.
    switch_data: the next contact, from the first 74HC165.
    """

    def __init__(self, console: Console, pins: PinMap, clock_hz: int) -> None:
        self._console, self._pins = console, pins
        contacts = [*pins.contacts, *pins.buttons]
        shifted_lights = len(pins.lights) if pins.wiring == "shift" else 0
        self._slots = max(1, len(contacts), shifted_lights)
        self._scanner = Scanner(console.machine.panel, contacts, self._slots, clock_hz)
        super().__init__(
            {
                "buttons": In(len(pins.buttons)),
                "contacts": In(len(pins.contacts)),
                "lights": Out(len(pins.lights)),
                "switch_data": In(1),
                "clock": Out(1),
                "latch": Out(1),
                "lamp_data": Out(1),
                "load": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        console, pins = self._console, self._pins
        m.submodules.scanner = scanner = self._scanner
        wiring.connect(m, scanner.touch, console.touch)
        m.d.comb += scanner.rescan.eq(console.rescan)
        m.d.comb += self.lights.eq(self._lit(m))

        chained = self.switch_data.replicate(len(pins.contacts))  # Each contact is on that one wire in its slot.
        inputs = Cat(chained if pins.wiring == "shift" else self.contacts, self.buttons)
        # One synchroniser does for all: the choice stands for half a slot before the scanner looks.
        m.submodules.synchroniser = cdc.FFSynchronizer(inputs.bit_select(scanner.slot, 1), scanner.closed)

        resting = scanner.slot == self._slots
        padding = [0] * (self._slots - len(self.lights))
        farthest_first = Cat(self.lights, padding)[::-1]
        m.d.sync += [
            self.clock.eq(scanner.late & ~resting),
            self.latch.eq(scanner.late & resting),
            self.load.eq(scanner.late | ~resting),
        ]
        with m.If(~scanner.late):
            m.d.sync += self.lamp_data.eq(farthest_first.bit_select(scanner.slot, 1))
        return m

    def _lit(self, m: Module) -> Value:
        """A grid's lights are flip-flops, one place of which is brought up to date at each beat."""
        machine, grid_read = self._console.machine, self._console.grid_read
        cells = list(dict.fromkeys(light.cell for light in self._pins.lights if light.cell))
        number = Signal(range(len(cells) + 1))  # Of the cell whose turn it is.
        fetched = Signal()  # The grids show that cell in this cycle.
        if cells:
            m.d.comb += grid_read.en.eq(self._scanner.beat)
            m.d.comb += grid_read.row.eq(Array(row for row, _ in cells)[number])
            m.d.comb += grid_read.column.eq(Array(column for _, column in cells)[number])
            m.d.sync += fetched.eq(grid_read.en & ~machine.busy)
            with m.If(fetched):
                m.d.sync += number.eq(Mux(number == len(cells) - 1, 0, number + 1))
        levels = []
        for light in self._pins.lights:
            port = machine.port(light.indicator)
            if light.cell is None:
                levels.append(light.lit(port))
                continue
            stored = Signal(name="light")
            with m.If(fetched & (number == cells.index(light.cell))):
                m.d.sync += stored.eq(light.lit(port.cell))
            levels.append(stored)
        return Cat(levels)
