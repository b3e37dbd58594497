"""The screen printer: runs the picture's bytecode from block RAM, one indicator bit at a time."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out

from ..panel import Grid, Machine
from ..parts.tables import block_rom
from .bytecode import JUMP, ROW, TEST, Op
from .program import COLUMN_NUMBER, DIGITS, ROW_NUMBER, Program, is_large

GRID_READ = data.StructLayout({"en": 1, "row": 5, "column": 7})


class Message(enum.Enum, shape=2):  # type: ignore[call-arg]
    """The program's entries."""

    SCREEN = 0
    TICKED = 1
    SETTLED = 2


class Printer(wiring.Component):
    """Runs the program for the picture of `machine`. It reads the machine's ports, and addresses its grids.

    message: what to print. It is taken when the one before has been sent whole.
    text: the bytes. The program waits while they stall, and while the machine is busy.
    grid_read: while `en` is high, its address goes to the grids instead, and the program waits.
    """

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        super().__init__(
            {
                "message": In(stream.Signature(Message)),
                "text": Out(stream.Signature(8)),
                "grid_read": In(GRID_READ),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        program = Program(self._machine.panel.picture)
        rom = block_rom(m, "program", program.width, program.words)
        row, column = self._address_grids(m)
        digits = Signal(4 * program.digits)  # Binary-coded decimal.

        sources = {ROW_NUMBER: row, COLUMN_NUMBER: column, DIGITS: digits, **self._indicators()}
        probes = Signal(len(program.probes))
        m.d.comb += probes.eq(Cat(sources[source][bit] for source, bit in program.probes))

        address = Signal.like(rom.addr)
        page = Signal(max(0, len(address) - program.width))  # The high bits of a jump's target.
        flag = Signal(init=1)  # What TEST found. It returns to 1 once used, so that a jump by itself is always taken.
        word = rom.data
        kind = word[-3:]
        is_character = ~word[-1] & word[2:7].any()
        m.d.comb += rom.addr.eq(address)
        m.d.comb += self.text.payload.eq(word[:7])

        with m.FSM():
            with m.State("idle"):
                m.d.comb += self.message.ready.eq(1)
                m.d.sync += address.eq(2 * self.message.payload.as_value())
                with m.If(self.message.valid):
                    m.next = "fetch"

            with m.State("fetch"):  # The grids are read in this cycle too, for a TEST in the next.
                with m.If(~self._machine.busy & ~self.grid_read.en):
                    m.next = "execute"

            with m.State("execute"):
                with m.If(is_character):
                    m.next = "send"
                with m.Else():
                    m.d.sync += address.eq(address + 1)
                    m.next = "fetch"
                    with m.If(kind[1:] == TEST >> 1):
                        m.d.sync += flag.eq(_select(probes, word[:-2]))
                    with m.Elif(kind == JUMP):
                        m.d.sync += page.eq(word)
                        m.next = "fetch target"
                    with m.Elif(kind == ROW):
                        m.d.sync += [row.eq(word), column.eq(0)]
                    with m.Elif(word[:2] == Op.END):
                        m.next = "idle"
                    with m.Elif(word[:2] == Op.NEXT_COLUMN):
                        m.d.sync += column.eq(column + 1)
                    with m.Elif(word[:2] == Op.CLEAR_DIGITS):
                        m.d.sync += digits.eq(0)
                    with m.Else():  # Op.SHIFT_IN
                        m.d.sync += [digits.eq(_doubled(digits, flag)), flag.eq(1)]

            with m.State("send"):
                m.d.comb += self.text.valid.eq(1)
                with m.If(self.text.ready):
                    m.d.sync += address.eq(address + 1)
                    m.next = "fetch"

            with m.State("fetch target"):
                m.next = "jump"

            with m.State("jump"):
                m.d.sync += address.eq(Mux(flag, Cat(word, page), address + 1))
                m.d.sync += flag.eq(1)
                m.next = "fetch"
        return m

    def _address_grids(self, m: Module) -> tuple[Signal, Signal]:
        """The row and column registers, which all the grids share."""
        indicators = self._machine.panel.indicators
        grids = {name: grid for name, grid in indicators.items() if isinstance(grid, Grid)}
        rows = max((grid.rows for grid in grids.values()), default=1)
        columns = max((grid.columns for grid in grids.values()), default=1)
        row = Signal(range(rows))
        column = Signal(range(columns))
        for name in grids:
            port = self._machine.port(name)
            m.d.comb += port.row.eq(Mux(self.grid_read.en, self.grid_read.row, row))
            m.d.comb += port.column.eq(Mux(self.grid_read.en, self.grid_read.column, column))
        return row, column

    def _indicators(self) -> dict[str, Value]:
        """What the probes see of each. For a large number, that is its magnitude and then its sign."""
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
        pairs = [level[start : start + 2] for start in range(0, len(level), 2)]
        level = [Mux(choice, pair[1], pair[0]) if len(pair) == 2 else pair[0] for pair in pairs]
    return level[0] if level else Value.cast(0)


def _doubled(digits: Value, carry: Value) -> Value:
    """Twice a binary-coded decimal number, plus `carry`: one step of "double dabble", as tables with no adder."""
    # Twice a digit is even, so its bit 0 is free for the carry from below. Bit 4 is the carry upwards.
    doubles = {}
    for value in range(10):
        tens, units = divmod(2 * value, 10)
        doubles[value] = (tens << 4) | units

    bits = [carry]
    for place in range(len(digits) // 4):
        digit = digits.word_select(place, 4)
        for bit in range(1, 5):
            values_that_set_it = [value for value, double in doubles.items() if (double >> bit) & 1]
            bits.append(digit.matches(*values_that_set_it))
    return Cat(bits)
