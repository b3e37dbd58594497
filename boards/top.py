"""The whole design for a board: the console on its USB cable, its LEDs and buttons, and any wired panel."""

from itertools import zip_longest

from amaranth import Cat, ClockDomain, Elaboratable, Module, Value
from amaranth.build import Attrs, Pins, Platform, Resource
from amaranth.lib import io

from ..hdl.console.console import Console
from ..hdl.panel import Machine
from .catalogue import Board
from .wiring.logic import WiredPanel
from .wiring.pinmap import PinMap, numbered


class Top(Elaboratable):
    """It has no ports: it asks the platform for its pins."""

    def __init__(self, machine: Machine, board: Board, pins: PinMap) -> None:
        self._machine, self._board, self._pins = machine, board, pins

    def elaborate(self, platform: Platform) -> Module:
        m = Module()
        pads = _Pads(m, platform, self._board)
        clock_hz = round(platform.default_clk_frequency)

        # Configuration sets every flip-flop, and the console waits for block RAM, so no reset is wired.
        m.domains.sync = domain = ClockDomain(reset_less=True)
        m.d.comb += domain.clk.eq(pads.request(platform.default_clk, 0, "i"))

        m.submodules.console = console = Console(self._machine, clock_hz)
        uart = platform.request("uart", 0, dir="-")
        m.d.comb += console.rx.eq(pads.buffer("rx", "i", uart.rx))
        m.d.comb += pads.buffer("tx", "o", uart.tx).eq(console.tx)

        leds = numbered(platform, "led")
        for number, lit in zip_longest(leds, self._machine.leds()[: len(leds)], fillvalue=0):  # An undriven LED glows.
            m.d.comb += pads.request("led", number, "o").eq(lit)

        for number, package in enumerate(self._board.held_high):
            m.d.comb += pads.add_output("held_high", number, package).eq(1)

        if self._pins.buttons or self._pins.pins:
            m.submodules.panel = panel = WiredPanel(console, self._pins, clock_hz)
            buttons = numbered(platform, "button")[: len(self._pins.buttons)]
            m.d.comb += panel.buttons.eq(Cat(pads.request("button", number, "i") for number in buttons))
            self._connect_headers(m, pads, panel)
        return m

    def _connect_headers(self, m: Module, pads: "_Pads", panel: WiredPanel) -> None:
        """In the order of `PinMap.pins`."""
        pins = self._pins

        def contact(number: int) -> Value:
            return pads.add_contact("panel", number, pins.pins[number].package)

        def output(number: int) -> Value:
            return pads.add_output("panel", number, pins.pins[number].package)

        if pins.wiring == "direct":
            m.d.comb += panel.contacts.eq(Cat(contact(number) for number in range(len(pins.contacts))))
            for number, lit in enumerate(panel.lights, len(pins.contacts)):
                m.d.comb += output(number).eq(lit)
        elif pins.wiring == "shift":
            signals = panel.clock, panel.latch, panel.lamp_data, panel.load
            for number, signal in enumerate(signals):
                m.d.comb += output(number).eq(signal)
            m.d.comb += panel.switch_data.eq(contact(len(signals)))


class _Pads:
    """Adds I/O buffers to `m`. Each method returns the signal on the chip's side of one. A direction is "i" or "o"."""

    def __init__(self, m: Module, platform: Platform, board: Board) -> None:
        self._m, self._platform, self._board = m, platform, board

    def buffer(self, name: str, direction: str, port: io.PortLike) -> Value:
        self._m.submodules[name] = pad = io.Buffer(direction, port)
        return pad.i if direction == "i" else pad.o

    def request(self, name: str, number: int, direction: str) -> Value:
        """One of the platform's resources."""
        corrections = self._board.attributes.get(name, {})
        self._platform.lookup(name, number).attrs.update(corrections)
        return self.buffer(f"{name}{number}", direction, self._platform.request(name, number, dir="-"))

    def add_output(self, name: str, number: int, package: str) -> Value:
        attributes = Attrs(**self._board.family.plain_pin)
        self._platform.add_resources([Resource(name, number, Pins(package, dir="o"), attributes)])
        return self.request(name, number, "o")

    def add_contact(self, name: str, number: int, package: str) -> Value:
        """It is pulled up, and counts as high when it is grounded."""
        attributes = Attrs(**self._board.family.plain_pin, **self._board.family.pull_up)
        self._platform.add_resources([Resource(name, number, Pins(package, dir="i", invert=True), attributes)])
        return self.request(name, number, "i")
