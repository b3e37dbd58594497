from amaranth import Elaboratable, Module, Signal
from amaranth.lib import io


class Glow(Elaboratable):
    """The first LED brightens for about a second, and starts again."""

    def elaborate(self, platform):
        m = Module()
        m.submodules.led = led = io.Buffer("o", platform.request("led", 0, dir="-"))
        count = Signal(24)
        m.d.sync += count.eq(count + 1)
        m.d.comb += led.o.eq(count[:8] < count[-8:])
        return m
