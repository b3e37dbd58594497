"""Real switches: read one at a time, debounced, and reported to the cabinet when they change."""

from collections.abc import Sequence
from dataclasses import dataclass

from amaranth import Array, Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..panel import Panel
from ..parts.timer import Prescaler
from .actions import Gesture, action_layout, targets

SCAN_MS = 8


@dataclass(frozen=True)
class Contact:
    """A real contact. Closing it gives `value` to `control`."""

    label: str
    control: str
    value: int


class Scanner(wiring.Component):
    """Goes round `slots` + 1 slots every 8 ms, and reads contact n in slot n.

    A contact counts as changed when two rounds agree, so it may bounce for up to 16 ms.

    slot: the slot's number.
    late: high in its second half.
    beat: high in the last cycle of each half.
    closed: the slot's contact. It is sampled as the first half ends.
    touch: a change, offered in the second half, and again next round if it is not taken.
    rescan: a pulse has every closed switch reported again, in the next round.
    """

    def __init__(self, panel: Panel, contacts: Sequence[Contact], slots: int, clock_hz: int) -> None:
        self._panel, self._contacts, self._slots = panel, contacts, slots
        cycles_per_round = clock_hz * SCAN_MS // 1000
        self._half = Prescaler(cycles_per_round // (2 * (slots + 1)))
        super().__init__(
            {
                "slot": Out(range(slots + 1)),
                "late": Out(1),
                "beat": Out(1),
                "closed": In(1),
                "touch": Out(stream.Signature(action_layout(panel))),
                "rescan": In(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        count = len(self._contacts)
        m.submodules.half = self._half
        m.d.comb += self.beat.eq(self._half.pulse)

        sample = Signal()
        reported = Signal()  # In this slot.
        rescan_due = Signal()
        rescanning = Signal()  # For one whole round.
        # Both rotate once a round, so that bit 0 is this slot's contact and no multiplexer is needed.
        samples = Signal(count)  # As read in the last round.
        states = Signal(count)  # As the cabinet knows them.

        # A button that gives a pulse is not reported again: that would press it twice.
        stays = Cat(not self._panel.controls[contact.control].pulses for contact in self._contacts)
        forgotten = rescanning & stays.bit_select(self.slot, 1)
        state = states[0] & ~forgotten
        has_contact = self.slot < count
        has_changed = (sample == samples[0]) & (sample != state)

        target_of = targets(self._panel)
        slot_targets = Array(target_of[contact.control] for contact in self._contacts)
        slot_values = Array(contact.value for contact in self._contacts)
        m.d.comb += [
            self.touch.valid.eq(self.late & has_contact & has_changed & ~reported),
            self.touch.payload.target.eq(slot_targets[self.slot]),
            self.touch.payload.value.eq(slot_values[self.slot]),
            self.touch.payload.gesture.eq(Mux(sample, Gesture.CLOSE, Gesture.OPEN)),
        ]
        taken = self.touch.valid & self.touch.ready
        m.d.sync += reported.eq(reported | taken)
        m.d.sync += rescan_due.eq(rescan_due | self.rescan)

        with m.If(self.beat & ~self.late):
            m.d.sync += [sample.eq(self.closed), self.late.eq(1)]
        with m.Elif(self.beat):
            m.d.sync += [self.slot.eq(self.slot + 1), self.late.eq(0), reported.eq(0)]
            with m.If(has_contact):
                new_state = Mux(reported | taken, sample, state)
                m.d.sync += samples.eq(Cat(samples[1:], sample))
                m.d.sync += states.eq(Cat(states[1:], new_state))
            with m.If(self.slot == self._slots):
                m.d.sync += [self.slot.eq(0), rescanning.eq(rescan_due), rescan_due.eq(self.rescan)]
        return m
