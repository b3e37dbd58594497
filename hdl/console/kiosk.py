"""The cabinet with plain wires in place of a serial line: for the web page, and for the `rtl` engine."""

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..panel import Machine
from ..parts.timer import CYCLES_PER_MS
from .actions import action_layout
from .cabinet import Cabinet
from .queue import KeyQueue
from .timekeeper import Timekeeper


class Kiosk(wiring.Component):
    """Queues keys for `machine` and keeps its time. Indicators are read from the machine's own ports.

    key, pressed: `key` is queued in each cycle with `pressed`.
    touch, touched: `touch` is noted in a cycle with `touched`, unless the last one is still waiting.
    held, asked: as the `Timekeeper` has them.
    paused: stops time and the queue, so that grids can be read.
    touching: a touch is waiting to act.
    idle: the machine has answered all that it was given.
    drained: no key is waiting.
    """

    def __init__(self, machine: Machine) -> None:
        self.cabinet = Cabinet(machine)
        super().__init__(
            {
                "key": In(8),
                "pressed": In(1),
                "touch": In(action_layout(machine.panel)),
                "touched": In(1),
                "held": In(1),
                "asked": In(1),
                "paused": In(1),
                "touching": Out(1),
                "idle": Out(1),
                "drained": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.cabinet = cabinet = self.cabinet
        m.submodules.queue = queue = KeyQueue()
        m.submodules.timekeeper = timekeeper = Timekeeper(cabinet, queue, CYCLES_PER_MS)

        touch = Signal.like(self.touch)
        with m.If(self.touching):
            m.d.sync += self.touching.eq(~cabinet.touch.ready)
        with m.Elif(self.touched):
            m.d.sync += [touch.eq(self.touch), self.touching.eq(1)]

        m.d.comb += [
            queue.arriving.payload.eq(self.key),
            queue.arriving.valid.eq(self.pressed),
            queue.quiet.eq(queue.empty),
            queue.oldest.ready.eq(cabinet.keys.ready & ~self.paused),
            cabinet.keys.payload.eq(queue.oldest.payload),
            cabinet.keys.valid.eq(queue.oldest.valid & ~self.paused),
            cabinet.touch.payload.eq(touch),
            cabinet.touch.valid.eq(self.touching),
            timekeeper.held.eq(self.held),
            timekeeper.asked.eq(self.asked),
            timekeeper.paused.eq(self.paused),
            self.idle.eq(cabinet.switchboard.idle),
            self.drained.eq(queue.empty & cabinet.keys.ready),
        ]
        return m
