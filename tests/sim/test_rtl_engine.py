"""Every cycle of a millisecond has its true effect, on either engine."""

import pytest
from amaranth import Assert, Const, Instance, Module, Print, Signal

from igroteka.hdl.errors import BadInput, Failure
from igroteka.hdl.panel import Button, Lamp, Machine, Panel
from igroteka.sim import Bench


def wired(wire):
    class OneLamp(Machine):
        def declare(self):
            controls = {"go": Button("g", "go")}
            return Panel(title="T", rules="R", controls=controls, indicators={"lamp": Lamp()}, picture="{lamp}")

        def elaborate(self, platform):
            wire(self, m := Module())
            return m

    return OneLamp()


def test_a_one_passes_along_300_registers(play):
    def wire(self, m):
        stages = [Signal(name=f"r{n}") for n in range(300)]
        with m.If(self.tick):
            m.d.sync += [after.eq(before) for before, after in zip([1, *stages], [*stages, self.lamp], strict=True)]
        m.d.comb += self.ready.eq(self.lamp)

    bench = play(wired(wire))
    assert (bench["lamp"], bench.now) == (1, 301)


@pytest.mark.parametrize("cycles", [100, 126_000])
def test_a_machine_that_counts_clock_cycles(cycles):
    def wire(self, m):
        left = Signal(20)
        with m.If(self.go):
            m.d.sync += left.eq(cycles)
        with m.Elif(left != 0):
            m.d.sync += [left.eq(left - 1), self.lamp.eq(left == 1)]
        m.d.comb += self.ready.eq(left == 0)

    bench = Bench(wired(wire))
    bench.type("g")
    assert (bench["lamp"], bench.now) == (1, cycles // 12_000)


def test_an_instance_of_a_cell(play):
    def wire(self, m):
        inputs = {"i_I0": self.tick, "i_I1": 0, "i_I2": 0, "i_I3": 0}
        m.submodules += Instance("SB_LUT4", p_LUT_INIT=Const(0xFFFF, 16), o_O=self.lamp, **inputs)

    assert play(wired(wire))["lamp"] == 1


def test_a_loop_is_refused_with_its_place(play):
    def wire(self, m):
        count = Signal(3)
        m.d.comb += [count.eq(count + 1), self.lamp.eq(count[0])]

    with pytest.raises(BadInput, match=r"combinational loop.*test_rtl_engine.py:\d+"):
        play(wired(wire))


def test_print_speaks_and_assert_stops(capsys):
    def wire(self, m):
        with m.If(self.go):
            m.d.sync += [self.lamp.eq(1), Print("lamp was", self.lamp), Assert(~self.lamp, "pressed twice")]

    bench = Bench(wired(wire))
    bench.type("g")
    assert (bench["lamp"], capsys.readouterr().err) == (1, "lamp was 0\n")
    with pytest.raises(Failure, match=r"test_rtl_engine.py:\d+: .*pressed twice"):
        bench.type("g")
