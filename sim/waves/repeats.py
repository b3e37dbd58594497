"""Finds the signals that run on by themselves while nobody plays: the tick, chance, and what follows them."""

from collections.abc import Collection, Mapping, Sequence

from ..compiler.logic import TRUE, const, rebuild
from ..compiler.netlist import Netlist
from ..compiler.nodes import Node, Op, Register, cone


def repeating(netlist: Netlist, signals: Collection[Node], tick: Node, controls: Collection[Node]) -> set[Node]:
    """Those of `signals` that follow nothing but the `tick` and free-running registers, while the controls are at 0.

    A register runs free if its value after a tick depends on itself and on nothing else that can change.
    So a relay's travel does not, because its armature stops it.
    """
    inputs = {tick, *controls}
    next_values: dict[Node, Node] = {
        update.register: update.value for update in netlist.updates if update.register not in inputs
    }
    logic = _behind(signals, next_values, inputs)
    next_values = {node: next_values[node] for node in logic if node in next_values}

    undriven = [node for node in logic if isinstance(node, Register) and node not in next_values]
    unused: dict[Node, Node] = {node: const(node.number, node.width) for node in undriven}
    unused |= {node: const(0, node.width) for node in controls}
    still, idle = _still(logic, next_values, unused | {tick: tick})
    at_tick = _folded(logic, still | {tick: TRUE})
    changing = {register: value for register, value in next_values.items() if register not in still}
    reads, reads_at_tick = _sources(idle, tick), _sources(at_tick, tick)
    free = {tick} | {node for node, value in changing.items() if reads_at_tick[at_tick[value]] == {node}}

    def follows(node: Node) -> bool:
        sources = reads[idle[node]]
        return bool(sources) and sources <= free

    while copies := {node for node, value in changing.items() if node not in free and follows(value)}:
        free |= copies
    return set(filter(follows, signals))


def constant_registers(netlist: Netlist) -> dict[Node, Node]:
    """Some registers that no input can change, each with its value."""
    next_values: dict[Node, Node] = {update.register: update.value for update in netlist.updates}
    still, _ = _still(cone([*next_values, *next_values.values()]), next_values, {})
    return still


def _still(
    logic: Sequence[Node], next_values: Mapping[Node, Node], known: Mapping[Node, Node]
) -> tuple[dict[Node, Node], dict[Node, Node]]:
    """What is `known`, with the registers that then keep their first values; and what each node then comes to.

    It supposes that they all do, and gives that up for each that does not, until none is left.
    """
    still: dict[Node, Node] = {register: const(register.number, register.width) for register in next_values}
    while True:
        folded = _folded(logic, {**still, **known})
        moving = [node for node, value in next_values.items() if node in still and folded[value] is not still[node]]
        if not moving:
            return {**still, **known}, folded
        for register in moving:
            del still[register]


def _behind(signals: Collection[Node], next_values: Mapping[Node, Node], inputs: Collection[Node]) -> list[Node]:
    """All that the signals depend on, in any cycle, as far back as the `inputs`. Operands come first."""
    roots = set(signals)
    while True:
        logic = cone(roots, stop=inputs.__contains__)
        needed = {next_values[node] for node in logic if node in next_values}
        if needed <= roots:
            return logic
        roots |= needed


def _folded(logic: Sequence[Node], known: Mapping[Node, Node]) -> dict[Node, Node]:
    """What each node comes to, given those that are `known`."""
    folded: dict[Node, Node] = {}
    for node in logic:
        if node in known:
            folded[node] = known[node]
        else:
            operands = tuple(folded[operand] for operand in node.args)
            folded[node] = node if operands == node.args else rebuild(node, operands)
    return folded


def _sources(folded: Mapping[Node, Node], tick: Node) -> dict[Node, frozenset[Node]]:
    """For each folded node, the registers and memories that it reads, and the tick if it reads that."""
    sources: dict[Node, frozenset[Node]] = {}
    for node in cone(folded.values(), stop=lambda node: node is tick):
        if node is tick or not (node.args or node.op is Op.CONST):
            sources[node] = frozenset([node])
        else:
            sources[node] = frozenset().union(*(sources[operand] for operand in node.args))
    return sources
