"""The logic between the console and a wired panel."""

from amaranth import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import cdc, wiring
from amaranth.lib.wiring import In, Out

from ...hdl.console.console import Console
from ...hdl.console.contacts import Scanner
from .pinmap import PinMap


class WiredPanel(wiring.Component):
    """Serves the board's `buttons`, and the contacts and lights of `pins`. Every input is high when closed.

    Wired directly, those are `contacts` and `lights`. Otherwise they are on chains of 74HC165 and 74HC595
    that share a `clock`: each round shifts the lights out and the contacts in, then pulses `latch` and `load`.
    """

    def __init__(self, console: Console, pins: PinMap, clock_hz: int) -> None:
        self._console, self._pins = console, pins
        contacts = [*pins.contacts, *pins.buttons]
        self._slots = max(1, len(contacts), len(pins.lights) * (pins.wiring == "shift"))
        self._scanner = Scanner(console.machine.panel, contacts, self._slots, clock_hz)
        direct = {"contacts": In(len(pins.contacts)), "lights": Out(len(pins.lights))}
        shift = {"switch_data": In(1), **{name: Out(1) for name in ("clock", "latch", "lamp_data", "load")}}
        super().__init__({"buttons": In(len(pins.buttons)), **direct, **shift})

    def elaborate(self, platform: object) -> Module:
        m, console, pins = Module(), self._console, self._pins
        m.submodules.scanner = scanner = self._scanner
        wiring.connect(m, scanner.touch, console.touch)
        m.d.comb += [scanner.forget.eq(console.afresh), self.lights.eq(self._lit(m))]

        chained = self.switch_data.replicate(len(pins.contacts))
        inputs = Cat(chained if pins.wiring == "shift" else self.contacts, self.buttons)
        # One synchroniser does for all: the choice stands for half a slot before the scanner looks.
        m.submodules.synchroniser = cdc.FFSynchronizer(inputs.bit_select(scanner.slot, 1), scanner.closed)

        resting = scanner.slot == self._slots
        farthest_first = Cat(self.lights, [0] * (self._slots - len(self.lights)))[::-1]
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
        machine, glance = self._console.machine, self._console.glance
        cells = list(dict.fromkeys(it.cell for it in self._pins.lights if it.cell))
        number = Signal(range(len(cells) + 1))
        fetched = Signal()
        if cells:
            m.d.comb += glance.now.eq(self._scanner.beat)
            m.d.comb += [
                it.eq(Array(cell[at] for cell in cells)[number]) for at, it in enumerate((glance.row, glance.column))
            ]
            m.d.sync += fetched.eq(glance.now & ~machine.busy)
            with m.If(fetched):
                m.d.sync += number.eq(Mux(number == len(cells) - 1, 0, number + 1))
        levels = []
        for light in self._pins.lights:
            port = machine.port(light.indicator)
            levels.append(Signal(name="light") if light.cell else light.lit(port))
            if light.cell:
                with m.If(fetched & (number == cells.index(light.cell))):
                    m.d.sync += levels[-1].eq(light.lit(port.cell))
        return Cat(levels)
