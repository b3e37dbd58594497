"""The words that a netlist is made of. `logic` has the functions that make them."""

import gc
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from itertools import count
from operator import attrgetter
from weakref import WeakValueDictionary

WORD = 64  # The widest node that the back end takes. The `wide` pass cuts up the rest.


class Op(Enum):
    """Every value is unsigned. Unless it says otherwise here, operands are as wide as the result, which wraps."""

    CONST = auto()  # Its `number`.
    STATE = auto()  # A `Register`.
    MEMORY = auto()  # A `Memory`, which only READ may take.
    WIRE = auto()  # A `Wire`.
    READ = auto()  # A memory and an address.
    NOT = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    ADD = auto()
    SUB = auto()
    MUL = auto()
    DIV = auto()  # By 0 it gives 0,
    MOD = auto()  # and so does this.
    SHL = auto()  # By an amount of any width.
    SHR = auto()
    EQ = auto()  # One bit, of two operands of one width.
    LT = auto()
    PARITY = auto()  # One bit.
    MUX = auto()  # A one-bit condition, the value if it is 1, and the value if it is 0.
    SLICE = auto()  # From bit `number` of its operand up.
    CONCAT = auto()  # The lowest part first.
    SEXT = auto()  # Its operand, with the top bit repeated.


_serials = count()


class Node:
    """A value of `width` bits. It never changes, and equal nodes are one object, so `is` compares them."""

    __slots__ = ("__weakref__", "args", "number", "op", "serial", "width")

    def __init__(self, op: Op, width: int, args: tuple["Node", ...] = (), number: int = 0) -> None:
        self.op = op
        self.width = width
        self.args = args
        self.number = number
        self.serial = next(_serials)  # Greater than those of its operands.

    @property
    def ones(self) -> int:
        return (1 << self.width) - 1

    def __repr__(self) -> str:
        operands = " ".join(f"n{arg.serial}" for arg in self.args)
        return f"n{self.serial}:{self.width}={self.op.name}({operands or self.number})"


class Register(Node):
    """Holds `number` at power-on, and changes by a netlist's updates. An input is one that only the host changes."""

    __slots__ = ("name",)

    def __init__(self, width: int, init: int = 0, name: str = "") -> None:
        super().__init__(Op.STATE, width, number=init)
        self.name = name


class Memory(Node):
    """A word for each address of `address_width` bits. Those past the end of `contents` start at 0."""

    __slots__ = ("address_width", "contents")

    def __init__(self, width: int, address_width: int, contents: Iterable[int] = ()) -> None:
        super().__init__(Op.MEMORY, width)
        self.address_width = address_width
        self.contents = list(contents)


class Wire(Node):
    """Lets a front end use a value before it has met its `driver`. Without one it reads 0.

    `place` says where it is in the source, for messages. The `wires` pass removes them all.
    """

    __slots__ = ("driver", "place")

    def __init__(self, width: int, place: str = "") -> None:
        super().__init__(Op.WIRE, width)
        self.driver: Node | None = None
        self.place = place


_interned: WeakValueDictionary[tuple[int, int, tuple[Node, ...], int], Node] = WeakValueDictionary()
by_serial: Callable[[Node], int] = attrgetter("serial")


def intern(op: Op, width: int, args: tuple[Node, ...] = (), number: int = 0) -> Node:
    """The one node that is just this."""
    key = id(op), width, args, number
    node = _interned.get(key)
    if node is None:
        node = _interned[key] = Node(op, width, args, number)
    return node


def as_signed(raw: int, width: int) -> int:
    """What `width` bits stand for in two's complement."""
    is_negative = raw >> (width - 1)
    return raw - 2**width if is_negative else raw


def cone(roots: Iterable[Node], stop: Callable[[Node], bool] | None = None) -> list[Node]:
    """The roots and all that they read, each after its operands. It does not look behind a node where `stop` holds."""
    seen = set(roots)
    waiting = list(seen)
    while waiting:
        node = waiting.pop()
        if stop is None or not stop(node):
            for arg in node.args:
                if arg not in seen:
                    seen.add(arg)
                    waiting.append(arg)
    return sorted(seen, key=by_serial)


@contextmanager
def compiling(frames: int = 200_000) -> Iterator[None]:
    """Sets Python up for a pass.

    Logic can be thousands of nodes deep, and the passes are clearest as recursions. The cycle collector would take
    a quarter of the time, going over nodes that are all in use.
    """
    limit, was_collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(limit, frames))
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        if was_collecting:
            gc.enable()
