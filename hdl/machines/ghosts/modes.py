"""Scatter, chase and fright."""

from amaranth import Array, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

WAVES_MS = [7000, 20_000, 7000, 20_000, 5000, 20_000, 5000]  # Scatter first. Then it is chase for good.
FRIGHT_MS, RECOVERY_MS = 6000, 4096


class Modes(wiring.Component):
    """The game's clock. It goes by steps, so that single steps count as played ones.

    step, period: each `step` adds `period` milliseconds.
    scare: starts a fright, during which the waves wait.
    restart: goes back to the first wave.
    scatter: the wave is one of scatter, not of chase.
    switched: this step began a wave. It stays high until the next.
    frightened: a fright is on.
    recovering: with `frightened`, it is about to end.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "step": In(1),
                "period": In(8),
                "scare": In(1),
                "restart": In(1),
                "scatter": Out(1),
                "switched": Out(1),
                "frightened": Out(1),
                "recovering": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        wave = Signal(range(len(WAVES_MS) + 1))
        wave_ms = Signal(range(max(WAVES_MS) + 256))  # Both may overshoot by a period.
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
