"""An and-inverter graph over the states of relays and controls."""

from collections import Counter
from collections.abc import Callable, Container, Iterable
from functools import reduce
from typing import NamedTuple

from amaranth import Const, Module, Signal, Value

Term = int  # Twice a gate's or an input's number, plus one if it is inverted.
NEVER, ALWAYS = 0, 1
DEEPEST_EXPRESSION = 12  # Amaranth recurses through an expression, so a deeper one is cut by a wire.


class TooLarge(Exception):
    """A step of the compiler has passed its limit."""


class Input(NamedTuple):
    """Whether `owner` is on; or stands at `position`; or has this `bit` set in the number of its position."""

    owner: str
    position: int | None = None
    bit: int | None = None


class Gate(NamedTuple):
    first: Term
    second: Term


def invert(term: Term) -> Term:
    return term ^ 1


class Logic:
    """AND gates and inverters. Equal gates are made once, and what is constant makes none.

    `nodes` has each gate after its operands. A gate past `most_nodes` raises `TooLarge`.
    """

    def __init__(self, most_nodes: int) -> None:
        self.most_nodes = most_nodes
        self.nodes: list[Input | Gate | None] = [None]  # The first is the constant.
        self._terms: dict[Input | Gate, Term] = {}

    def input(self, source: Input) -> Term:
        return self._term(source)

    def all(self, *terms: Term) -> Term:
        return reduce(self._both, terms, ALWAYS)

    def any(self, *terms: Term) -> Term:
        return invert(self.all(*map(invert, terms)))

    def choose(self, select: Term, if_true: Term, if_false: Term) -> Term:
        if if_true == ALWAYS:
            return self.any(select, if_false)
        if if_false == ALWAYS:
            return self.any(invert(select), if_true)
        return self.any(self.all(select, if_true), self.all(invert(select), if_false))

    def cone(self, terms: Iterable[Term], known: Container[int] = ()) -> list[int]:
        """The numbers of the nodes that `terms` are made of, operands first, as far as those that are `known`."""
        found: set[int] = set()
        pending = [term // 2 for term in terms]
        while pending:
            number = pending.pop()
            if number not in found and number not in known:
                found.add(number)
                if isinstance(node := self.nodes[number], Gate):
                    pending += (operand // 2 for operand in node)
        return sorted(found)

    def inputs(self, terms: Iterable[Term]) -> list[Input]:
        return [node for number in self.cone(terms) if isinstance(node := self.nodes[number], Input)]

    def inverted_inputs(self, terms: Iterable[Term]) -> set[Input]:
        """Those that reach a term through an odd number of inverters. Raising any other never lowers one."""
        reached = set(terms)  # A term is odd here if the way down to it is.
        pending = list(reached)
        while pending:
            term = pending.pop()
            if isinstance(node := self.nodes[term // 2], Gate):
                operands = {operand ^ (term & 1) for operand in node} - reached
                reached |= operands
                pending += operands
        return {node for term in reached if term & 1 and isinstance(node := self.nodes[term // 2], Input)}

    def build(self, m: Module, wanted: list[Term], source: Callable[[Input], Value]) -> dict[Term, Value]:
        """Adds the logic for `wanted` to `m`."""
        cone = self.cone(wanted)
        uses = Counter(term // 2 for term in wanted)
        for number in cone:
            if isinstance(node := self.nodes[number], Gate):
                uses.update(operand // 2 for operand in node)
        values: dict[int, Value] = {0: Const(0, 1)}
        depths: Counter[int] = Counter()

        def value(term: Term) -> Value:
            return ~values[term // 2] if term & 1 else values[term // 2]

        for number in cone:
            node = self.nodes[number]
            if isinstance(node, Input):
                values[number] = source(node)
            elif isinstance(node, Gate):
                values[number] = value(node.first) & value(node.second)
                depths[number] = 1 + max(depths[operand // 2] for operand in node)
                is_shared = uses[number] > 1  # Amaranth would copy the expression for each use.
                if is_shared or depths[number] > DEEPEST_EXPRESSION:
                    wire = Signal(name="")
                    m.d.comb += wire.eq(values[number])
                    values[number], depths[number] = wire, 0
        return {term: value(term) for term in wanted}

    def _both(self, first: Term, second: Term) -> Term:
        if NEVER in (first, second) or first == invert(second):
            return NEVER
        if ALWAYS in (first, second) or first == second:
            return max(first, second)
        if len(self.nodes) > self.most_nodes:
            raise TooLarge
        return self._term(Gate(min(first, second), max(first, second)))

    def _term(self, node: Input | Gate) -> Term:
        if node not in self._terms:
            self._terms[node] = 2 * len(self.nodes)
            self.nodes.append(node)
        return self._terms[node]


class Budget:
    """Bounds a job by its steps and not by the clock, so that a file which opens on one computer opens on all."""

    def __init__(self, steps: int) -> None:
        self._left = steps

    def refill(self, steps: int) -> None:
        self._left = steps

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise TooLarge
