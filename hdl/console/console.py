"""The console: a cabinet on a serial line, so that any terminal is its front panel."""

from amaranth import Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..panel import Machine
from ..parts.uart import Receiver, Transmitter
from .actions import action_layout
from .cabinet import Cabinet
from .printer import GLANCE, Message, Printer
from .protocol import COMMAND_PATTERN, HOLD_MS, QUIET_MS, Command
from .queue import KeyQueue
from .timekeeper import Timekeeper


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
        super().__init__(
            {
                "rx": In(1, init=1),
                "tx": Out(1, init=1),
                "touch": In(stream.Signature(action_layout(machine.panel))),
                "afresh": Out(1),
                "glance": In(GLANCE),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        # High until the next millisecond, which also waits out block RAM's blank first microseconds.
        restarting = Signal(init=1)
        held = Signal()  # A driver owns the time.
        stale = Signal(init=1)  # The screen wants printing.
        obeying = Signal()  # The oldest byte is a command, and is carried out in this cycle.

        cabinet = Cabinet(self.machine)
        switchboard = cabinet.switchboard
        m.submodules.cabinet = ResetInserter(restarting)(cabinet)
        m.submodules.receiver = receiver = Receiver(self._divisor)
        m.submodules.queue = queue = KeyQueue()
        m.submodules.timekeeper = timekeeper = Timekeeper(cabinet, queue, self._cycles_per_ms)
        m.submodules.printer = printer = Printer(self.machine)
        m.submodules.transmitter = transmitter = Transmitter(self._divisor)
        wiring.connect(m, receiver.data, queue.arriving)
        wiring.connect(m, printer.text, transmitter.data)
        m.d.comb += [
            receiver.rx.eq(self.rx),
            self.tx.eq(transmitter.tx),
            printer.glance.eq(self.glance),
            self.afresh.eq(restarting | self.machine.new_game),
        ]

        # While a driver is being answered, nothing may change.
        paused = restarting | obeying | held & (stale | ~printer.message.ready)
        byte = queue.oldest.payload
        is_key = ~byte.matches(COMMAND_PATTERN)
        m.d.comb += [
            cabinet.touch.payload.eq(self.touch.payload),
            cabinet.touch.valid.eq(self.touch.valid & ~paused),
            self.touch.ready.eq(cabinet.touch.ready & ~paused),
            cabinet.keys.payload.eq(byte),
            cabinet.keys.valid.eq(queue.oldest.valid & is_key & ~paused),
        ]

        def is_command(command: Command) -> Value:
            """Of a byte that is no key. A nudge counts as a tick."""
            return byte[:2] == command & 3

        command_is_next = queue.oldest.valid & ~is_key & cabinet.keys.ready
        needless_nudge = ~byte[3] & switchboard.settled
        needs_time = is_command(Command.TICK) & ~needless_nudge | is_command(Command.SETTLE) & ~switchboard.accepting
        key_is_taken = cabinet.keys.valid & cabinet.keys.ready
        ticked_as_told = command_is_next & is_command(Command.TICK) & switchboard.tick
        m.d.sync += obeying.eq(command_is_next & ~needs_time & switchboard.idle & ~paused)
        m.d.comb += [
            queue.oldest.ready.eq(key_is_taken | ticked_as_told | obeying),
            timekeeper.held.eq(held),
            timekeeper.paused.eq(paused),
            timekeeper.asked.eq(command_is_next & needs_time),
        ]
        m.d.sync += restarting.eq(cabinet.restart | restarting & ~timekeeper.pulse)

        silence = Signal(range(HOLD_MS + 1))
        with m.If(receiver.data.valid | held & switchboard.tick):
            m.d.sync += silence.eq(0)
        with m.Elif(timekeeper.pulse):
            m.d.sync += silence.eq(silence + 1)
        m.d.comb += queue.quiet.eq(silence[QUIET_MS.bit_length() - 1])
        freed = silence[-1] | obeying & is_command(Command.FREE)
        m.d.sync += held.eq(cabinet.restart | held & ~freed)

        has_settled = obeying & (is_command(Command.SETTLE) | is_command(Command.NUDGE))
        marking = held & (switchboard.tick | has_settled)
        mark = Mux(switchboard.tick, Message.TICKED, Message.SETTLED)
        may_draw = ~restarting & switchboard.idle
        m.d.comb += printer.message.valid.eq(marking | stale & may_draw)
        m.d.comb += printer.message.payload.eq(Mux(marking, mark, Message.SCREEN))
        with m.If(~held & (key_is_taken | switchboard.moving) | obeying & is_command(Command.SHOW)):
            m.d.sync += stale.eq(1)
        with m.Elif(printer.message.ready & may_draw):
            m.d.sync += stale.eq(0)
        return m
