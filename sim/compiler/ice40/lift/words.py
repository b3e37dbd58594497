"""Makes registers of flip-flops, and one operation of each row of like gates.

x0 <= go ? a0 & b0 : x0
x1 <= go ? b1 & a1 : x1          becomes          x <= go ? a & b : x
x2 <= go ? a2 & b2 : x2
"""

from collections.abc import Sequence
from dataclasses import replace

from ...logic import and_, concat, const, mux, not_, or_, rebuild, sign_extend, xor
from ...netlist import Netlist, Update
from ...nodes import WORD, Node, Op, Register
from .gates import FlipFlops, bits_of, flip_flops_of, is_gate, under_common_choices
from .order import Order
from .rams import plain_rams, shuffle_ram
from .rows import Lane, Row
from .seeds import find_order

NARROWEST = 3
GATHERING = 2  # Operations, to move some bits to their place in a word.


def lift_words(netlist: Netlist, counted: dict[Node, Node]) -> tuple[Netlist, dict[Node, Node]]:
    """`counted` has what stands for the counters' flip-flops. It is returned with those of the new registers."""
    flip_flops = flip_flops_of(netlist)
    rams = dict(plain_rams(netlist))
    order = find_order(netlist, flip_flops, counted, rams)
    words = order.words()

    places = dict(counted)
    updates = []
    for word in words:
        for start in range(0, len(word), WORD):
            members = word[start : start + WORD]
            if len(members) >= NARROWEST and members[0] in flip_flops:
                updates += _register(members, flip_flops, places)
    netlist = replace(netlist, updates=[*(old for old in netlist.updates if old.register not in places), *updates])

    columns: dict[Node, Node] = {}
    for data, write in rams.items():
        shuffle = [bit.number for word in words for bit in word if bit.op is Op.SLICE and bit.args[0] is data]
        netlist = shuffle_ram(netlist, data, write, shuffle, columns)
    return netlist.map_roots(_Packer(places | columns, order).lifted), places


def _register(members: list[Node], flip_flops: FlipFlops, places: dict[Node, Node]) -> list[Update]:
    register = Register(len(members), sum(bit.number << index for index, bit in enumerate(members)))
    places |= zip(members, bits_of(register), strict=True)
    return [
        Update(register, under_common_choices([update.value for update in updates], concat), updates[0].edge)
        for updates in zip(*(flip_flops[bit] for bit in members), strict=True)
    ]


class _Packer:
    def __init__(self, places: dict[Node, Node], order: Order) -> None:
        self._lifted = dict(places)
        self._order = order

    def lifted(self, node: Node) -> Node:
        if node not in self._lifted:
            if node.op is Op.CONCAT:
                self._lifted[node] = self._pack(node)
            else:
                self._lifted[node] = rebuild(node, [self.lifted(arg) for arg in node.args])
        return self._lifted[node]

    def _pack(self, word: Node) -> Node:
        if sum(map(is_gate, word.args)) < NARROWEST:
            return concat(map(self.lifted, word.args))
        return concat(map(self._run, Row(bits_of(word), self._order.rank).runs()))

    def _run(self, lanes: list[Lane]) -> Node:
        """Like lanes as one operation on words, unless gathering those costs more than it saves."""
        model = min(lanes, key=lambda lane: len(lane.gates))
        if len(lanes) > 1:
            words = [concat(map(self.lifted, role)) for role in zip(*(lane.data for lane in lanes), strict=True)]
            parts = sum(len(word.args) if word.op is Op.CONCAT else 1 for word in words)
            gates = {gate for lane in lanes for gate in lane.gates}
            if len(model.gates) + GATHERING * parts < len(gates) + GATHERING * len(lanes):
                values = dict(zip(model.data, words, strict=True))
                for gate in model.gates:
                    values[gate] = _wide_gate(gate.op, [values.get(arg) or self.lifted(arg) for arg in gate.args])
                return values[model.output]
        return concat(self.lifted(lane.output) for lane in lanes)


def _wide_gate(op: Op, args: Sequence[Node]) -> Node:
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
    if narrow.width == 1 and op is not Op.XOR:
        return mux(narrow, wide, const(0, width)) if op is Op.AND else mux(narrow, const(-1, width), wide)
    return {Op.AND: and_, Op.OR: or_, Op.XOR: xor}[op](*words)
