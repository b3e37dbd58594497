"""Tells an `Order` what the design shows of it, the surest signs first: sums, then shifts, then addresses."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping

from ...netlist import Netlist, Write
from ...nodes import Node, Op, cone, intern
from .gates import FlipFlops, bits_of
from .order import Order, data_of, kinds_of

FEWEST_LANES = 3


def find_order(netlist: Netlist, flip_flops: FlipFlops, counted: dict[Node, Node], rams: dict[Node, Write]) -> Order:
    nodes = cone(netlist.roots())
    sums = [node for node in nodes if node.op in (Op.ADD, Op.SUB)]
    sum_bits = {intern(Op.SLICE, 1, (total,), index): total for total in sums for index in range(total.width)}
    kinds = kinds_of(flip_flops, counted)
    kinds |= sum_bits
    kinds |= {bit: data for data in rams for bit in bits_of(data)}
    order = Order(kinds)

    rows: dict[Hashable, dict[Node, Node]] = defaultdict(dict)
    for bit, updates in flip_flops.items():
        rows[kinds[bit]][bit] = data_of(bit, updates[-1].value)
    for data, write in rams.items():
        rows[data] = dict(zip(bits_of(data), bits_of(write.data), strict=True))
    for row in rows.values():
        if len(row) >= FEWEST_LANES:
            order.add_row(row)
    for match in _compared_bits(nodes, kinds, order):
        order.add_match(match)

    order.follow([*counted, *sum_bits])  # These are in order already.
    arithmetic = [node for node in nodes if node.op in (Op.ADD, Op.SUB, Op.LT)]
    operands = [arg for node in arithmetic for arg in node.args if arg.op is Op.CONCAT]
    for operand in sorted(operands, key=lambda operand: -operand.width):
        order.follow(bits_of(operand))
    order.spread()
    order.follow_shifts()
    addresses = [node.args[1] for node in nodes if node.op is Op.READ] + [write.address for write in netlist.writes]
    for address in dict.fromkeys(addresses):
        order.follow(bits_of(address))
    order.spread()
    order.join_the_rest()
    return order


def _compared_bits(nodes: list[Node], kinds: Mapping[Node, Hashable], order: Order) -> Iterable[list[tuple[Node, ...]]]:
    """A test for equality pairs the bits of two words."""
    matches: dict[Hashable, list[tuple[Node, ...]]] = defaultdict(list)
    for node in nodes:
        if node.op is Op.XOR and all(arg in kinds for arg in node.args):
            first, second = sorted(node.args, key=order.rank)
            if kinds[first] != kinds[second]:
                matches[kinds[first], kinds[second]].append((first, second))
    return matches.values()
