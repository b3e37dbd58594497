"""The screen printer: runs the picture's bytecode from block RAM, one indicator bit at a time."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out

from ..panel import Grid, Machine
from ..parts.tables import block_rom
from .bytecode import JUMP, ROW, TEST, Op
from .program import COLUMN_NUMBER, DIGITS, ROW_NUMBER, Program, is_large

GLANCE = data.StructLayout({"now": 1, "row": 5, "column": 7})


class Message(enum.Enum, shape=2):  # type: ignore[call-arg]
    """The program's entries."""

    SCREEN = 0
    TICKED = 1
    SETTLED = 2


class Printer(wiring.Component):
    """Takes a `message` when idle and sends it on `text`. It reads the ports of `machine`, and drives
    the addresses of its grids; while the machine is busy it pauses, and so it does while a `glance`
    takes those addresses.
    """

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        super().__init__(
            {"message": In(stream.Signature(Message)), "glance": In(GLANCE), "text": Out(stream.Signature(8))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        machine, program = self._machine, Program(self._machine.panel.picture)
        rom = block_rom(m, "program", program.width, program.words)
        word, kind = rom.data, rom.data[-3:]
        grids = {name: it for name, it in machine.panel.indicators.items() if isinstance(it, Grid)}

        row = Signal(range(max((grid.rows for grid in grids.values()), default=1)))
        column = Signal(range(max((grid.columns for grid in grids.values()), default=1)))
        digits = Signal(4 * program.digits)
        for name in grids:
            m.d.comb += machine.port(name).row.eq(Mux(self.glance.now, self.glance.row, row))
            m.d.comb += machine.port(name).column.eq(Mux(self.glance.now, self.glance.column, column))
        sources = {ROW_NUMBER: row, COLUMN_NUMBER: column, DIGITS: digits, **self._indicators()}
        probes = Signal(len(program.probes))
        m.d.comb += probes.eq(Cat(sources[source][bit] for source, bit in program.probes))

        printing = Signal()
        fetched = Signal()
        jumping = Signal()  # This word is the second of a jump.
        page = Signal(max(0, len(rom.addr) - program.width))
        flag = Signal(init=1)
        address = Signal.like(rom.addr)
        m.d.comb += [
            rom.addr.eq(address),
            self.message.ready.eq(~printing),
            self.text.payload.eq(word[:7]),
        ]

        with m.If(~printing):
            m.d.sync += [printing.eq(self.message.valid), address.eq(self.message.payload.as_value() << 1)]
        with m.Elif(~fetched):
            m.d.sync += fetched.eq(~machine.busy & ~self.glance.now)
        with m.Elif(self.text.valid):
            with m.If(self.text.ready):
                m.d.sync += [self.text.valid.eq(0), fetched.eq(0), address.eq(address + 1)]
        with m.Elif(~jumping & ~word[-1] & word[2:7].any()):
            m.d.sync += self.text.valid.eq(1)
        with m.Else():
            m.d.sync += [fetched.eq(0), address.eq(address + 1)]
            with m.If(jumping):
                m.d.sync += [jumping.eq(0), flag.eq(1)]
                with m.If(flag):
                    m.d.sync += address.eq(Cat(word, page))
            with m.Elif(kind[1:] == TEST >> 1):
                m.d.sync += flag.eq(_select(probes, word[:-2]))
            with m.Elif(kind == JUMP):
                m.d.sync += [jumping.eq(1), page.eq(word)]
            with m.Elif(kind == ROW):
                m.d.sync += [row.eq(word), column.eq(0)]
            with m.Elif(word[:2] == Op.END):
                m.d.sync += printing.eq(0)
            with m.Elif(word[:2] == Op.NEXT_COLUMN):
                m.d.sync += column.eq(column + 1)
            with m.Elif(word[:2] == Op.CLEAR_DIGITS):
                m.d.sync += digits.eq(0)
            with m.Else():
                m.d.sync += [digits.eq(_doubled(digits, flag)), flag.eq(1)]
        return m

    def _indicators(self) -> dict[str, Value]:
        sources = {}
        for name, indicator in self._machine.panel.indicators.items():
            port = self._machine.port(name)
            if isinstance(indicator, Grid):
                indicator, port = indicator.cell, port.cell
            value = Value.cast(port)
            sources[name] = Cat(abs(value), value < 0) if is_large(indicator) else value
        return sources


def _select(bits: Value, index: Value) -> Value:
    """`bits[index]`, as a tree that spends no logic on an index past the end."""
    level = list(bits)
    for choice in index:
        pairs = [level[at : at + 2] for at in range(0, len(level), 2)]
        level = [Mux(choice, pair[1], pair[0]) if len(pair) == 2 else pair[0] for pair in pairs]
    return level[0] if level else Value.cast(0)


def _doubled(digits: Value, carry: Value) -> Value:
    """Twice a number of four bits to the decimal digit, plus `carry`."""
    bits = [carry]
    for place in range(len(digits) // 4):
        digit = digits.word_select(place, 4)
        # Of each double, bit 0 is the carry from below, and the tens are the carry upwards.
        doubles = {value: (2 * value % 10 | (value >= 5) << 4) for value in range(10)}
        bits += [digit.matches(*(v for v, double in doubles.items() if double >> bit & 1)) for bit in range(1, 5)]
    return Cat(bits)
