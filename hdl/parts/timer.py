"""Counting time."""

from dataclasses import dataclass

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..sources import SourcePlatform

CYCLES_PER_MS = 12_000  # Where there is no board to say: the iCEstick's.


def reached(count: Value, goal: int) -> Value:
    """`count == goal`, for a counter that starts at 0 and never passes `goal`: only its one bits matter."""
    return Cat(count[bit] for bit in range(goal.bit_length()) if goal >> bit & 1).all()


@dataclass(frozen=True)
class Delay:
    """A counter that adds 1 at each tick while it is `running`, up to `last`, and that only its `part` reads."""

    part: wiring.Component
    longest_ms: int
    count: Signal
    last: Value
    running: Value


class TimeModel(SourcePlatform):
    """A platform that is told of every delay in a design, and may count it in another way. Proofs do."""

    def __init__(self) -> None:
        super().__init__()
        self.delays: list[Delay] = []

    def next_count(self, delay: Delay) -> Value:
        self.delays.append(delay)
        return delay.count + 1


def next_count(platform: object, delay: Delay) -> Value:
    """What a delay's counter holds after a tick."""
    return platform.next_count(delay) if isinstance(platform, TimeModel) else delay.count + 1


class Timer(wiring.Component):
    """`done` rises after `ms` pulses of `tick` with `run` high, and stays until a cycle without `run`."""

    def __init__(self, ms: int) -> None:
        if ms < 0:
            raise ValueError(f"ms must be at least 0, not {ms}")
        self.ms = ms
        super().__init__({"tick": In(1), "run": In(1), "done": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        elapsed = Signal(range(self.ms + 1))
        delay = Delay(self, self.ms, elapsed, Const(self.ms), running=self.run & ~self.done)
        m.d.comb += self.done.eq(reached(elapsed, self.ms))
        with m.If(~self.run):
            m.d.sync += elapsed.eq(0)
        with m.Elif(self.tick & ~self.done):
            m.d.sync += elapsed.eq(next_count(platform, delay))
        return m


class Prescaler(wiring.Component):
    """`pulse` is high for one cycle in every `period` while `run` is. Without `run` it starts afresh."""

    def __init__(self, period: int) -> None:
        if period < 2:
            raise ValueError(f"period must be at least 2 cycles, not {period}")
        self.period = period
        super().__init__({"run": In(1, init=1), "pulse": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        prescaler = Signal(range(self.period))
        # Only a flip-flop reads the count, so an emulator can skip the cycles between pulses.
        with m.If(self.pulse | ~self.run):
            m.d.sync += [prescaler.eq(0), self.pulse.eq(0)]
        with m.Else():
            m.d.sync += [prescaler.eq(prescaler + 1), self.pulse.eq(reached(prescaler, self.period - 2))]
        return m
