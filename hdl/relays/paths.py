"""Whether a path is closed, as logic without loops: nodes are eliminated at compile time, fewest neighbours first."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import reduce

from amaranth import Const, Module, Signal, Value

from ..errors import BadInput

Term = int  # Twice a gate's or an input's number, plus one if it is inverted.
NEVER, ALWAYS = 0, 1
Edge = tuple[str, str, Term]


class Logic:
    """AND gates and inverters. Equal gates are made once, and what is constant makes none."""

    def __init__(self, most_gates: int) -> None:
        self._most_gates = most_gates
        self._terms: dict[object, Term] = {None: NEVER}  # By an input's key, or by a gate's frozenset of two terms.

    def input(self, key: tuple[str, int | None]) -> Term:
        return self._terms.setdefault(key, 2 * len(self._terms))

    def all(self, *terms: Term) -> Term:
        return reduce(self._both, terms, ALWAYS)

    def any(self, *terms: Term) -> Term:
        return self.all(*(term ^ 1 for term in terms)) ^ 1

    def _both(self, first: Term, second: Term) -> Term:
        if NEVER in (first, second) or first == second ^ 1:
            return NEVER
        if ALWAYS in (first, second) or first == second:
            return max(first, second)
        if len(self._terms) > self._most_gates:
            raise BadInput(
                f"its contacts form too dense a mesh (over {self._most_gates} gates); split it with relays or diodes"
            )
        return self._terms.setdefault(frozenset((first, second)), 2 * len(self._terms))

    def build(self, m: Module, wanted: list[Term], source: Callable[..., Value]) -> list[Value]:
        """Adds the logic for `wanted` to `m`. `source` gives an input from its key."""
        gates = list(self._terms)
        uses = Counter(term // 2 for term in wanted)
        for number in reversed(range(len(gates))):
            if uses[number] and isinstance(gate := gates[number], frozenset):
                uses.update(term // 2 for term in gate)
        values: dict[int, Value] = {0: Const(0, 1)}
        depths: dict[int, int] = defaultdict(int)

        def value(term: Term) -> Value:
            return ~values[term // 2] if term & 1 else values[term // 2]

        for number in sorted(uses.keys() - {0}):
            if not isinstance(gate := gates[number], frozenset):
                values[number] = source(*gate)  # type: ignore[misc]
                continue
            first, second = sorted(gate)
            values[number] = value(first) & value(second)
            depths[number] = max(depths[first // 2], depths[second // 2]) + 1
            if uses[number] > 1 or depths[number] > 12:  # Otherwise Amaranth would copy it, or recurse too deep.
                m.d.comb += (wire := Signal(name="")).eq(values[number])
                values[number], depths[number] = wire, 0
        return [value(term) for term in wanted]


def reach(logic: Logic, sources: Mapping[str, Term], edges: Iterable[Edge]) -> dict[str, Term]:
    """For each node, whether closed edges lead to it from a source that is on."""
    into: dict[str, dict[str, Term]] = defaultdict(dict)
    out: dict[str, dict[str, Term]] = defaultdict(dict)
    fed: dict[str, Term] = defaultdict(int, sources)

    def connect(start: str, end: str, closed: Term) -> None:
        if start != end and closed != NEVER:
            into[end][start] = out[start][end] = logic.any(out[start].get(end, NEVER), closed)

    def cost(node: str) -> int:
        return len(into[node]) * len(out[node])

    for edge in _downstream([node for node, on in sources.items() if on], edges):
        connect(*edge)
    queue = sorted((cost(node), node) for node in {*into, *out})
    eliminated: dict[str, dict[str, Term]] = {}
    while queue:
        price, node = heapq.heappop(queue)
        if node in eliminated or price != cost(node):
            continue
        eliminated[node] = before = into.pop(node)
        after = out.pop(node)
        for start in before:
            del out[start][node]
        for end, leaving in after.items():  # Every way through the node becomes a way round it.
            del into[end][node]
            fed[end] = logic.any(fed[end], logic.all(fed[node], leaving))
            for start, entering in before.items():
                if start != end:
                    connect(start, end, logic.all(entering, leaving))
        for neighbour in {*before, *after}:
            heapq.heappush(queue, (cost(neighbour), neighbour))
    for node, before in reversed(eliminated.items()):
        fed[node] = logic.any(fed[node], *(logic.all(fed[start], closed) for start, closed in before.items()))
    return fed


def _downstream(sources: list[str], edges: Iterable[Edge]) -> list[Edge]:
    """The edges that some source could ever reach."""
    leaving = defaultdict(list)
    for edge in edges:
        if edge[2] != NEVER:
            leaving[edge[0]].append(edge)
    found: list[Edge] = []
    for node in sources:  # Grows.
        found += (new := leaving.pop(node, []))
        sources += (end for _, end, _ in new)
    return found
