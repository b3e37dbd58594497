"""Compiles a panel's picture into the printer's bytecode."""

from collections.abc import Iterator, Sequence

from amaranth import Shape

from ..panel import Grid, Look, Number, Scalar
from ..panel.captions import CaptionTable
from ..panel.picture import Field, Picture
from .bytecode import KIND_BITS, ROW, TEST, Assembler, Op, Step, link
from .protocol import FRAME_END, FRAME_START, LINE_END, SETTLED, TICKED

# What a probe bit is taken from: an indicator's name, or one of the printer's own registers.
ROW_NUMBER, COLUMN_NUMBER, DIGITS = "row number", "column number", "decimal digits"


def is_large(indicator: Scalar) -> bool:
    """Whether a number goes through the decimal converter, with its sign and magnitude as probes.

    A smaller one is cheaper as a decision diagram for each character.
    """
    return isinstance(indicator, Number) and Shape.cast(indicator.shape).width > 7 and not indicator.flush_left


class Program:
    """`words` of `width` bits that print the screen, or a mark. TEST n reads bit `probes[n]`."""

    def __init__(self, picture: Picture) -> None:
        self._code = code = Assembler()
        self._numbers: dict[tuple[str, int], int] = {}
        self._loops: dict[str, Step] = {}  # One loop prints every row of a grid,
        self._after_rows: dict[str, dict[int, Step]] = {}  # and goes back by the row's number.
        self.digits = 0  # How many the decimal converter needs.

        end = step = code.do(Op.END)
        for piece in reversed(list(_pieces(picture))):
            step = code.text(piece, step) if isinstance(piece, str) else self._field(piece, step)
        for field in picture.fields:
            if isinstance(field.indicator, Grid) and field.row == 0:
                self._close_loop(field.name, field.indicator)

        entries = [step, *(code.text(mark.decode(), end) for mark in (TICKED, SETTLED))]
        self.probes = list(self._numbers)
        self.width, self.words = _link_narrowest(entries, len(self.probes))

    def _probes(self, source: str, width: int, start: int = 0) -> list[int]:
        """The probe numbers for these bits of `source`. A bit gets its number when it is first asked for."""
        bits = range(start, start + width)
        return [self._numbers.setdefault((source, bit), len(self._numbers)) for bit in bits]

    def _field(self, field: Field, then: Step) -> Step:
        if isinstance(field.indicator, CaptionTable):
            return self._caption(field.indicator, then)
        if not isinstance(field.indicator, Grid):
            return self._scalar(field.name, field.indicator, then)
        self._after_rows.setdefault(field.name, {})[field.row] = then
        return self._code.step(ROW, field.row, self._loops.setdefault(field.name, Step()))

    def _caption(self, caption: CaptionTable, then: Step) -> Step:
        """A decision diagram on the bits of all its sources, the first source first."""
        steps = {case: self._code.text(look.painted, then) for case, look in caption.looks.items()}
        for name, source in reversed(caption.sources.items()):
            bits = Shape.cast(source.shape).width
            is_signed_apart = is_large(source) and min(source.raws) < 0
            probes = self._probes(name, bits + is_signed_apart)
            choices: dict[tuple[int, ...], dict[int, Step]] = {}
            for (*earlier, raw), step in steps.items():
                probed = raw
                if is_signed_apart and raw < 0:
                    probed = (1 << bits) | abs(raw)
                choices.setdefault(tuple(earlier), {})[probed] = step
            steps = {earlier: self._code.choose(probes, cases) for earlier, cases in choices.items()}
        return steps[()]

    def _close_loop(self, name: str, grid: Grid) -> None:
        """Fills in a grid's loop: a cell, and then either the gap and the next cell, or what follows this row."""
        code, loop = self._code, self._loops[name]
        rows = self._probes(ROW_NUMBER, (grid.rows - 1).bit_length())
        step = code.choose(rows, self._after_rows[name])
        again = code.do(Op.NEXT_COLUMN, code.text(grid.gap.painted, loop))
        last = grid.columns - 1
        for bit in range(last.bit_length()):  # The last column is the first with all of these bits set.
            if (last >> bit) & 1:
                (probe,) = self._probes(COLUMN_NUMBER, 1, bit)
                step = code.branch(probe, again, step)
        loop.then = self._scalar(name, grid.cell, step)

    def _scalar(self, name: str, indicator: Scalar, then: Step) -> Step:
        code, bits = self._code, Shape.cast(indicator.shape).width
        if not isinstance(indicator, Number):
            cases = {raw: code.text(indicator.look(raw).painted, then) for raw in indicator.raws}
            return code.choose(self._probes(name, bits), cases)
        if is_large(indicator):
            then = self._decimal(name, indicator, then)
        else:
            for place in reversed(range(indicator.width)):
                cases = {raw: code.text(indicator.look(raw).text[place], then) for raw in indicator.raws}
                then = code.choose(self._probes(name, bits), cases)
        return code.text(indicator.paint, then)

    def _decimal(self, name: str, number: Number, then: Step) -> Step:
        """Shifts the magnitude into the converter, top bit first, and prints from the first digit that is not 0."""
        code, bits = self._code, Shape.cast(number.shape).width
        largest = max(abs(number.raws[0]), abs(number.raws[-1]))
        places = len(str(largest))
        self.digits = max(self.digits, places)
        # `whole` prints the number if its digits above `place` are all zero.
        has_own_zero = 0 in number.raws and number.zero != "0"
        whole = code.text(number.look(0).text, then) if has_own_zero else None
        for place in range(places):
            digit = self._probes(DIGITS, 4, 4 * place)
            then = code.choose(digit, {value: code.text(str(value), then) for value in range(10)})
            blanks = number.width - place - 1
            from_here = code.text(" " * blanks, then)
            if number.raws[0] < 0 and blanks:
                negative = code.text("-".rjust(blanks), then)
                (sign,) = self._probes(name, 1, bits)
                from_here = code.branch(sign, from_here, negative)
            if_zero = whole or from_here
            whole = code.choose(digit, {0: if_zero} | dict.fromkeys(range(1, 10), from_here))
        for probe in self._probes(name, bits):
            whole = code.step(TEST, probe, code.do(Op.SHIFT_IN, whole))
        return code.do(Op.CLEAR_DIGITS, whole)


def _link_narrowest(entries: Sequence[Step], probes: int) -> tuple[int, list[int]]:
    """The least width at which a TEST can name every probe and a JUMP every address, and the words at that width."""
    width = 8
    while True:
        words = link(entries, width)
        probe_bits = width - KIND_BITS + 1
        address_bits = 2 * width - KIND_BITS
        if probes <= 2**probe_bits and len(words) <= 2**address_bits:
            return width, words
        width += 1


def _pieces(picture: Picture) -> Iterator[str | Field]:
    """One frame, with no colour code that is already in force."""
    paint = None
    for number, line in enumerate(picture.lines):
        yield LINE_END if number else FRAME_START
        for piece in line:
            if isinstance(piece, Look):
                yield piece.text if piece.paint == paint else piece.painted
                paint = piece.paint or paint
            else:
                yield piece
                paint = None
    yield FRAME_END
