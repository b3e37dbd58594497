"""Lowers `Print`, `Assert` and `Assume` to outputs that an engine can watch.

Each has an output that counts how often it has spoken, and outputs that hold its arguments from the last time.
So one that is silent costs no more than a register that does not change.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..logic import add, and_, bits, concat, const, equal, mux, not_
from ..netlist import Edge, Update
from ..nodes import WORD, Node, Register
from .context import Context
from .nets import Scope
from .rtlil import Cell, place_of, text, width_of

COUNT_BITS = 8
_FIELD = re.compile(
    r"\{\{|\}\}|\{(?P<bits>\d+):(?:U|(?P<align>[<>=])(?P<fill>.)(?P<width>\d*)(?P<base>[bodhHc])"
    r"(?P<sign>[-+ ]?)(?P<prefix>#?)(?P<grouping>_?)(?P<signed>[su]?))\}",
    re.DOTALL,
)


@dataclass(frozen=True)
class Message:
    """It speaks whenever the output named `count` changes."""

    kind: str  # It is a `print`, or an `assert` or `assume` that has failed.
    place: str
    count: str
    arguments: tuple[str, ...]  # The names of outputs, the lowest word first.
    template: str  # In Yosys's notation.

    def text(self, output: Callable[[str], int]) -> str:
        """What it said last, given a function that reads an output."""
        remaining = sum(output(name) << WORD * index for index, name in enumerate(self.arguments))

        def fill_in(field: re.Match[str]) -> str:
            nonlocal remaining
            if not field["bits"]:
                return field[0][0]
            remaining, value = divmod(remaining, 1 << int(field["bits"]))
            return _formatted(value, field)

        return _FIELD.sub(fill_in, self.template)


def _formatted(value: int, field: re.Match[str]) -> str:
    width = int(field["bits"])
    if not field["base"]:
        return chr(value) if value < 0x110000 else "\N{REPLACEMENT CHARACTER}"
    if field["base"] == "c":
        string = value.to_bytes(width // 8).replace(b"\0", b"").decode(errors="replace")
        return format(string, field.expand(r"\g<fill>\g<align>\g<width>"))
    if field["signed"] == "s" and value >> width - 1:
        value -= 1 << width
    base = {"h": "x", "H": "X"}.get(field["base"], field["base"])
    return format(value, field.expand(r"\g<fill>\g<align>\g<sign>\g<prefix>\g<width>\g<grouping>") + base)


def lower_message(context: Context, scope: Scope, cell: Cell, name: str) -> Message:
    netlist = context.netlist
    count, said = Register(COUNT_BITS, name=name), Register(width_of(cell.ports["ARGS"]) + 1, name=name)
    words = {
        f"{name}.{low // WORD}": bits(said, low, min(WORD, said.width - 1 - low))
        for low in range(0, said.width - 1, WORD)
    }

    def connect() -> None:
        netlist.outputs |= {name: count, **words}
        speaks = scope.value(cell.ports["EN"])
        if "A" in cell.ports:
            speaks = and_(speaks, not_(scope.value(cell.ports["A"])))
        arguments = scope.value(cell.ports["ARGS"])
        saying: Node = concat([arguments, const(1, 1)])
        if cell.number("TRG_ENABLE"):
            edge = Edge(scope.value(cell.ports["TRG"]), bool(cell.number("TRG_POLARITY")))
            netlist.updates.append(Update(said, mux(speaks, saying, said), edge))
        else:  # It speaks when it is switched on or its arguments change. The top bit of `said` is whether it is on.
            edge, silent = None, concat([bits(said, 0, arguments.width), const(0, 1)])
            netlist.updates.append(Update(said, mux(speaks, saying, silent), None))
            speaks = and_(speaks, not_(equal(saying, said)))
        netlist.updates.append(Update(count, mux(speaks, add(count, const(1, COUNT_BITS)), count), edge))

    context.later(connect)
    return Message(kind_of(cell), place_of(cell.attributes), name, tuple(words), text(cell.parameters["FORMAT"]))


def kind_of(cell: Cell) -> str:
    return text(cell.parameters.get("FLAVOR", '"print"'))
