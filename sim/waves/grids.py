"""Makes each row of a grid a signal, which can be traced like any other.

A grid shows one cell at a time, at the address on its port. So this adds a scanner to the netlist, with its own copy
of the logic from address to cell, which the machine cannot notice. The scanner has no clock: it takes a step in each
round of unclocked changes, so a whole scan fits between two clock edges: a screen has fewer cells than a cycle may have
rounds. It scans only after something that the grid is worked out from has changed, and only while the machine rests.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from ...hdl.panel import Grid, Machine
from ..compiler.logic import FALSE, TRUE, add, and_, any_of, bits, concat, const, equal, mux, not_, or_, xor
from ..compiler.netlist import Netlist, Update
from ..compiler.nodes import Node, Op, Register, cone
from ..compiler.source import SourceDesign, SourceSignal
from ..probing.wiring import substituted
from .machine_signals import PORT
from .trace import Group
from .traces import Entry


class Table(NamedTuple):
    """A grid as plain logic: `cell` is the one at `row` and `column`, with no delay."""

    row: Node
    column: Node
    cell: Node


def grid_entries(machine: Machine, design: SourceDesign) -> list[Entry]:
    """`design` was read with the machine's `panel_ports` and `own_ports`."""
    tick, busy = (design.signals[(PORT + name,)].node for name in ("tick", "busy"))
    is_resting = not_(or_(tick, busy))
    entries = []
    for name, grid in machine.panel.outputs.items():
        if isinstance(grid, Grid):
            row, column, cell = (design.signals[(f"panel.{name}.{part}",)] for part in Table._fields)
            table = _without_delay(design.netlist, Table(row.node, column.node, cell.node))
            has_changed = _ChangeDetector(design.netlist).of_table(table)
            as_text = _row_reader(grid, cell)
            for number, cells in enumerate(_add_scanner(design.netlist, grid, table, has_changed, is_resting)):
                signal = SourceSignal(cells, False, {})
                entries.append(Entry((f"{name}_row{number}",), signal, Group.GRIDS, as_text=as_text))
    return entries


def _row_reader(grid: Grid, cell: SourceSignal) -> Callable[[int], str]:
    """A row's lowest bit says whether it has been scanned yet. Its cells follow."""
    width, ones = cell.node.width, cell.node.ones
    lows = [1 + column * width for column in range(grid.columns)]

    @cache
    def word(raw: int) -> str:
        return str(grid.cell.reading(cell.number(raw)))

    def text(row: int) -> str:
        if not row & 1:
            return ""
        return ",".join([word((row >> low) & ones) for low in lows])

    return text


def _without_delay(netlist: Netlist, ports: Table) -> Table:
    """A cell may come a cycle after its address. The registers on that path give way to their next values."""
    next_values: dict[Node, Node] = {update.register: update.value for update in netlist.updates if update.edge}
    address = {ports.row, ports.column}
    on_path = {
        node: next_values[node]
        for node in cone([ports.cell])
        if node in next_values and not address.isdisjoint(cone([next_values[node]]))
    }
    return ports._replace(cell=substituted(ports.cell, on_path))


class _ChangeDetector:
    """Makes bits that are high for one round of unclocked changes, when a value has changed."""

    def __init__(self, netlist: Netlist) -> None:
        self._netlist = netlist
        self._of_value = cache(self._watch)

    def of_table(self, table: Table) -> Node:
        """Whether the cell may have changed at any address."""
        addressed: dict[Node, Node] = {table.row: FALSE, table.column: FALSE}
        for node in cone([table.cell]):
            if any(operand in addressed for operand in node.args):
                addressed[node] = self._of_operation(node, addressed)
        return addressed.get(table.cell) or self._of_value(table.cell)

    def _of_operation(self, node: Node, addressed: Mapping[Node, Node]) -> Node:
        changes = [addressed.get(operand) or self._of_value(operand) for operand in node.args]
        if node.op is Op.MUX and node.args[0] not in addressed:  # What it does not select does not matter.
            return or_(changes[0], mux(node.args[0], changes[1], changes[2]))
        return any_of(changes)

    def _watch(self, node: Node) -> Node:
        if node.op is Op.CONST:
            return FALSE
        if node.op is Op.MEMORY:
            return any_of(self._of_value(count) for count in self._count_writes(node))
        before = Register(node.width)
        self._netlist.updates.append(Update(before, node, None))
        return not_(equal(before, node))

    def _count_writes(self, memory: Node) -> list[Register]:
        """For each of its write ports, a bit that flips with each write."""
        counts = []
        for write in self._netlist.writes:
            if write.memory is memory:
                count = Register(1)
                self._netlist.updates.append(Update(count, xor(count, write.enable), write.edge))
                counts.append(count)
        return counts


def _add_scanner(netlist: Netlist, grid: Grid, table: Table, has_changed: Node, is_resting: Node) -> list[Register]:
    """Returns the rows, as `_row_reader` reads them."""

    def follow(register: Register, condition: Node, value: Node) -> None:
        netlist.updates.append(Update(register, mux(condition, value, register), None))

    def count(register: Register, condition: Node, is_last: Node) -> None:
        following = add(register, const(1, register.width))
        follow(register, condition, mux(is_last, const(0, register.width), following))

    row, column = Register(table.row.width), Register(table.column.width)
    cell = substituted(table.cell, {table.row: row, table.column: column})

    is_stale = Register(1, init=1)
    is_scanning = and_(is_stale, is_resting)
    is_last_column = equal(column, const(grid.columns - 1, column.width))
    is_last_row = equal(row, const(grid.rows - 1, row.width))
    ends_row = and_(is_scanning, is_last_column)
    count(column, is_scanning, is_last_column)
    count(row, ends_row, is_last_row)
    follow(is_stale, or_(has_changed, and_(ends_row, is_last_row)), has_changed)

    line = Register(grid.columns * cell.width)  # Cells are shifted in from the top.
    shifted = bits(concat([line, cell]), cell.width, line.width)
    follow(line, is_scanning, shifted)

    # The rows copy from these two, so that they are woken once a row, and not at each step.
    whole_line, whole_row = Register(1 + line.width), Register(row.width)
    follow(whole_line, ends_row, concat([TRUE, shifted]))
    follow(whole_row, ends_row, row)
    rows = [Register(whole_line.width) for _ in range(grid.rows)]
    for number, register in enumerate(rows):
        follow(register, equal(whole_row, const(number, row.width)), whole_line)
    return rows
