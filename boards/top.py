"""The whole design for a board: the console on its USB cable, and its LEDs."""

from itertools import zip_longest
from typing import Any

from amaranth import ClockDomain, Elaboratable, Module
from amaranth.lib import io

from ..hdl.console.console import Console
from ..hdl.panel import Machine


class Top(Elaboratable):
    def __init__(self, machine: Machine) -> None:
        self._machine = machine

    def elaborate(self, platform: Any) -> Module:
        m = Module()

        def pin(name: str, direction: str, port: io.PortLike) -> io.Buffer:
            m.submodules[name] = buffer = io.Buffer(direction, port)
            return buffer

        # Configuration sets every flip-flop, and the console waits for block RAM, so no reset is wired.
        m.domains.sync = domain = ClockDomain(reset_less=True)
        m.d.comb += domain.clk.eq(pin("clock", "i", platform.request(platform.default_clk, dir="-")).i)

        m.submodules.console = console = Console(self._machine, round(platform.default_clk_frequency))
        uart = platform.request("uart", 0, dir="-")
        m.d.comb += [console.rx.eq(pin("rx", "i", uart.rx).i), pin("tx", "o", uart.tx).o.eq(console.tx)]

        numbers = [number for name, number in platform.resources if name == "led"]
        shown = self._machine.leds()[: len(numbers)]
        for number, lit in zip_longest(numbers, shown, fillvalue=0):  # An undriven LED glows.
            m.d.comb += pin(f"led{number}", "o", platform.request("led", number, dir="-")).o.eq(lit)
        return m
