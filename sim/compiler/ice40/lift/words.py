"""Makes registers of flip-flops, and one operation of each row of like gates.

    x0 <= go ? a0 & b0 : x0
    x1 <= go ? b1 & a1 : x1          becomes          x <= go ? a & b : x
    x2 <= go ? a2 & b2 : x2

Synthesis also shuffles the columns of a block RAM, and here they are put in the order of their readers.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...logic import and_, bits, concat, const, mux, not_, or_, read, rebuild, sign_extend, xor
from ...netlist import Netlist, Update, Write
from ...nodes import WORD, Memory, Node, Op, Register, cone, intern
from .gates import FlipFlops, bits_of, flip_flops_of, is_gate, under_common_choices, without_not
from .order import Order, data_of, kinds_of
from .rows import Lane, Row

NARROWEST = 3
GATHERING = 2  # Operations, to move some bits to their place in a word.


def lift_words(netlist: Netlist, counted: dict[Node, Node]) -> tuple[Netlist, dict[Node, Node]]:
    """`counted` has what stands for the counters' flip-flops. It is returned with those of the new registers."""
    flip_flops = flip_flops_of(netlist)
    rams = dict(_plain_rams(netlist))
    order = _find_order(netlist, flip_flops, counted, rams)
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
        netlist = _shuffle_ram(netlist, data, write, shuffle, columns)
    return netlist.map_roots(_Packer(places | columns, order).lifted), places


def _plain_rams(netlist: Netlist) -> Iterator[tuple[Node, Write]]:
    """The register that takes whole words from each memory, and the write to that memory."""
    writes = {write.memory: write for write in netlist.writes}
    for update in netlist.updates:
        taken = data_of(update.register, update.value)
        if taken.op is Op.READ and taken.args[0] in writes:
            yield update.register, writes[taken.args[0]]


def _find_order(netlist: Netlist, flip_flops: FlipFlops, counted: dict[Node, Node], rams: dict[Node, Write]) -> Order:
    nodes = cone(netlist.roots())
    kinds = kinds_of(flip_flops, counted)
    fixed: dict[Node, list[Node]] = defaultdict(list)
    for bit, place in counted.items():
        fixed[without_not(place)[0].args[0]].append(bit)
    sums = [node for node in nodes if node.op in (Op.ADD, Op.SUB)]
    fixed |= {total: [intern(Op.SLICE, 1, (total,), index) for index in range(total.width)] for total in sums}
    kinds |= {bit: word for word, members in fixed.items() for bit in members}
    kinds |= {bit: data for data in rams for bit in bits_of(data)}
    order = Order(kinds)

    rows: dict[Hashable, dict[Node, Node]] = defaultdict(dict)
    for bit, updates in flip_flops.items():
        rows[kinds[bit]][bit] = data_of(bit, updates[-1].value)
    for data, write in rams.items():
        rows[data] = dict(zip(bits_of(data), bits_of(write.data), strict=True))
    for row in rows.values():
        if len(row) >= NARROWEST:
            order.add_row(row)
    differences = [node.args for node in nodes if node.op is Op.XOR and all(arg in kinds for arg in node.args)]
    compared = defaultdict(list)
    for pair in differences:
        low, high = sorted(pair, key=order.rank)
        compared[kinds[low], kinds[high]].append((low, high))
    for (first, second), match in compared.items():
        if first != second:
            order.add_match(list(match))

    for members in fixed.values():
        order.follow(members)
    arithmetic = sorted(
        (node for node in nodes if node.op in (Op.ADD, Op.SUB, Op.LT)), key=lambda node: -node.args[0].width
    )
    for operand in (arg for node in arithmetic for arg in node.args if arg.op is Op.CONCAT):
        order.follow(bits_of(operand))
    order.spread()
    order.follow_shifts()
    addresses = [node.args[1] for node in nodes if node.op is Op.READ] + [write.address for write in netlist.writes]
    for address in dict.fromkeys(addresses):
        order.follow(bits_of(address))
    order.spread()
    order.join_the_rest()
    return order


def _register(members: list[Node], flip_flops: FlipFlops, places: dict[Node, Node]) -> list[Update]:
    register = Register(len(members), sum(bit.number << index for index, bit in enumerate(members)))
    places |= zip(members, bits_of(register), strict=True)
    return [
        Update(register, under_common_choices([update.value for update in updates], concat), updates[0].edge)
        for updates in zip(*(flip_flops[bit] for bit in members), strict=True)
    ]


def _shuffle_ram(netlist: Netlist, data: Node, write: Write, shuffle: list[int], columns: dict[Node, Node]) -> Netlist:
    """Column n of the new memory is column `shuffle[n]` of the old. `columns` gains what stands for `data`."""

    def shuffled(word: Node) -> Node:
        lanes = bits_of(word)
        return concat(lanes[column] for column in shuffle)

    old = np.array(write.memory.contents)
    contents = sum((old >> column & 1) << index for index, column in enumerate(shuffle))
    memory = Memory(data.width, write.memory.address_width, np.asarray(contents).tolist())
    register = Register(data.width)
    columns[data] = concat(bits(register, shuffle.index(column), 1) for column in range(data.width))

    def moved(value: Node) -> Node:
        if value.op is Op.MUX:
            return mux(value.args[0], *map(moved, value.args[1:]))
        return register if value is data else read(memory, value.args[1])

    new_write = replace(write, memory=memory, data=shuffled(write.data), mask=shuffled(write.mask))
    return replace(
        netlist,
        updates=[
            Update(register, moved(old.value), old.edge) if old.register is data else old for old in netlist.updates
        ],
        writes=[new_write if old is write else old for old in netlist.writes],
    )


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
