"""Makes one test of the gates that compare a word's bits, in a form that shows how long a counter leaves it alone.

go & x[0] & ~(x[1] | x[3])                    becomes    go & (x & 0b1011 == 0b0001)
(x[0] ^ y[0]) | (x[1] ^ y[1]) | ...           becomes    x != y
x[7:2] < 5                                    becomes    x < 20
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ...logic import TRUE, add, all_of, bits, concat, const, equal, less, not_, rebuild
from ...netlist import Netlist
from ...nodes import Node, Op
from .gates import Literal, inverted_if, without_not

FEWEST = 3  # Bits of one word.
MOST_TERMS = 200


class _Agreement(NamedTuple):
    """The `terms` say that `bit`, a slice of a word, equals `other`."""

    bit: Node
    other: Node
    terms: list[Literal]


def lift_comparisons(netlist: Netlist) -> Netlist:
    @cache
    def terms(node: Node, level: bool) -> dict[Literal, None]:
        """The node has this level just when all of these hold."""
        if node.op is Op.NOT:
            return terms(node.args[0], not level)
        if node.op is (Op.AND if level else Op.OR):
            both = terms(node.args[0], level) | terms(node.args[1], level)
            if len(both) <= MOST_TERMS:
                return both
        return {(node, level): None}

    def remainder(node: Node, level: bool, taken: set[Literal]) -> Node:
        """The test of the other terms. It keeps whole any gate that has none of those taken, as others may share it."""
        if taken.isdisjoint(terms(node, level)):
            return inverted_if(not level, lifted(node))
        if taken.issuperset(terms(node, level)):
            return TRUE
        return all_of(remainder(arg, level ^ (node.op is Op.NOT), taken) for arg in node.args)

    def test(group: list[_Agreement]) -> Node:
        left, right, _ = zip(*sorted(group, key=lambda agreement: agreement.bit.number), strict=True)
        return equal(concat(map(lifted, left)), _whole(concat(map(lifted, right))))

    @cache
    def lifted(node: Node) -> Node:
        if node.width == 1 and node.op in (Op.AND, Op.OR):
            level = node.op is Op.AND
            if groups := _by_word(_agreements(terms(node, level))):
                taken = {term for group in groups for agreement in group for term in agreement.terms}
                return inverted_if(not level, all_of([*map(test, groups), remainder(node, level, taken)]))
        args = [lifted(arg) for arg in node.args]
        return _less(*args) if node.op is Op.LT else rebuild(node, args)

    return netlist.map_roots(lifted)


def _by_word(agreements: Iterable[_Agreement]) -> list[list[_Agreement]]:
    groups = defaultdict(list)
    for agreement in agreements:
        groups[agreement.bit.args[0], agreement.other.op is Op.CONST].append(agreement)
    return [group for group in groups.values() if len(group) >= FEWEST]


def _agreements(terms: Iterable[Literal]) -> Iterator[_Agreement]:
    forbidden: dict[tuple[Node, Node, bool, bool], Literal] = {}  # Two bits, and levels that they must not both have.
    for term in terms:
        node, level = term
        if node.op is Op.SLICE:
            yield _Agreement(node, const(level, 1), [term])
        if node.op not in (Op.AND, Op.OR, Op.XOR):
            continue
        (a, a_inverted), (b, b_inverted) = sorted(map(without_not, node.args), key=lambda arg: _weight(arg[0]))
        if b.op is not Op.SLICE:
            continue
        if node.op is Op.XOR:
            yield _Agreement(b, inverted_if(level ^ a_inverted ^ b_inverted, a), [term])
        elif level == (node.op is Op.OR):  # Synthesis may split an exclusive or in two: `(a | b) & ~(a & b)`.
            a_level, b_level = a_inverted == level, b_inverted == level
            forbidden[a, b, a_level, b_level] = term
            if twin := forbidden.get((a, b, not a_level, not b_level)):
                yield _Agreement(b, inverted_if(a_level == b_level, a), [term, twin])


def _weight(bit: Node) -> tuple[int, int]:
    """Of two words that are compared, the wider and then the older is taken whole. Counters are the oldest."""
    return (bit.args[0].width, -bit.args[0].serial) if bit.op is Op.SLICE else (0, 0)


def _whole(word: Node) -> Node:
    """A word with its top bit inverted as a sum, because which way up a counter's top bit is can only be guessed."""
    if word.op is Op.CONCAT and len(word.args) == 2 and word.args[1].width == 1:
        mended = concat([word.args[0], not_(word.args[1])])
        if mended.op is not Op.CONCAT:
            return add(mended, const(1 << word.width - 1, word.width))
    return word


def _less(a: Node, b: Node) -> Node:
    """Gives a word back the low bits that synthesis dropped, where a constant made them not matter."""
    a, b = _whole(a), _whole(b)
    if b.op is Op.CONST and (word := _with_low_bits(a)):
        return less(word, const(b.number << word.width - a.width, word.width))
    if a.op is Op.CONST and (word := _with_low_bits(b)):
        return less(const((a.number + 1 << word.width - b.width) - 1, word.width), word)
    return less(a, b)


def _with_low_bits(part: Node) -> Node | None:
    if part.op is Op.SLICE:
        return bits(part.args[0], 0, part.number + part.width)
    if part.op is Op.CONCAT and (word := _with_low_bits(part.args[0])):
        return concat([word, *part.args[1:]])
    if part.op is Op.NOT and (word := _with_low_bits(part.args[0])):
        return not_(word)
    if part.op is Op.ADD and part.args[1].op is Op.CONST and (word := _with_low_bits(part.args[0])):
        return add(word, const(part.args[1].number << word.width - part.width, word.width))
    return None
