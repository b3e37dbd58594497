"""The console: a cabinet on a serial line, so that any terminal is its front panel."""

from amaranth import Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..panel import Machine
from ..parts.uart import Receiver, Transmitter
from .actions import action_layout
from .cabinet import Cabinet
from .printer import GRID_READ, Message, Printer
from .protocol import COMMAND_PATTERN, HOLD_MS, QUIET_MS, Command
from .queue import KeyQueue
from .timekeeper import Timekeeper


class Console(wiring.Component):
    """Plays `machine` over a serial line, given a clock of `clock_hz`. It needs no reset.

    It redraws after every change and on any key. After a driver's restart sequence it holds time
    instead, and prints only what the driver asks for: see `protocol`.

    Three state machines run side by side: `mode` (who owns the time), `command` (the driver's commands)
    and `screen` (whether to print).

    rx, tx: the serial line.

    For a wired panel:
    touch: its contacts, as they change.
    rescan: the machine has forgotten where the switches stand, so the panel must send them again.
    grid_read: reads the machine's grids, ahead of the printer.
    """

    def __init__(self, machine: Machine, clock_hz: int) -> None:
        self.machine = machine
        self._cycles_per_ms = round(clock_hz / 1000)
        self._divisor = round(clock_hz / machine.baud)
        self._restarting = Signal(name="restarting")
        self._held = Signal(name="held")  # A driver owns the time.
        self._obeying = Signal(name="obeying")  # The oldest byte is a command, and is carried out in this cycle.
        self._stale = Signal(name="stale")  # The screen needs printing.
        super().__init__(
            {
                "rx": In(1, init=1),
                "tx": Out(1, init=1),
                "touch": In(stream.Signature(action_layout(machine.panel))),
                "rescan": Out(1),
                "grid_read": In(GRID_READ),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cabinet = Cabinet(self.machine)
        m.submodules.cabinet = ResetInserter(self._restarting)(cabinet)
        m.submodules.receiver = receiver = Receiver(self._divisor)
        m.submodules.queue = queue = KeyQueue()
        m.submodules.timekeeper = timekeeper = Timekeeper(cabinet, queue, self._cycles_per_ms)
        m.submodules.printer = printer = Printer(self.machine)
        m.submodules.transmitter = transmitter = Transmitter(self._divisor)
        wiring.connect(m, receiver.data, queue.arriving)
        wiring.connect(m, printer.text, transmitter.data)

        # While a driver is being answered, nothing may change.
        answering = self._held & (self._stale | ~printer.message.ready)
        paused = self._restarting | self._obeying | answering
        m.d.comb += [
            receiver.rx.eq(self.rx),
            self.tx.eq(transmitter.tx),
            self.rescan.eq(self._restarting | self.machine.new_game),
            printer.grid_read.eq(self.grid_read),
            timekeeper.held.eq(self._held),
            timekeeper.paused.eq(paused),
            cabinet.touch.payload.eq(self.touch.payload),
            cabinet.touch.valid.eq(self.touch.valid & ~paused),
            self.touch.ready.eq(cabinet.touch.ready & ~paused),
        ]

        # Milliseconds with no sign of life. Both limits are powers of two, so that one bit shows each.
        silence = Signal(range(HOLD_MS + 1))
        driver_is_served = self._held & cabinet.switchboard.tick
        with m.If(receiver.data.valid | driver_is_served):
            m.d.sync += silence.eq(0)
        with m.Elif(timekeeper.pulse):
            m.d.sync += silence.eq(silence + 1)
        m.d.comb += queue.quiet.eq(silence[QUIET_MS.bit_length() - 1])
        driver_is_gone = silence[HOLD_MS.bit_length() - 1]

        released = driver_is_gone | self._obeys(queue, Command.FREE)
        self._track_mode(m, restart=cabinet.restart, released=released, millisecond=timekeeper.pulse)
        self._serve_queue(m, queue, cabinet, timekeeper, paused)
        self._request_output(m, queue, cabinet, printer)
        return m

    def _track_mode(self, m: Module, *, restart: Value, released: Value, millisecond: Value) -> None:
        """The cabinet stays in reset until the next millisecond, which outlasts block RAM's blank start."""
        with m.FSM(name="mode"):
            with m.State("power on"):
                m.d.comb += self._restarting.eq(1)
                with m.If(millisecond):
                    m.next = "free"
            with m.State("free"):
                with m.If(restart):
                    m.next = "restart"
            with m.State("restart"):
                m.d.comb += [self._restarting.eq(1), self._held.eq(1)]
                with m.If(millisecond):
                    m.next = "held"
            with m.State("held"):
                m.d.comb += self._held.eq(1)
                with m.If(restart):
                    m.next = "restart"
                with m.Elif(released):
                    m.next = "free"

    def _serve_queue(self, m: Module, queue: KeyQueue, cabinet: Cabinet, timekeeper: Timekeeper, paused: Value) -> None:
        """A key goes to the cabinet. A command waits for the keys before it, and for the time that it asks for."""
        switchboard = cabinet.switchboard
        byte = queue.oldest.payload
        is_command = byte.matches(COMMAND_PATTERN)
        m.d.comb += cabinet.keys.payload.eq(byte)
        m.d.comb += cabinet.keys.valid.eq(queue.oldest.valid & ~is_command & ~paused)
        key_is_taken = cabinet.keys.valid & cabinet.keys.ready

        command_is_next = queue.oldest.valid & is_command & cabinet.keys.ready
        is_tick_or_nudge = _is_like(byte, Command.TICK)
        is_nudge = ~byte[3]
        needs_tick = is_tick_or_nudge & ~(is_nudge & switchboard.settled)
        needs_turn = _is_like(byte, Command.SETTLE) & ~switchboard.accepting
        needs_time = needs_tick | needs_turn
        m.d.comb += timekeeper.asked.eq(command_is_next & needs_time)

        with m.FSM(name="command"):
            with m.State("wait"):
                # A command that asks for one tick is done when that comes.
                has_ticked = command_is_next & is_tick_or_nudge & switchboard.tick
                m.d.comb += queue.oldest.ready.eq(key_is_taken | has_ticked)
                with m.If(command_is_next & ~needs_time & switchboard.idle & ~paused):
                    m.next = "obey"
            with m.State("obey"):
                m.d.comb += [self._obeying.eq(1), queue.oldest.ready.eq(1)]
                m.next = "wait"

    def _request_output(self, m: Module, queue: KeyQueue, cabinet: Cabinet, printer: Printer) -> None:
        """A mark needs no buffer: while time is held, its cause waits until the printer is idle."""
        switchboard = cabinet.switchboard
        has_settled = self._obeys(queue, Command.SETTLE) | self._obeys(queue, Command.NUDGE)
        marking = self._held & (switchboard.tick | has_settled)
        with m.If(marking):
            m.d.comb += printer.message.valid.eq(1)
            m.d.comb += printer.message.payload.eq(Mux(switchboard.tick, Message.TICKED, Message.SETTLED))
        with m.Else():
            m.d.comb += printer.message.payload.eq(Message.SCREEN)

        key_is_taken = cabinet.keys.valid & cabinet.keys.ready
        changes_in_live_play = ~self._held & (key_is_taken | switchboard.moving)
        redraw = changes_in_live_play | self._obeys(queue, Command.SHOW)
        with m.FSM(name="screen"):
            with m.State("stale"):
                m.d.comb += self._stale.eq(1)
                with m.If(~self._restarting & switchboard.idle):
                    m.d.comb += printer.message.valid.eq(1)
                    with m.If(printer.message.ready & ~redraw):
                        m.next = "current"
            with m.State("current"):
                with m.If(redraw):
                    m.next = "stale"

    def _obeys(self, queue: KeyQueue, command: Command) -> Value:
        return self._obeying & _is_like(queue.oldest.payload, command)


def _is_like(byte: Value, command: Command) -> Value:
    """For a byte that is known to be a command, by its two low bits. A nudge and a tick are alike."""
    return byte[:2] == (command & 0b11)
