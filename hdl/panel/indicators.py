"""What a machine shows. Each value has its own fixed-width text, so a screen can be read back."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from enum import Enum
from typing import Any

from amaranth import Shape
from amaranth.hdl import ShapeLike
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..errors import BadInput
from .look import Look

RawGrid = list[list[int]]
Raw = int | RawGrid  # As the port carries it.
Reading = int | str | list[list[int | str]]  # As users get it.

# The texts, lit and dark, that are taken for a bulb.
BULB_TEXTS = {("(*)", "( )"), ("O", ""), ("o", ""), ("@", "")}


class Fitting(Enum):
    """What a lamp is, and so how the web page draws it."""

    BULB = "bulb"
    COUNTER = "counter"  # A piece that is there or not.
    POINTER = "pointer"
    RELAY = "relay"
    LEVER = "lever"
    SIGN = "sign"  # Its two texts.


class Scalar:
    """An indicator with one value at a time, on a port of `shape`."""

    shape: ShapeLike
    raws: Collection[int]
    width: int

    def look(self, raw: int) -> Look:
        raise NotImplementedError

    def parse(self, text: str) -> int:
        """The raw value that looks like `text`; LookupError or ValueError if there is none."""
        raise NotImplementedError

    def reading(self, raw: int) -> int | str:
        return raw

    def describe(self) -> str:
        raise NotImplementedError

    @property
    def has_spare_values(self) -> bool:
        """Whether its port can carry a value that it cannot show."""
        return len(self.raws) < 1 << int(Shape.cast(self.shape).width)

    def member(self) -> wiring.Member:
        return Out(self.shape)


class _Listed(Scalar):
    """A scalar with few enough values to list the look of each."""

    def __init__(self, shape: ShapeLike, looks: Mapping[int, Look]) -> None:
        self.shape = shape
        self.raws = list(looks)
        self.width = max(len(look.text) for look in looks.values())
        self._looks = {raw: look.padded(self.width) for raw, look in looks.items()}
        self._by_text = {look.text: raw for raw, look in self._looks.items()}
        for raw, look in self._looks.items():
            if self._by_text[look.text] != raw:
                raise BadInput(f"two values both look like {look.text!r}; give each its own text")

    def look(self, raw: int) -> Look:
        return self._looks[raw]

    def parse(self, text: str) -> int:
        return self._by_text[text]


class Lamp(_Listed):
    """One bit: `on` in `colour`, or `off` in grey, unless they are looks.

    On a wired panel it may hang `beside` another lamp.
    Without a `fitting` it is a bulb if its texts are the default, or a round letter and a blank or dot; else a sign.
    """

    def __init__(
        self,
        on: Look | str = "(*)",
        off: Look | str = "( )",
        colour: str = "yellow",
        *,
        beside: str = "",
        fitting: Fitting | None = None,
    ) -> None:
        self.colour, self.beside = colour, beside
        lit = Look(on, colour) if isinstance(on, str) else on
        dark = Look(off, "grey") if isinstance(off, str) else off
        is_bulb = (lit.text, dark.text.strip(" .")) in BULB_TEXTS and not lit.art
        self.fitting = fitting or (Fitting.BULB if is_bulb else Fitting.SIGN)
        super().__init__(1, {0: dark, 1: lit})

    def describe(self) -> str:
        return "lamp: 0 or 1"


class Armature(Lamp):
    """Whether a relay has pulled in."""

    def __init__(self) -> None:
        super().__init__("[#]", "[ ]", "orange", fitting=Fitting.RELAY)


class State(_Listed):
    """One member of an enum, or one of a list of names. Without an entry in `looks` it shows its name."""

    def __init__(self, states: type[Enum] | Sequence[str], looks: Mapping[Any, Look | str] = {}) -> None:
        by_raw: Mapping[int, Enum | str]
        if isinstance(states, type):
            shape: ShapeLike = states
            by_raw = {state.value: state for state in states}
            self.words = {state.value: state.name.lower() for state in states}
        else:
            shape = range(max(2, len(states)))  # So that the port has a bit.
            by_raw = self.words = dict(enumerate(states))

        looks_by_raw = {}
        for raw, state in by_raw.items():
            look = looks.get(state, self.words[raw].replace("_", " "))
            looks_by_raw[raw] = Look(look, "white") if isinstance(look, str) else look
        super().__init__(shape, looks_by_raw)

    def reading(self, raw: int) -> str:
        return self.words[raw]

    def look_of(self, word: str) -> Look:
        """How the state with this reading looks."""
        return next(self.look(raw) for raw in self.raws if self.words[raw] == word)

    def describe(self) -> str:
        return "state: " + ", ".join(self.words.values())


class Number(Scalar):
    """An integer from `least` to `most`, in decimal, with the text `zero` for 0. `flush_left` is for small ones."""

    raws: range

    def __init__(
        self, most: int, *, least: int = 0, colour: str = "cyan", zero: str = "0", flush_left: bool = False
    ) -> None:
        if not -(10**9) < least <= most < 10**9:
            raise BadInput(f"a number needs least <= most, of nine digits at most, not {least} to {most}")
        self.raws = range(least, most + 1)
        self.shape = range(min(least, 0), max(most, 1) + 1)
        self.colour, self.zero, self.flush_left = colour, zero, flush_left
        self.paint = Look("0", colour).paint
        self.width = max(len(str(least)), len(str(most)))
        if 0 in self.raws:
            self.width = max(self.width, len(Look(zero).text))
            if re.fullmatch(r" *-?[1-9]\d* *", zero) and int(zero) in self.raws:
                raise BadInput(f"two values both look like {zero!r}; give zero a text of its own")

    def look(self, raw: int) -> Look:
        text = str(raw) if raw else self.zero
        aligned = text.ljust(self.width) if self.flush_left else text.rjust(self.width)
        return Look(aligned, self.colour)

    def parse(self, text: str) -> int:
        if 0 in self.raws and text.strip() == self.zero.strip():
            return 0
        if int(text) not in self.raws:
            raise ValueError(f"{text!r} is out of range")
        return int(text)

    def describe(self) -> str:
        return f"number: {self.raws[0]} to {self.raws[-1]}"


class Grid:
    """A table of `cell`s, with `gap` between those of a row, read through an address port.

    The port's `cell` shows the one at `row` and `column` a cycle later, provided the machine was not busy.
    In a picture, each `{name}` stands for the next row. Unless `wired`, it is for the screen only.
    `keys` gives, by row and column, what a click on the web page types.
    """

    MOST_ROWS = 32

    def __init__(
        self,
        rows: int,
        columns: int,
        cell: Scalar,
        *,
        gap: str = " ",
        wired: bool = True,
        keys: Callable[[int, int], str] | None = None,
    ) -> None:
        if not (1 <= rows <= self.MOST_ROWS and columns >= 1):
            raise BadInput(f"a grid has 1 to {self.MOST_ROWS} rows and a column, not {rows} by {columns}")
        self.rows, self.columns, self.cell, self.gap = rows, columns, cell, Look(gap, "grey")
        self.wired, self.keys = wired, keys
        self.width = columns * (cell.width + len(gap)) - len(gap)

    def looks(self, row: Sequence[int]) -> list[Look]:
        looks = []
        for raw in row:
            looks += [self.gap, self.cell.look(raw)]
        return looks[1:]

    def parse(self, text: str) -> list[int]:
        starts = range(0, self.width, self.cell.width + len(self.gap.text))
        return [self.cell.parse(text[start : start + self.cell.width]) for start in starts]

    def reading(self, raw: RawGrid) -> list[list[int | str]]:
        return [[self.cell.reading(cell) for cell in row] for row in raw]

    def describe(self) -> str:
        return f"{self.rows} by {self.columns} grid of {self.cell.describe()}"

    def member(self) -> wiring.Member:
        members = {
            "row": In(range(max(2, self.rows))),
            "column": In(range(max(2, self.columns))),
            "cell": self.cell.member(),
        }
        return Out(wiring.Signature(members))


Indicator = Scalar | Grid
