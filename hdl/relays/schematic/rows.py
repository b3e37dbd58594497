"""Cuts a rung into paths, and gives each path a row."""

from collections import defaultdict
from collections.abc import Iterator

from .graph import LEFT, OUTSIDE, RIGHT, SINK, Edge, Graph, Net

Order = dict[Net, list[Edge]]  # The edges that leave each net, from top to bottom.


class Walk:
    """Cuts a graph into paths, depth first. It follows `order`, or with none chooses greedily."""

    def __init__(self, graph: Graph, rank: dict[Net, int], order: Order | None) -> None:
        self._graph = graph
        self._rank = rank
        self._greedy = order is None
        self._waiting = {net: list(edges) for net, edges in (order or graph.leaving).items()}
        self._visited = set(OUTSIDE)
        self.taken: Order = defaultdict(list)

    def paths(self) -> Iterator[list[Edge]]:
        trail = [LEFT]
        path: list[Edge] = []
        while trail:
            net = trail[-1]
            waiting = self._waiting[net]
            if not waiting:
                trail.pop()
                continue
            edge = self._best(net) if self._greedy and len(waiting) > 1 else waiting[0]
            waiting.remove(edge)
            self.taken[net].append(edge)
            path.append(edge)
            if edge.head in self._visited:
                yield path
                path = []
            else:
                self._visited.add(edge.head)
                trail.append(edge.head)

    def _best(self, net: Net) -> Edge:
        """The edge that rejoins the drawing soonest, since a longer one would wall it off. Then the file decides."""
        last_fork = self.taken[net][-1].fork if self.taken[net] else None

        def merit(edge: Edge) -> tuple[bool, int, float]:
            ahead = self._graph.ahead([edge], stop_at=self._visited)
            rejoins = min(self._rank[other.head] for other in ahead if other.head in self._visited)
            loads = [other.arc.branch.order for other in ahead if other.arc and other.is_load]
            parts_fork = last_fork is None or edge.fork != last_fork
            return parts_fork, rejoins, min(loads, default=float("inf"))

        best = min(self._waiting[net], key=merit)
        if best.fork and best.fork.is_bank and best.fork.common == net:
            return min((edge for edge in self._waiting[net] if edge.fork == best.fork), key=lambda edge: edge.throw)
        return best


def stack(paths: Iterator[list[Edge]], rank: dict[Net, int]) -> dict[Edge, int]:
    """Gives each path the first row that is below everything in its way. Paths may meet end to end at a net."""
    free = [0] * (2 * rank[RIGHT] + 1)  # Channels have the even places, and columns the odd ones.
    bus_tops: dict[int, tuple[Net, int]] = {}  # The bus that is lowest in a channel, and the row it is clear from.
    row: dict[Edge, int] = {}
    for path in paths:
        start, end = path[0].tail, path[-1].head
        first = 2 * rank[start] + (start in OUTSIDE)
        last_column = 2 * rank[path[-1].tail] + 1
        last = last_column if end == SINK else 2 * rank[end] - (end == RIGHT)
        places = range(first, last + 1)
        shared = {place: bus_tops[place] for place in (first, last) if place in bus_tops}
        shared = {place: bus for place, bus in shared.items() if bus[0] in (start, end)}
        level = max(shared[place][1] if place in shared else free[place] for place in places)
        for place in places:
            free[place] = max(free[place], level + 1)
            bus_tops.pop(place, None)
        for edge in path:
            row[edge] = level
            bus_tops |= {2 * rank[net]: (net, level) for net in (edge.tail, edge.head) if net not in OUTSIDE}
        bus_tops |= shared
    return row
