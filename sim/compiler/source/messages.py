"""Lowers `Print`, `$display`, `Assert` and `Assume` to outputs that an engine can watch.

Each has an output that counts how often it has spoken, and outputs that hold its arguments from the last time.
So one that is silent costs no more than a register that does not change.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..logic import TRUE, add, all_of, and_, bits, concat, const, equal, mux, not_
from ..netlist import EVERY_CYCLE, Edge, Netlist, Update
from ..nodes import WORD, Node, Register, as_signed
from .context import Context
from .nets import Scope
from .rtlil import Cell, place_of, text, width_of

COUNT_BITS = 8
TIMES = ("t", "r")  # The bases of `$time` and `$realtime`.
_FIELD = re.compile(
    r"\{\{|\}\}|\{(?P<bits>\d+):(?:U|(?P<align>[<>=])(?P<fill>.)(?P<width>\d*)(?P<base>[bodhHctr])"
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
    time: str  # The output that has the cycle in which it spoke, if it shows `$time`.

    def text(self, output: Callable[[str], int]) -> str:
        """What it said last, given a function that reads an output."""
        remaining = sum(output(name) << WORD * index for index, name in enumerate(self.arguments))

        def fill_in(field: re.Match[str]) -> str:
            nonlocal remaining
            if not field["bits"]:
                return field[0][0]
            if field["base"] in TIMES:
                return _formatted(output(self.time), field)
            remaining, value = divmod(remaining, 1 << int(field["bits"]))
            return _formatted(value, field)

        return _FIELD.sub(fill_in, self.template)


def _formatted(value: int, field: re.Match[str]) -> str:
    width = int(field["bits"])
    if not field["base"]:
        return chr(value) if value < 0x110000 else "\N{REPLACEMENT CHARACTER}"
    if field["base"] == "c":
        string = value.to_bytes((width + 7) // 8).replace(b"\0", b"").decode(errors="replace")
        return format(string, field["fill"] + field["align"].replace("=", ">") + field["width"])
    if field["signed"] == "s":
        value = as_signed(value, width)
    base = {"h": "x", "H": "X", "t": "d", "r": "d"}.get(field["base"], field["base"])
    return format(value, field.expand(r"\g<fill>\g<align>\g<sign>\g<prefix>\g<width>\g<grouping>") + base)


def lower_message(context: Context, scope: Scope, cell: Cell, name: str) -> Message:
    netlist = context.netlist
    count, said = Register(COUNT_BITS, name=name), Register(width_of(cell.ports["ARGS"]) + 1, name=name)
    words = {
        f"{name}.{low // WORD}": bits(said, low, min(WORD, said.width - 1 - low))
        for low in range(0, said.width - 1, WORD)
    }
    template = text(cell.parameters["FORMAT"])
    time = f"{name}.time" if any(field["base"] in TIMES for field in _FIELD.finditer(template)) else ""

    def connect() -> None:
        netlist.outputs |= {name: count, **words}
        edge, is_active = _trigger(scope, cell)
        speaks = and_(scope.value(cell.ports["EN"]), is_active)
        if "A" in cell.ports:
            speaks = and_(speaks, not_(scope.value(cell.ports["A"])))
        arguments = scope.value(cell.ports["ARGS"])
        saying: Node = concat([arguments, const(1, 1)])
        if cell.number("TRG_ENABLE"):
            if edge is None:  # In an `initial` block.
                speaks = and_(speaks, equal(count, const(0, COUNT_BITS)))
            netlist.updates.append(Update(said, mux(speaks, saying, said), edge))
        else:  # It speaks when it is switched on or its arguments change. The top bit of `said` is whether it is on.
            silent = concat([bits(said, 0, arguments.width), const(0, 1)])
            netlist.updates.append(Update(said, mux(speaks, saying, silent), None))
            speaks = and_(speaks, not_(equal(saying, said)))
        netlist.updates.append(Update(count, mux(speaks, add(count, const(1, COUNT_BITS)), count), edge))
        if time:
            netlist.outputs[time] = _cycle_of(netlist, speaks, edge)

    context.later(connect)
    return Message(kind_of(cell), place_of(cell.attributes), name, tuple(words), template, time)


def _trigger(scope: Scope, cell: Cell) -> tuple[Edge | None, Node]:
    """The clock, and whether the block is out of its asynchronous resets. Yosys has dropped their branches."""
    signals = scope.value(cell.ports["TRG"])
    edges = []
    for bit in range(signals.width):
        is_rising = cell.number("TRG_POLARITY") >> bit & 1
        edges.append(Edge(bits(signals, bit, 1), bool(is_rising)))
    if len(edges) < 2:
        return edges[0] if edges else None, TRUE
    triggers = [trigger for process in scope.module.processes for trigger in process.triggers]
    resets = {scope.value(trigger.signal) for trigger in triggers if trigger.kind in ("high", "low")}
    clock, *others = sorted(edges, key=lambda edge: edge.clock in resets)
    return clock, all_of(not_(edge.clock) if edge.rising else edge.clock for edge in others)


def _cycle_of(netlist: Netlist, speaks: Node, edge: Edge | None) -> Node:
    now, then = Register(WORD), Register(WORD)
    netlist.updates.append(Update(now, add(now, const(1, WORD)), EVERY_CYCLE))
    netlist.updates.append(Update(then, mux(speaks, now, then), edge))
    return then


def kind_of(cell: Cell) -> str:
    return text(cell.parameters.get("FLAVOR", '"print"'))
