"""The wires of a flattened design, and what drives their bits.

A driver is lowered when it is first read, so nodes are made from their true operands and fold at once. Only a driver
that is read while it is being lowered gets a `Wire`, and the `wires` pass decides whether that is a true loop.

Everything can be read in two ways: for its `LEVEL`, or for the mask of the bits that are `DRIVEN` and not z.
So `enable ? data : 1'bz` has the level `data`, and is driven by `enable ? 1 : 0`. Either reading is None
where the source says that it does not matter, and a multiplexer then drops that arm.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from ..logic import and_, bits, concat, const, mux, not_, or_
from ..nodes import Node, Wire
from .rtlil import Attributes, Bits, Chunk, Declaration, Module, cut, number, ones_of, place_of, width_of


class Reading(Enum):
    LEVEL = auto()
    DRIVEN = auto()


LEVEL, DRIVEN = Reading
_DRIVEN_DIGITS = str.maketrans("0xz", "110")


class Driver:
    """`lower` gives either reading of its `width` bits."""

    def __init__(self, width: int, lower: Callable[[Reading], Node | None], attributes: Attributes) -> None:
        self.width, self._lower, self._attributes = width, lower, attributes
        self._level: Node | None = None
        self._is_lowered = self._is_lowering = False
        self._stand_in: Wire | None = None
        self._driven: Node | None = None
        self._knows_driven = False

    def read(self, reading: Reading) -> Node | None:
        if reading is DRIVEN:
            if not self._knows_driven:
                self._knows_driven = True
                self._driven = const(-1, self.width)  # For a loop to find.
                self._driven = self._lower(DRIVEN)
            return self._driven
        if self._is_lowered:
            return self._level
        if self._is_lowering:
            self._stand_in = self._stand_in or Wire(self.width, place_of(self._attributes))
            return self._stand_in
        self._is_lowering = True
        self._level = self._lower(LEVEL)
        self._is_lowered = True
        if self._stand_in:
            self._stand_in.driver = self._level
        return self._level


def firm_driver(width: int, lower: Callable[[], Node], attributes: Attributes) -> Driver:
    """One that is never z."""
    all_bits = const(-1, width)
    return Driver(width, lambda reading: lower() if reading is LEVEL else all_bits, attributes)


def node_driver(level: Node, driven: Node | None = None) -> Driver:
    readings = {LEVEL: level, DRIVEN: driven or const(-1, level.width)}
    return Driver(level.width, readings.get, {})


def choose(condition: Node, if_set: Node | None, if_clear: Node | None) -> Node | None:
    return mux(condition, if_set, if_clear) if if_set and if_clear else if_set or if_clear


class Piece(NamedTuple):
    """`width` bits of a net from `low` up, which are those of `driver` from `offset` up."""

    low: int
    width: int
    driver: Driver
    offset: int = 0

    def read(self, low: int, width: int, reading: Reading) -> Node | None:
        whole = self.driver.read(reading)
        return whole and bits(whole, self.offset + low - self.low, width)


class Net:
    """One wire of one instance of a module."""

    def __init__(self, declaration: Declaration) -> None:
        self.declaration = declaration
        self.drivers: list[Piece] = []
        self._pieces: list[Piece] = []  # In order, with no gap or overlap.
        self._lows: list[int] = []

    @property
    def init(self) -> int:
        return number(self.declaration.attributes.get("init", "0"))

    def read(self, low: int, width: int, reading: Reading) -> Node | None:
        if not self._pieces:
            self._pieces = self._disjoint_pieces()
            self._lows = [piece.low for piece in self._pieces]
        if len(self._pieces) == 1:
            return self._pieces[0].read(low, width, reading)
        parts = []
        for piece in self._pieces[bisect_right(self._lows, low) - 1 : bisect_right(self._lows, low + width - 1)]:
            start, stop = max(low, piece.low), min(low + width, piece.low + piece.width)
            parts.append((piece.read(start, stop - start, reading), stop - start))
        return _join(parts)

    def _disjoint_pieces(self) -> list[Piece]:
        if len(self.drivers) == 1 and self.drivers[0].width == self.declaration.width:
            return self.drivers
        borders = {0, self.declaration.width}
        for piece in self.drivers:
            borders |= {piece.low, piece.low + piece.width}
        lows = sorted(borders)
        sharing: list[list[Piece]] = [[] for _ in lows]
        for piece in self.drivers:
            for index in range(bisect_right(lows, piece.low), bisect_right(lows, piece.low + piece.width)):
                sharing[index - 1].append(piece)
        return [self._piece(low, high - low, sharing[index]) for index, (low, high) in enumerate(pairwise(lows))]

    def _piece(self, low: int, width: int, drivers: list[Piece]) -> Piece:
        if len(drivers) == 1:
            return Piece(low, width, drivers[0].driver, drivers[0].offset + low - drivers[0].low)
        if not drivers:
            floats = self.declaration.direction in ("input", "inout")
            return Piece(low, width, node_driver(const(self.init >> low, width), const(0, width) if floats else None))

        def bus(reading: Reading) -> Node:
            value = nothing = const(0, width)
            for piece in drivers:
                driven = piece.read(low, width, DRIVEN) or nothing
                level = piece.read(low, width, reading) or nothing
                value = or_(value, and_(level, driven))
            return value

        return Piece(low, width, Driver(width, bus, self.declaration.attributes))


def overlay(under: Node, over: Node, mask: Node) -> Node:
    """`over` in the bits of `mask`, and `under` in the rest."""
    if mask.width == 1:
        return mux(mask, over, under)
    return or_(and_(over, mask), and_(under, not_(mask)))


class Scope:
    """One instance of a module."""

    def __init__(self, module: Module, path: tuple[str, ...], parent: "Scope | None" = None) -> None:
        self.module, self.path, self.parent = module, path, parent
        self.nets = {name: Net(declaration) for name, declaration in module.wires.items()}
        self.inouts: dict[str, tuple[Scope, list[Chunk]]] = {}  # Ports that are the parent's bits, one by one.
        self.ports: dict[str, tuple[Scope, Bits]] = {}  # What each is connected to in the parent.
        self.pins: dict[str, Net] = {}  # What is seen on each port of the top that the world may drive.

    def drive(self, target: Bits, driver: Driver, offset: int = 0) -> None:
        for chunk in target:
            if chunk.wire in self.inouts:
                parent, outside = self.inouts[chunk.wire]
                parent.drive(outside[chunk.low : chunk.low + chunk.width], driver, offset)
            elif chunk.wire and chunk.width:
                self.nets[chunk.wire].drivers.append(Piece(chunk.low, chunk.width, driver, offset))
            offset += chunk.width

    @property
    def top(self) -> "Scope":
        return self.parent.top if self.parent else self

    def pin_of(self, bit: Chunk) -> Chunk | None:
        """The bit of a port of the top that this is plainly wired to."""
        wired = [Chunk(bit.wire, bit.low, 1)] if bit.wire else []
        for wire, low, *_ in wired:
            if wire in self.ports:
                parent, outside = self.ports[wire]
                return parent.pin_of(cut(outside, low, 1)[0]) if low < width_of(outside) else None
            if not self.path and self.nets[wire].declaration.direction:
                return Chunk(wire, low, 1)
            wired += [other for other in self._joined_to(wire, low) if other.wire and other not in wired]
        return None

    def _joined_to(self, wire: str, low: int) -> Iterator[Chunk]:
        for target, value in self.module.connections:
            for near, far in (target, value), (value, target):
                offset = 0
                for chunk in near:
                    if chunk.wire == wire and 0 <= low - chunk.low < chunk.width:
                        yield from cut(far, offset + low - chunk.low, 1)
                    offset += chunk.width

    def read(self, signal: Bits, reading: Reading) -> Node | None:
        if len(signal) == 1:
            return self._read_chunk(signal[0], reading)
        return _join([(self._read_chunk(chunk, reading), chunk.width) for chunk in signal])

    def value(self, signal: Bits) -> Node:
        """The level, with 0 where it does not matter."""
        return self.read(signal, LEVEL) or const(0, sum(chunk.width for chunk in signal))

    def _read_chunk(self, chunk: Chunk, reading: Reading) -> Node | None:
        if chunk.wire and chunk.width:
            net = self.pins.get(chunk.wire) or self.nets[chunk.wire]
            return net.read(chunk.low, chunk.width, reading)
        if reading is DRIVEN:
            return const(ones_of(chunk.digits.translate(_DRIVEN_DIGITS)), chunk.width)
        return const(ones_of(chunk.digits), chunk.width) if chunk.digits.strip("xz") else None


def _join(parts: list[tuple[Node | None, int]]) -> Node | None:
    """Of parts with their widths."""
    if not any(part for part, _ in parts):
        return None
    return concat([part or const(0, width) for part, width in parts])
