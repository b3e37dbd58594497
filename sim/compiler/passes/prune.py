"""Removes the state that never changes, and the state that no output depends on.

A CPU built without interrupts still has `irq <= reset ? 0 : irq`. That register starts at 0 and can only
take 0, so it becomes the constant. The logic behind `if (irq)` folds away, and so does what only it read.
"""

from collections import defaultdict
from dataclasses import replace

from ..logic import const, is_const
from ..netlist import EVERY_CYCLE, Netlist, Update, Write, reads_of, state_of
from ..nodes import Node, Op, cone
from ..trees import leaves


def prune(netlist: Netlist) -> Netlist:
    while True:
        netlist, read = _without_dead_state(netlist)
        changing = {update.register for update in netlist.updates if _can_change(update)}
        outside = {*netlist.inputs.values(), *netlist.oscillators, EVERY_CYCLE.clock}
        fixed = {node for node in read if node.op is Op.STATE} - changing - outside
        if not fixed:
            return netlist
        netlist = netlist.substitute({register: const(register.number, register.width) for register in fixed})


def _can_change(update: Update) -> bool:
    register = update.register
    if update.edge and update.edge.clock.op is Op.CONST:
        return False
    return not all(leaf is register or is_const(leaf, register.number) for leaf in leaves(update.value))


def _without_dead_state(netlist: Netlist) -> tuple[Netlist, set[Node]]:
    """Also returns every node that is still read."""
    changers: dict[Node, list[Update | Write]] = defaultdict(list)
    for part in netlist.parts:
        changers[state_of(part)].append(part)
    read: set[Node] = set()
    roots = list(netlist.outputs.values())
    while roots:
        found = [node for node in cone(roots, stop=read.__contains__) if node not in read]
        read.update(found)
        parts = [part for node in found for part in changers.get(node, ())]
        roots = [root for part in parts for root in reads_of(part)]
    updates = [update for update in netlist.updates if update.register in read]
    writes = [write for write in netlist.writes if write.memory in read and not is_const(write.enable, 0)]
    return replace(netlist, updates=updates, writes=writes), read
