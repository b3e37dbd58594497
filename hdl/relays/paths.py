"""Whether a path is closed, as logic without loops: nodes are eliminated at compile time, fewest neighbours first."""

import heapq
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import NamedTuple

from .graphs import reachable
from .logic import NEVER, Logic, Term


class Edge(NamedTuple):
    """A way from `start` to `end`, and not back."""

    start: str
    end: str
    closed: Term


class Elimination(NamedTuple):
    """A node, with the edges that it had when it was taken out."""

    node: str
    entering: dict[str, Term]
    leaving: dict[str, Term]


def reach(logic: Logic, sources: Mapping[str, Term], edges: list[Edge]) -> dict[str, Term]:
    """For each node, whether closed edges lead to it from a source that is on."""
    starts = [node for node, is_on in sources.items() if is_on != NEVER]
    downstream = set(reachable(starts, ((edge.start, edge.end) for edge in edges if edge.closed != NEVER)))
    graph = _Graph(logic, (edge for edge in edges if edge.start in downstream))

    fed = defaultdict(lambda: NEVER, sources)
    eliminations = list(graph.eliminate(keep=()))
    for node, _, leaving in eliminations:
        for end, closed in leaving.items():
            fed[end] = logic.any(fed[end], logic.all(fed[node], closed))
    # The last node to go now has its answer, and each earlier one needs only those of later ones.
    for node, entering, _ in reversed(eliminations):
        fed[node] = logic.any(fed[node], *(logic.all(fed[start], closed) for start, closed in entering.items()))
    return fed


def between(logic: Logic, terminals: Container[str], edges: Iterable[Edge]) -> list[Edge]:
    """Edges among the `terminals` alone that join them just as `edges` do."""
    graph = _Graph(logic, edges)
    list(graph.eliminate(keep=terminals))
    return [Edge(start, end, closed) for start, ends in graph.leaving.items() for end, closed in ends.items()]


class _Graph:
    def __init__(self, logic: Logic, edges: Iterable[Edge]) -> None:
        self._logic = logic
        self.entering: dict[str, dict[str, Term]] = defaultdict(dict)  # By end, then by start.
        self.leaving: dict[str, dict[str, Term]] = defaultdict(dict)  # By start, then by end.
        for edge in edges:
            self._connect(*edge)

    def eliminate(self, keep: Container[str]) -> Iterator[Elimination]:
        queue = sorted((self._cost(node), node) for node in {*self.entering, *self.leaving})
        gone = set()
        while queue:
            cost, node = heapq.heappop(queue)
            if node in gone or node in keep or cost != self._cost(node):  # Its cost has changed, and is queued again.
                continue
            gone.add(node)
            elimination = self._bypass(node)
            for neighbour in {*elimination.entering, *elimination.leaving}:
                heapq.heappush(queue, (self._cost(neighbour), neighbour))
            yield elimination

    def _bypass(self, node: str) -> Elimination:
        """Every way through the node becomes a way round it."""
        entering, leaving = self.entering.pop(node), self.leaving.pop(node)
        for start in entering:
            del self.leaving[start][node]
        for end, way_out in leaving.items():
            del self.entering[end][node]
            for start, way_in in entering.items():
                if start != end:
                    self._connect(start, end, self._logic.all(way_in, way_out))
        return Elimination(node, entering, leaving)

    def _connect(self, start: str, end: str, closed: Term) -> None:
        if start != end and closed != NEVER:
            either = self._logic.any(self.leaving[start].get(end, NEVER), closed)
            self.entering[end][start] = self.leaving[start][end] = either

    def _cost(self, node: str) -> int:
        return len(self.entering[node]) * len(self.leaving[node])
