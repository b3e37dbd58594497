"""Spares a recording engine most of its looks at the grids, each of which costs as much as hundreds of ticks."""

from collections.abc import Callable, Mapping
from functools import cache

from ...hdl.panel import Grid, Machine
from ..compiler.logic import FALSE, all_of, and_, any_of, equal, mux, not_, or_, xor
from ..compiler.netlist import Update
from ..compiler.nodes import Node, Op, Register, cone
from ..compiler.source import SourceDesign


def narrow_moments(machine: Machine, design: SourceDesign, scope: tuple[str, ...]) -> None:
    """A rig's output `moment` flips after every tick of a running timer, since the indicators may have changed.

    This makes it flip only if an indicator has, or something that a grid is worked out from.
    """
    netlist = design.netlist
    moment = netlist.outputs["moment"]
    edge = next(update.edge for update in netlist.updates if update.register is moment)
    next_values: dict[Node, Node] = {update.register: update.value for update in netlist.updates}

    @cache
    def changed(node: Node) -> Node:
        if node.op is Op.MEMORY:
            return any_of(write.enable for write in netlist.writes if write.memory is node)
        if node.op is Op.CONST:
            return FALSE
        before = Register(node.width)
        netlist.updates.append(Update(before, node, edge))
        return not_(equal(before, node))

    changes = []
    for name, indicator in machine.panel.indicators.items():
        if isinstance(indicator, Grid):
            cell, row, column = (design.signals[(f"panel.{name}.{part}",)].node for part in ("cell", "row", "column"))
            address = {row: FALSE, column: FALSE}
            registers = [node for node in cone([cell]) if node in next_values]
            earlier = _table_changes([next_values[register] for register in registers], address, changed)
            latched = {node: earlier[next_values[node]] for node in registers if next_values[node] in earlier}
            changes.append(_table_changes([cell], address | latched, changed).get(cell) or changed(cell))
        else:
            changes.append(changed(design.signals[(f"panel.{name}",)].node))
    timing = [design.signals.get((*scope, name)) for name in ("tick", "busy")]

    was_stale, was_resting, flipped = Register(1, init=1), Register(1), Register(1)
    is_stale = any_of([was_stale, *changes])
    # A pipeline may still change a cell after the moment, so the rest lasts until the machine is next at work.
    is_at_work = any_of([FALSE, *(signal.node for signal in timing if signal)])
    is_resting = or_(changed(moment), and_(was_resting, not_(is_at_work)))
    flips = all_of([is_stale, is_resting, not_(netlist.inputs["paused"])])
    netlist.outputs["moment"] = xor(flipped, flips)
    netlist.updates += [
        Update(was_stale, and_(is_stale, not_(flips)), edge),
        Update(was_resting, is_resting, edge),
        Update(flipped, netlist.outputs["moment"], edge),
    ]


def _table_changes(roots: list[Node], known: Mapping[Node, Node], changed: Callable[[Node], Node]) -> dict[Node, Node]:
    """For each node that depends on a grid's address: a bit that is high if it may have changed for some address."""
    tables = dict(known)

    def change_of(node: Node) -> Node:
        return tables.get(node) or changed(node)

    for node in cone(roots):
        if any(operand in tables for operand in node.args):
            if node.op is Op.MUX and node.args[0] not in tables:  # What it does not select does not matter.
                condition, if_set, if_clear = node.args
                tables[node] = or_(changed(condition), mux(condition, change_of(if_set), change_of(if_clear)))
            else:
                tables[node] = any_of(map(change_of, node.args))
    return tables
