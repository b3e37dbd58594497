"""The whole design for a board: the console on its USB cable, its LEDs and buttons, and any wired panel."""

from itertools import zip_longest
from typing import Any

from amaranth import Cat, ClockDomain, Elaboratable, Module, Value
from amaranth.build import Attrs, Pins, Resource
from amaranth.lib import io

from ..hdl.console.console import Console
from ..hdl.panel import Machine
from .catalogue import Board
from .wiring.logic import WiredPanel
from .wiring.pinmap import PinMap, numbered


class Top(Elaboratable):
    def __init__(self, machine: Machine, board: Board, pins: PinMap) -> None:
        self._machine, self._board, self._pins = machine, board, pins

    def elaborate(self, platform: Any) -> Module:
        m, pins, family = Module(), self._pins, self._board.family
        clock_hz = round(platform.default_clk_frequency)

        def buffer(name: str, direction: str, port: io.PortLike) -> Value:
            m.submodules[name] = pad = io.Buffer(direction, port)
            return getattr(pad, direction)

        def own(name: str, number: int, direction: str) -> Value:
            platform.lookup(name, number).attrs.update(self._board.attributes.get(name, {}))
            return buffer(f"{name}{number}", direction, platform.request(name, number, dir="-"))

        def header(number: int, direction: str) -> Value:
            """An input is pulled up, and counts as high when it is grounded."""
            attributes = Attrs(**family.plain_pin, **(family.pull_up if direction == "i" else {}))
            pad = Pins(pins.pins[number].package, dir=direction, invert=direction == "i")
            platform.add_resources([Resource("panel", number, pad, attributes)])
            return own("panel", number, direction)

        # Configuration sets every flip-flop, and the console waits for block RAM, so no reset is wired.
        m.domains.sync = domain = ClockDomain(reset_less=True)
        m.d.comb += domain.clk.eq(own(platform.default_clk, 0, "i"))

        m.submodules.console = console = Console(self._machine, clock_hz)
        uart = platform.request("uart", 0, dir="-")
        m.d.comb += [console.rx.eq(buffer("rx", "i", uart.rx)), buffer("tx", "o", uart.tx).eq(console.tx)]

        leds = numbered(platform, "led")
        for number, lit in zip_longest(leds, self._machine.leds()[: len(leds)], fillvalue=0):  # An undriven LED glows.
            m.d.comb += own("led", number, "o").eq(lit)

        for number, package in enumerate(self._board.held_high):
            platform.add_resources([Resource("held_high", number, Pins(package, dir="o"), Attrs(**family.plain_pin))])
            m.d.comb += own("held_high", number, "o").eq(1)

        if pins.buttons or pins.pins:
            m.submodules.panel = panel = WiredPanel(console, pins, clock_hz)
            buttons = numbered(platform, "button")[: len(pins.buttons)]
            m.d.comb += panel.buttons.eq(Cat(own("button", number, "i") for number in buttons))
        if pins.wiring == "direct":
            m.d.comb += panel.contacts.eq(Cat(header(number, "i") for number in range(len(pins.contacts))))
            m.d.comb += [header(number, "o").eq(lit) for number, lit in enumerate(panel.lights, len(pins.contacts))]
        elif pins.wiring == "shift":
            outputs = panel.clock, panel.latch, panel.lamp_data, panel.load
            m.d.comb += [header(number, "o").eq(output) for number, output in enumerate(outputs)]
            m.d.comb += panel.switch_data.eq(header(len(outputs), "i"))
        return m
