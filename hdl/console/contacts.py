"""Real switches: read one at a time, debounced, and reported to the cabinet when they change."""

from collections.abc import Sequence
from dataclasses import dataclass

from amaranth import Array, Cat, Const, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..panel import Panel
from ..parts.timer import Prescaler
from .actions import Gesture, action_layout, targets

SCAN_MS = 8


@dataclass(frozen=True)
class Contact:
    label: str
    control: str
    value: int


class Scanner(wiring.Component):
    """Goes round `slots` + 1 slots every 8 ms. In the early half of slot n, `closed` must come to be contact n.

    A contact counts as changed when two rounds agree, so it may bounce for up to 16 ms. The change is
    offered on `touch` in the `late` half, and again next round if it is not taken. After `forget`,
    switches that are closed are reported afresh. `beat` ends each half.
    """

    def __init__(self, panel: Panel, contacts: Sequence[Contact], slots: int, clock_hz: int) -> None:
        self._panel, self._contacts, self._slots = panel, contacts, slots
        self._half = Prescaler(clock_hz * SCAN_MS // 1000 // (2 * slots + 2))
        outputs = {"slot": Out(range(slots + 1)), "late": Out(1), "beat": Out(1)}
        super().__init__(
            {"closed": In(1), "forget": In(1), **outputs, "touch": Out(stream.Signature(action_layout(panel)))}
        )

    def elaborate(self, platform: object) -> Module:
        m, controls, count = Module(), self._panel.controls, len(self._contacts)
        m.submodules.half = self._half
        m.d.comb += self.beat.eq(self._half.pulse)
        sample = Signal()
        reported = Signal()
        asked = Signal()  # To forget, from the next round on.
        forgetting = Signal()
        samples = Signal(count)  # Both turn once a round.
        states = Signal(count)

        stays = Const(sum(1 << at for at, it in enumerate(self._contacts) if not controls[it.control].pulses), count)
        state = states[0] & ~(forgetting & stays.bit_select(self.slot, 1))
        numbers = targets(self._panel)
        m.d.comb += [
            self.touch.valid.eq(
                self.late & (self.slot < count) & (sample == samples[0]) & (sample != state) & ~reported
            ),
            self.touch.payload.target.eq(Array(numbers[it.control] for it in self._contacts)[self.slot]),
            self.touch.payload.value.eq(Array(it.value for it in self._contacts)[self.slot]),
            self.touch.payload.gesture.eq(Mux(sample, Gesture.CLOSE, Gesture.OPEN)),
        ]
        taken = self.touch.valid & self.touch.ready
        m.d.sync += [reported.eq(reported | taken), asked.eq(asked | self.forget)]
        with m.If(self.beat & ~self.late):
            m.d.sync += [sample.eq(self.closed), self.late.eq(1)]
        with m.Elif(self.beat):
            m.d.sync += [self.slot.eq(self.slot + 1), self.late.eq(0), reported.eq(0)]
            with m.If(self.slot < count):
                m.d.sync += [
                    samples.eq(Cat(samples[1:], sample)),
                    states.eq(Cat(states[1:], Mux(reported | taken, sample, state))),
                ]
            with m.If(self.slot == self._slots):
                m.d.sync += [self.slot.eq(0), forgetting.eq(asked), asked.eq(self.forget)]
        return m
