"""Makes a sum of each carry chain.

With the operands `a` and `b` gathered from the chain, a gate that is the exclusive or of `a[3]`, `b[3]` and the
carry into bit 3, in any order, is bit 3 of `a + b`. The carry out of the top is `~b < a`. Both hold whichever of a
cell's two inputs is given to which operand.
"""

from collections import Counter as Tally
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from ...logic import FALSE, TRUE, add, concat, less, not_, rebuild, sub, xor
from ...netlist import Netlist
from ...nodes import Node, Op, by_serial, cone, intern
from .gates import flip_flops_of, without_not
from .order import kinds_of

SHORTEST = 3
MOST_TERMS = 8


class Carry(NamedTuple):
    """A carry cell: `out` is the majority of its `inputs`, of which the last is the carry into it."""

    inputs: tuple[Node, Node, Node]
    out: Node


class _Parity(NamedTuple):
    """The exclusive or of the `terms`, perhaps `inverted`."""

    terms: frozenset[Node]
    inverted: bool


class _Look(NamedTuple):
    """What tells one operand's bits from the other's."""

    kind: Hashable
    inverted: bool


@dataclass(eq=False)
class _Chain:
    pairs: list[tuple[Node, Node]]  # A bit of each operand.
    carries: list[Node]  # Into each pair, and out of the last. The first is a constant.


def lift_carries(netlist: Netlist, carries: Iterable[Carry], counted: Mapping[Node, Node]) -> Netlist:
    return netlist.map_roots(_Lifter(netlist, _chains(carries), kinds_of(flip_flops_of(netlist), counted)).lifted)


def _chains(carries: Iterable[Carry]) -> list[_Chain]:
    # A cell that only passes one input on feeds a chain in or out, and is no part of the sum.
    cells = {cell.out: cell for cell in carries if cell.out not in cell.inputs and cell.out.op is not Op.CONST}
    continued = {cell.inputs[2] for cell in cells.values()}
    chains = []
    for carry in [out for out in cells if out not in continued]:
        chain = _Chain([], [carry])
        while carry in cells:
            a, b, carry = cells[carry].inputs
            chain.pairs.insert(0, (a, b))
            chain.carries.insert(0, carry)
        if carry.op is not Op.CONST:  # Synthesis takes the lowest bit of `x + 1` off the chain.
            chain.pairs.insert(0, (carry, TRUE))
            chain.carries.insert(0, FALSE)
        chains.append(chain)
    return [chain for chain in chains if len(chain.pairs) >= SHORTEST]


