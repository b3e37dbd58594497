"""What the steps of lifting share: gates, flip-flops, and words taken apart."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from ...logic import and_, bits, const, mux, not_, or_, sign_extend, xor
from ...netlist import ClockGate, Netlist, Update
from ...nodes import Node, Op, cone
from ...trials import GATES

Literal = tuple[Node, bool]  # A bit and a level.
FlipFlops = dict[Node, list[Update]]  # The clocked update comes last, after any asynchronous one.


def is_gate(node: Node) -> bool:
    return node.width == 1 and node.op in GATES


def gate_cone(roots: Iterable[Node]) -> list[Node]:
    """The gates behind the roots, and the bits that those read."""
    return cone(roots, stop=lambda node: not is_gate(node))


def without_not(node: Node) -> tuple[Node, bool]:
    """The node behind an inverter, and whether there was one."""
    return (node.args[0], True) if node.op is Op.NOT else (node, False)


def inverted_if(condition: bool, node: Node) -> Node:
    return not_(node) if condition else node


def bits_of(word: Node) -> list[Node]:
    parts = word.args if word.op is Op.CONCAT else [word]
    return [bits(part, index, 1) for part in parts for index in range(part.width)]


def flip_flops_of(netlist: Netlist) -> FlipFlops:
    updates: FlipFlops = defaultdict(list)
    for update in sorted(netlist.updates, key=lambda update: update.edge is not None):
        if update.register.width == 1:
            updates[update.register].append(update)
    return {register: own for register, own in updates.items() if own[-1].edge and not isinstance(register, ClockGate)}


def supports(nodes: Iterable[Node]) -> dict[Node, int]:
    """For each node of a `gate_cone`, the set of bits that it reads in the end, as a number with a bit for each."""
    found: dict[Node, int] = {}
    leaves = 0
    for node in nodes:
        support = 0
        if is_gate(node):
            for arg in node.args:
                support |= found[arg]
        elif node.op is not Op.CONST:
            support, leaves = 1 << leaves, leaves + 1
        found[node] = support
    return found


def readers_of(lanes: Sequence[Node], nodes: list[Node]) -> dict[Node, int]:
    """For each node of the lanes' `gate_cone`, the set of lanes that read it, as a number with a bit for each."""
    readers = dict.fromkeys(nodes, 0)
    for index, lane in enumerate(lanes):
        readers[lane] |= 1 << index
    for gate in filter(is_gate, reversed(nodes)):
        for arg in gate.args:
            readers[arg] |= readers[gate]
    return readers


def under_common_choices(lanes: Sequence[Node], make: Callable[[Sequence[Node]], Node]) -> Node:
    """The word that `make` gives for the lanes, but with the enables and resets that they all share kept on top."""
    if all(lane.op is Op.MUX and lane.args[0] is lanes[0].args[0] for lane in lanes):
        arms = [[lane.args[side] for lane in lanes] for side in (1, 2)]
        if any(all(not is_gate(without_not(bit)[0]) for bit in arm) for arm in arms):
            return mux(lanes[0].args[0], *(under_common_choices(arm, make) for arm in arms))
    return make(lanes)


def wide_gate(op: Op, args: Sequence[Node]) -> Node:
    """A gate on words. An operand of one bit is a control, which becomes a choice, so that work can be left undone."""
    width = max(arg.width for arg in args)
    words = [sign_extend(arg, width) for arg in args]
    if op is Op.NOT:
        return not_(*args)
    if op is Op.MUX:
        if args[0].width == 1:
            return mux(args[0], *words[1:])
        return xor(words[2], and_(words[0], xor(*words[1:])))
    narrow, wide = sorted(args, key=lambda arg: arg.width)
    if narrow.width == 1 and op is Op.AND:
        return mux(narrow, wide, const(0, width))
    if narrow.width == 1 and op is Op.OR:
        return mux(narrow, const(-1, width), wide)
    return {Op.AND: and_, Op.OR: or_, Op.XOR: xor}[op](*words)
