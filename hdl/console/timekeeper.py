"""When a cabinet's milliseconds fall due."""

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..parts.timer import Prescaler
from .cabinet import Cabinet
from .queue import KeyQueue

CASE_BIT = 0x20


class Timekeeper(wiring.Component):
    """Makes a millisecond due for `cabinet`, whose keys come from `queue`, once in `cycles_per_ms`.

    When `r` arrives, the time that it and the keys before it would wait passes at once. So a new game
    starts without delay, and yet the machine sees just what a patient player would have given it.

    held: a script owns the time. It passes only when `asked` for, or when a key has to wait.
    paused: no time passes.
    pulse: high for a cycle in each true millisecond.
    """

    def __init__(self, cabinet: Cabinet, queue: KeyQueue, cycles_per_ms: int) -> None:
        self._cabinet, self._queue, self._cycles_per_ms = cabinet, queue, cycles_per_ms
        super().__init__(
            {
                "held": In(1),
                "asked": In(1),
                "paused": In(1),
                "pulse": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.millisecond = millisecond = Prescaler(self._cycles_per_ms)
        keys, switchboard, arriving = self._cabinet.keys, self._cabinet.switchboard, self._queue.arriving
        elapsed = Signal()  # A millisecond is up, and the machine has not had its tick.
        hurrying = Signal()  # An `r` is on its way through the queue.

        # Held milliseconds are counted from the key, so that a waveform shows true delays.
        m.d.comb += millisecond.run.eq(~(self.held & keys.valid & keys.ready))
        m.d.comb += self.pulse.eq(millisecond.pulse)
        still_owed = elapsed & ~switchboard.tick
        m.d.sync += elapsed.eq(millisecond.run & (millisecond.pulse | still_owed))

        is_new_game_key = (arriving.payload | CASE_BIT) == ord("r")
        with m.If(arriving.valid & is_new_game_key):
            m.d.sync += hurrying.eq(1)
        with m.Elif(self._queue.empty & keys.ready):
            m.d.sync += hurrying.eq(0)

        with m.If(self.paused):
            m.d.comb += switchboard.due.eq(0)
        with m.Elif(self.held):
            m.d.comb += switchboard.due.eq(elapsed & (self.asked | switchboard.stalled))
        with m.Else():
            m.d.comb += switchboard.due.eq(elapsed | (hurrying & switchboard.stalled))
        return m
