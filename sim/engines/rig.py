"""A kiosk that carries out a script's request by itself, so that the host calls once for each, not once a tick."""

from enum import IntEnum

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...hdl.console.kiosk import Kiosk
from ...hdl.panel import Machine

SPARE_CYCLES = 8  # A pipeline may run on for this long without saying `busy`.


class Goal(IntEnum):
    DEADLINE = 0
    TURN = 1  # A key can act.
    SETTLED = 2


class Rig(wiring.Component):
    """With time `held`, it lets milliseconds pass until the `goal` is met, or `now` comes to `deadline`.

    - `key`, `pressed`, `held`, `paused`, `drained`: the kiosk's.
    - `request`, in: flipped for each request. `finished` follows it when that is done and the machine is at rest.
    - `now`, out: the ticks since power-on.
    - `moment`, out: flips when the machine comes to rest after its indicators may have changed.
    """

    def __init__(self, machine: Machine) -> None:
        self._kiosk = Kiosk(machine)
        super().__init__(
            {
                "key": In(8),
                "pressed": In(1),
                "held": In(1),
                "paused": In(1),
                "goal": In(2),
                "deadline": In(48),
                "request": In(1),
                "finished": Out(1),
                "drained": Out(1),
                "now": Out(48),
                "moment": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.kiosk = kiosk = self._kiosk
        switchboard = kiosk.cabinet.switchboard
        has_turn = (self.goal == Goal.TURN) & switchboard.accepting
        has_settled = (self.goal == Goal.SETTLED) & switchboard.settled
        m.d.comb += [
            kiosk.key.eq(self.key),
            kiosk.pressed.eq(self.pressed),
            kiosk.held.eq(self.held),
            kiosk.paused.eq(self.paused),
            kiosk.asked.eq((self.now < self.deadline) & ~has_turn & ~has_settled),
            self.drained.eq(kiosk.drained),
        ]
        with m.If(switchboard.tick):
            m.d.sync += self.now.eq(self.now + 1)

        is_done = self.paused | kiosk.drained & ~self.pressed & ~kiosk.asked
        rested = Signal(range(SPARE_CYCLES + 1))
        with m.If(~is_done | ~kiosk.idle | (self.finished == self.request)):
            m.d.sync += rested.eq(0)
        with m.Elif(rested == SPARE_CYCLES):
            m.d.sync += self.finished.eq(self.request)
        with m.Else():
            m.d.sync += rested.eq(rested + 1)

        moved = Signal(init=1)
        with m.If(~kiosk.idle):
            m.d.sync += moved.eq(moved | switchboard.moving)
        with m.Elif(moved):
            m.d.sync += [moved.eq(0), self.moment.eq(~self.moment)]
        return m