class _Lifter:
    def __init__(self, netlist: Netlist, chains: list[_Chain], kinds: Mapping[Node, Hashable]) -> None:
        self._kinds = kinds
        self._parities: dict[Node, _Parity] = {}
        self._gates: dict[frozenset[Node], list[Node]] = {}  # Each exclusive or, by its terms.
        self._with_term: dict[Node, list[_Parity]] = {}
        for node in cone(netlist.roots()):
            if node.op is Op.XOR and node.width == 1:
                parity = self._parity(node)
                self._gates.setdefault(parity.terms, []).append(node)
                for term in parity.terms:
                    self._with_term.setdefault(term, []).append(parity)
        self._sums: dict[Node, tuple[_Chain, int, list[Node]]] = {}  # A sum's bit, and what to flip it by.
        self._ends: dict[Node, _Chain] = {}
        for chain in sorted(chains, key=lambda chain: -len(chain.pairs)):
            self._claim(chain)
        self._lifted: dict[Node, Node] = {}
        self._operands: dict[_Chain, tuple[Node, Node] | None] = {}

    def _parity(self, node: Node) -> _Parity:
        if node not in self._parities:
            parity = _Parity(frozenset([node]), False)
            if node.op is Op.CONST:
                parity = _Parity(frozenset(), bool(node.number))
            elif node.op in (Op.NOT, Op.XOR):
                whole = self._parity_of(*node.args, TRUE if node.op is Op.NOT else FALSE)
                parity = whole if len(whole.terms) <= MOST_TERMS else parity
            self._parities[node] = parity
        return self._parities[node]

    def _parity_of(self, *nodes: Node) -> _Parity:
        return reduce(lambda a, b: _Parity(a.terms ^ b.terms, a.inverted ^ b.inverted), map(self._parity, nodes))

    def _claim(self, chain: _Chain) -> None:
        is_sum = any(self._sum_gates(chain, index) for index in range(SHORTEST - 1, len(chain.pairs)))
        if is_sum and (top := self._top_pair(chain)):
            chain.pairs.append(top)
        else:
            self._ends[chain.carries[-1]] = chain
        for index, pair in enumerate(chain.pairs if is_sum else []):
            carry = chain.carries[index]
            inverted = self._parity_of(*pair, carry).inverted
            for gate in self._sum_gates(chain, index):
                flips = [TRUE] if inverted != self._parity(gate).inverted else []
                self._sums.setdefault(gate, (chain, index, flips))
            if index and carry.op is Op.MUX:  # Whatever else reads this carry would keep the whole chain alive.
                self._sums.setdefault(carry, (chain, index, list(pair)))

    def _sum_gates(self, chain: _Chain, index: int) -> list[Node]:
        return self._gates.get(self._parity_of(*chain.pairs[index], chain.carries[index]).terms, [])

    def _top_pair(self, chain: _Chain) -> tuple[Node, Node] | None:
        """The top bit of a sum has no carry cell, only a gate that takes the last carry."""
        carry = chain.carries[-1]
        found = [parity for parity in self._with_term.get(carry, []) if len(parity.terms) <= 3]
        if not found:
            return None
        terms = sorted(max(found, key=lambda parity: len(parity.terms)).terms - {carry}, key=by_serial)
        a, b = [*terms, FALSE, FALSE][:2]
        return a, b

    def lifted(self, node: Node) -> Node:
        if node not in self._lifted:
            self._lifted[node] = self._from_chain(node) or rebuild(node, [self.lifted(arg) for arg in node.args])
        return self._lifted[node]

    def _from_chain(self, node: Node) -> Node | None:
        chain = self._sums[node][0] if node in self._sums else self._ends.get(node)
        if chain is None or (operands := self._operands_of(chain)) is None:
            return None
        a, b = operands
        inverse = concat(not_(part) for part in (b.args if b.op is Op.CONCAT else [b]))
        has_carry_in = chain.carries[0] is TRUE
        if node not in self._sums:
            return not_(less(a, inverse)) if has_carry_in else less(inverse, a)
        _, index, flips = self._sums[node]
        total = sub(a, inverse) if has_carry_in else add(a, b)
        # Not `bits`, which would turn bit 0 into gates again.
        return reduce(xor, map(self.lifted, flips), intern(Op.SLICE, 1, (total,), index))

    def _operands_of(self, chain: _Chain) -> tuple[Node, Node] | None:
        """None while they are being gathered: an operand's upper bits may depend on the chain's own lower ones."""
        if chain not in self._operands:
            self._operands[chain] = None
            a, b = zip(*self._sorted_pairs(chain.pairs), strict=True)
            self._operands[chain] = concat(map(self.lifted, a)), concat(map(self.lifted, b))
        return self._operands[chain]

    def _sorted_pairs(self, pairs: list[tuple[Node, Node]]) -> list[list[Node]]:
        """Placement may swap a cell's inputs. This puts like bits on one side, and inverted ones second."""

        def look(node: Node) -> _Look:
            bit, inverted = without_not(node)
            kind = bit.args[0] if bit.op is Op.SLICE else self._kinds.get(bit, bit.op is Op.CONST)
            return _Look(kind, inverted)

        def plain_first(pair: tuple[Node, Node]) -> list[Node]:
            return sorted(pair, key=lambda node: (node.op is Op.CONST, node.op is Op.NOT))

        def fit(pair: Sequence[Node]) -> tuple[int, int]:
            """How well the pair, this way round, matches the chain's usual one."""
            looks = [(look(node), side) for node, side in zip(pair, usual, strict=True) if node.op is not Op.CONST]
            of_one_kind = sum(own.kind == side.kind for own, side in looks)
            the_same = sum(own == side for own, side in looks)
            return of_one_kind, the_same

        varying = [pair for pair in pairs if all(node.op is not Op.CONST for node in pair)]
        votes = Tally(tuple(map(look, plain_first(pair))) for pair in varying or pairs)
        ((usual, _),) = votes.most_common(1)
        return [max(pair, pair[::-1], key=fit) for pair in map(plain_first, pairs)]
