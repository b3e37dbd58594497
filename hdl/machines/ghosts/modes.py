"""Scatter, chase and fright."""

from amaranth import Array, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

WAVES_MS = [7000, 20_000, 7000, 20_000, 5000, 20_000, 5000]  # Scatter first. Then it is chase for good.
FRIGHT_MS, RECOVERY_MS = 6000, 4096


class Modes(wiring.Component):
    """The game's clock. Each `step` adds `period` milliseconds, so single steps count as played ones.

    `scare` starts a fright, during which the waves wait, and `recovering` warns of its end. `switched`
    is high until the next step if this one began a wave. `restart` goes back to the first.
    """

    def __init__(self) -> None:
        inputs = {"restart": In(1), "step": In(1), "period": In(8), "scare": In(1)}
        super().__init__(inputs | {name: Out(1) for name in ("scatter", "frightened", "recovering", "switched")})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        wave = Signal(range(len(WAVES_MS) + 1))
        wave_ms = Signal(range(max(WAVES_MS) + 256))
        fright_ms = Signal(range(FRIGHT_MS + 256))
        wave_ends = (wave_ms >= Array(WAVES_MS)[wave]) & (wave != len(WAVES_MS))

        with m.If(self.step):
            m.d.sync += self.switched.eq(0)
            with m.If(self.frightened):
                m.d.sync += fright_ms.eq(fright_ms + self.period)
            with m.Else():
                m.d.sync += wave_ms.eq(wave_ms + self.period)
        with m.If(wave_ends):
            m.d.sync += [wave.eq(wave + 1), self.switched.eq(1)]
        with m.If(wave_ends | self.restart):
            m.d.sync += wave_ms.eq(0)
        with m.If(self.scare):
            m.d.sync += [self.frightened.eq(1), fright_ms.eq(0)]
        with m.Elif(fright_ms >= FRIGHT_MS):
            m.d.sync += self.frightened.eq(0)
        with m.If(self.restart):
            m.d.sync += [wave.eq(0), self.frightened.eq(0), self.switched.eq(0)]
        m.d.comb += [self.scatter.eq(~wave[0]), self.recovering.eq(fright_ms >= RECOVERY_MS)]
        return m
