"""Spares a recording engine most of its looks at the grids, each of which costs as much as hundreds of ticks."""

from collections.abc import Mapping

from ...hdl.panel import Grid, Machine
from ..compiler.logic import FALSE, all_of, and_, any_of, equal, not_, or_, xor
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

    def changed(node: Node) -> Node:
        before = Register(node.width)
        netlist.updates.append(Update(before, node, edge))
        return not_(equal(before, node))

    shown: set[Node] = set()
    for name, indicator in machine.panel.indicators.items():
        if isinstance(indicator, Grid):
            shown |= _behind_cell(design.signals[(f"panel.{name}.cell",)].node, next_values)
        else:
            shown.add(design.signals[(f"panel.{name}",)].node)
    changes = [changed(node) for node in cone(shown) if node in shown and node.op is not Op.MEMORY]
    changes += [write.enable for write in netlist.writes if write.memory in shown]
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


def _behind_cell(cell: Node, next_values: Mapping[Node, Node]) -> set[Node]:
    """The registers and memories that a cell reads, now or a cycle before."""
    earlier = [next_values[node] for node in cone([cell]) if node in next_values]
    return {node for node in cone([cell, *earlier]) if not node.args and node.op is not Op.CONST}
