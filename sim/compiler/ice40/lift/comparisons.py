"""Makes one test of the gates that compare a word's bits.

go & x[0] & ~(x[1] | x[3])                    becomes    go & (x & 0b1011 == 0b0001)
(x[0] ^ y[0]) | (x[1] ^ y[1]) | ...           becomes    x != y
"""

from collections import defaultdict
from collections.abc import Hashable
from functools import cache

from ...logic import all_of, concat, const, equal, rebuild
from ...netlist import Netlist
from ...nodes import Node, Op
from .gates import inverted_if, is_gate, without_not

FEWEST = 3  # Bits of one word.
MOST_TERMS = 200

Term = tuple[Node, bool]  # A node, and the level that it must have.


def lift_comparisons(netlist: Netlist) -> Netlist:
    @cache
    def terms(node: Node, level: bool) -> dict[Term, None]:
        """The node has this level just when all of these hold."""
        if is_gate(node) and node.op is Op.NOT:
            return terms(node.args[0], not level)
        if _splits(node, level):
            both = terms(node.args[0], level) | terms(node.args[1], level)
            if len(both) <= MOST_TERMS:
                return both
        return {(node, level): None}

    def remainder(node: Node, level: bool, taken: set[Term]) -> Node:
        """The test of the other terms. It keeps whole any gate that has none of those taken, as others may share it."""
        own = terms(node, level)
        if taken.isdisjoint(own):
            return inverted_if(not level, lifted(node))
        if taken.issuperset(own):
            return all_of([])
        return all_of(remainder(arg, level ^ (node.op is Op.NOT), taken) for arg in node.args)

    @cache
    def lifted(node: Node) -> Node:
        level = node.op is Op.AND
        if _splits(node, level):
            groups: dict[Hashable, list[Term]] = defaultdict(list)
            for term in terms(node, level):
                groups[_words_of(*term)].append(term)
            tested = [group for words, group in groups.items() if words and len(group) >= FEWEST]
            if tested:
                rest = remainder(node, level, {term for group in tested for term in group})
                return inverted_if(not level, all_of([*map(test, tested), rest]))
        return rebuild(node, [lifted(arg) for arg in node.args])

    def test(group: list[Term]) -> Node:
        pairs = sorted((_sides(*term) for term in group), key=lambda pair: _place(pair[0])[1])
        left, right = zip(*pairs, strict=True)
        return equal(concat(map(lifted, left)), concat(map(lifted, right)))

    return netlist.map_roots(lifted)


def _splits(node: Node, level: bool) -> bool:
    return node.width == 1 and node.op is (Op.AND if level else Op.OR)


def _place(bit: Node) -> tuple[Node | None, int]:
    """The word that a bit is cut from, perhaps inverted, and where."""
    bit = without_not(bit)[0]
    return (bit.args[0], bit.number) if bit.op is Op.SLICE else (None, 0)


def _sides(node: Node, level: bool) -> tuple[Node, Node]:
    """A term as two bits that must be equal."""
    if node.op is not Op.XOR:
        return node, const(level, 1)
    (a, a_inverted), (b, b_inverted) = map(without_not, node.args)
    a, b = sorted((a, b), key=lambda bit: (_place(bit)[0] or bit).serial)
    return a, inverted_if(level ^ a_inverted ^ b_inverted, b)


def _words_of(node: Node, level: bool) -> Hashable:
    """What the terms that can share a test have in common."""
    left, right = _sides(node, level)
    (word, index), (other, other_index) = _place(left), _place(right)
    if right.op is Op.CONST:
        return word
    return word and other and (word, other, index - other_index)
