"""Makes registers of flip-flops, and one operation of each row of like gates.

x0 <= go ? a0 & b0 : x0
x1 <= go ? b1 & a1 : x1          becomes          x <= go ? a & b : x
x2 <= go ? a2 & b2 : x2
"""

from dataclasses import replace

from ...logic import concat, rebuild
from ...netlist import Netlist, Update
from ...nodes import WORD, Node, Op, Register
from .gates import FlipFlops, bits_of, flip_flops_of, is_gate, under_common_choices, wide_gate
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
                    values[gate] = wide_gate(gate.op, [values.get(arg) or self.lifted(arg) for arg in gate.args])
                return values[model.output]
        return concat(self.lifted(lane.output) for lane in lanes)
