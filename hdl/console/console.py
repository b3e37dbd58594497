"""The console: a cabinet on a serial line, so that any terminal is its front panel."""

from amaranth import Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..panel import Machine
from ..parts.timer import Prescaler
from ..parts.uart import Receiver, Transmitter
from .cabinet import Cabinet
from .contacts import touch_layout
from .printer import GLANCE, Message, Printer
from .protocol import HOLD_MS, QUIET_MS, Command
from .queue import KeyQueue


class Console(wiring.Component):
    """Plays `machine` over `rx` and `tx`, given a clock of `clock_hz`. It needs no reset.

    It redraws after every change and on any key. After a driver's restart sequence it holds time
    instead, and prints only what the driver asks for: see `protocol`.

    A wired panel sends its contacts on `touch`, and must send them all again after `afresh`. It reads
    the machine's grids through `glance`.
    """

    def __init__(self, machine: Machine, clock_hz: int) -> None:
        self.machine = machine
        self._cycles_per_ms = round(clock_hz / 1000)
        self._divisor = round(clock_hz / machine.baud)
        panel = {"touch": In(stream.Signature(touch_layout(machine.panel))), "afresh": Out(1), "glance": In(GLANCE)}
        super().__init__({"rx": In(1, init=1), "tx": Out(1, init=1), **panel})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        # High until the next millisecond, which also waits out block RAM's blank first microseconds.
        restarting = Signal(init=1)
        cabinet = Cabinet(self.machine)
        m.submodules.cabinet = ResetInserter(restarting)(cabinet)
        m.submodules.receiver = receiver = Receiver(self._divisor)
        m.submodules.queue = queue = KeyQueue()
        m.submodules.printer = printer = Printer(self.machine)
        m.submodules.transmitter = transmitter = Transmitter(self._divisor)
        m.submodules.millisecond = millisecond = Prescaler(self._cycles_per_ms)
        wiring.connect(m, receiver.data, queue.arriving)
        wiring.connect(m, printer.text, transmitter.data)
        m.d.comb += [receiver.rx.eq(self.rx), self.tx.eq(transmitter.tx)]

        byte = queue.oldest.payload
        is_key = byte[2:] != Command.TICK >> 2

        def is_command(command: Command) -> Value:
            return ~is_key & (byte[:2] == command & 3)

        held = Signal()  # A driver owns the time.
        due = Signal()  # A millisecond is up.
        stale = Signal(init=1)  # The screen wants printing.
        # Decided a cycle ahead, to keep the paths short.
        tick = Signal()
        take = Signal()

        talking = held & (stale | ~printer.message.ready)
        unoccupied = ~(tick | take | cabinet.touch.valid | cabinet.busy | restarting | talking)
        touching = self.touch.valid & cabinet.touch.ready
        idle = unoccupied & ~touching
        m.d.sync += [cabinet.touch.valid.eq(unoccupied & touching), cabinet.touch.payload.eq(self.touch.payload)]
        m.d.comb += [self.touch.ready.eq(unoccupied & touching), printer.glance.eq(self.glance)]
        m.d.comb += self.afresh.eq(restarting | self.machine.new_game)

        # One thing at a time: a contact first, then a tick, then the oldest byte.
        waiting = (is_key | is_command(Command.SETTLE)) & ~cabinet.ready
        time_passes = due & (~held | queue.oldest.valid & (waiting | is_command(Command.TICK)))
        m.d.sync += tick.eq(idle & time_passes)
        m.d.sync += take.eq(idle & queue.oldest.valid & ~waiting & (time_passes == is_command(Command.TICK)))
        m.d.comb += [
            cabinet.tick.eq(tick),
            cabinet.keys.payload.eq(byte),
            cabinet.keys.valid.eq(take & is_key),
            queue.oldest.ready.eq(take),
        ]

        # Held milliseconds are counted from the key, so that a waveform shows true delays.
        m.d.comb += millisecond.run.eq(~(held & cabinet.keys.valid))
        m.d.sync += due.eq((due & ~tick | millisecond.pulse) & millisecond.run)
        m.d.sync += restarting.eq(cabinet.restart | restarting & ~millisecond.pulse)

        silence = Signal(range(HOLD_MS + 1))
        with m.If(receiver.data.valid | held & tick):
            m.d.sync += silence.eq(0)
        with m.Elif(millisecond.pulse):
            m.d.sync += silence.eq(silence + 1)
        m.d.comb += queue.quiet.eq(silence[QUIET_MS.bit_length() - 1])
        freed = silence[-1] | take & is_command(Command.FREE)
        m.d.sync += held.eq(cabinet.restart | held & ~freed)

        marking = held & (tick | take & is_command(Command.SETTLE))
        mark = Mux(tick, Message.TICKED, Message.SETTLED)
        may_draw = ~restarting & ~cabinet.busy
        m.d.comb += printer.message.valid.eq(marking | stale & may_draw)
        m.d.comb += printer.message.payload.eq(Mux(marking, mark, Message.SCREEN))
        with m.If(~held & (take | cabinet.moving) | take & is_command(Command.SHOW)):
            m.d.sync += stale.eq(1)
        with m.Elif(printer.message.ready & may_draw):
            m.d.sync += stale.eq(0)
        return m
