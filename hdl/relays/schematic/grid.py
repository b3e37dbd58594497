"""Arranges a rung on a grid: each edge lies along a row, and each net is a vertical bus between two columns.

This is a visibility drawing. A depth-first walk cuts the graph into paths, and each path rises as high as the earlier
ones let it. With the edges of each net in the right order, a planar rung has no crossing. A greedy walk finds that
order for series-parallel rungs, and a short local search improves on it for the others.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError
from itertools import combinations, pairwise

from .buses import Bus, assign_tracks
from .graph import OUTSIDE, RIGHT, SINK, Edge, Graph, Net
from .rows import Order, Walk, stack

SEARCH_EFFORT = 1500  # The number of edges that the local search may place, over all its tries.


@dataclass
class Grid:
    edges: list[Edge]
    rank: dict[Net, int]  # The channel that a net's bus runs in. Channel n is on the left of column n.
    row: dict[Edge, int]
    order: Order
    cells: list[list[Edge]]  # The edges of each symbol or label, from top to bottom.
    buses: dict[Net, Bus]
    crossings: int
    uprights: list[Edge]  # Bridges, drawn down a channel from one bus to another. They are not among the `edges`.

    @property
    def width(self) -> int:
        return self.rank[RIGHT]

    @property
    def height(self) -> int:
        return 1 + max(self.row.values())

    @property
    def split_forks(self) -> int:
        """How many more symbols there are than if each change-over and bank were drawn whole."""
        forks = [cell[0].fork for cell in self.cells if cell[0].fork]
        return len(forks) - len(set(forks))

    @property
    def loads_out_of_order(self) -> int:
        rows = [self.row[edge] for edge in self.edges if edge.is_load]
        return sum(earlier > later for earlier, later in pairwise(rows))

    @property
    def cost(self) -> tuple[int, int]:
        banks = [cell for cell in self.cells if cell[0].fork and cell[0].fork.is_bank]
        shuffled = sum(upper.throw > lower.throw for bank in banks for upper, lower in pairwise(bank))
        return 2 * self.crossings + 3 * self.split_forks + 6 * shuffled, self.loads_out_of_order

    def column(self, edge: Edge) -> int:
        return _column(edge, self.rank)

    def gap(self, upright: Edge) -> tuple[int, int]:
        """The rows that an upright stands between."""
        upper, lower = sorted((self.buses[upright.tail], self.buses[upright.head]), key=lambda bus: bus.top)
        return upper.bottom, lower.top


def sketch(edges: list[Edge]) -> Grid:
    """A first arrangement, made quickly."""
    graph = Graph(edges)
    return _arrange(graph, graph.ranks({}), None)


def improve(grid: Grid) -> Grid:
    """Moves one edge at a time to another place among its net's edges, while that lowers the cost."""
    graph = Graph(grid.edges)
    tries = SEARCH_EFFORT // len(grid.edges)
    while any(grid.cost):
        for order in _reorderings(grid.order):
            if tries == 0:
                return grid
            tries -= 1
            other = _arrange(graph, grid.rank, order)
            if other.cost < grid.cost:
                grid = other
                break
        else:
            break
    return grid


def stand_bridges(grid: Grid) -> Grid:
    """Turns upright each bridge that has room to stand between the two paths that it joins."""
    for edge in grid.edges:
        if not _is_bridge(edge, grid):
            continue
        uprights = [*grid.uprights, edge]
        graph = Graph(other for other in grid.edges if other is not edge)
        try:
            rank = graph.ranks(_levels(uprights))
        except CycleError:
            continue
        other = improve(_arrange(graph, rank, None))
        other.uprights = uprights
        if other.cost <= grid.cost and all(_has_room(upright, other) for upright in uprights):
            grid = other
    return grid


def _is_bridge(edge: Edge, grid: Grid) -> bool:
    """Whether it joins two paths that are whole without it."""
    if not edge.arc or edge.fork or {edge.tail, edge.head} & OUTSIDE:
        return False
    graph = Graph(other for other in grid.edges if other is not edge)
    is_fed = any(other.arc for other in graph.entering[edge.head])
    beyond = {other.head for other in graph.ahead(graph.leaving[edge.tail], stop_at=OUTSIDE)}
    return is_fed and RIGHT in beyond and edge.head not in beyond


def _levels(uprights: list[Edge]) -> dict[Net, Net]:
    """One net to stand for each set of nets that uprights join."""
    leaders: dict[Net, Net] = {}
    for edge in uprights:
        kept, dropped = leaders.setdefault(edge.tail, edge.tail), leaders.setdefault(edge.head, edge.head)
        leaders = {net: kept if leader == dropped else leader for net, leader in leaders.items()}
    return leaders


def _has_room(upright: Edge, grid: Grid) -> bool:
    top, bottom = grid.gap(upright)
    channel = grid.rank[upright.tail]
    ends = grid.buses[upright.tail], grid.buses[upright.head]
    if top >= bottom or any(bus.track for bus in ends):
        return False
    for net, bus in grid.buses.items():
        if grid.rank[net] == channel and bus not in ends and bus.top <= bottom and top <= bus.bottom:
            return False
    for edge in grid.edges:
        if top < grid.row[edge] < bottom and channel in _channels(edge, grid.rank):
            return False
    is_diode = upright.arc and upright.arc.branch.kind == "diode"
    columns = [channel] if is_diode else [channel - 1, channel]  # Its name is on the right, a handle on the left.
    for cell in grid.cells:
        if grid.column(cell[0]) in columns and grid.row[cell[0]] <= top < grid.row[cell[-1]]:
            return False
    others = [other for other in grid.uprights if other is not upright and grid.rank[other.tail] == channel]
    return all(grid.gap(other)[0] != top for other in others)


def _reorderings(order: Order) -> Iterator[Order]:
    """Short moves come first."""
    moves = [(low, high, net) for net, edges in order.items() for low, high in combinations(range(len(edges)), 2)]
    for low, high, net in sorted(moves, key=lambda move: move[1] - move[0]):
        edges = order[net]
        yield order | {net: [*edges[:low], edges[high], *edges[low:high], *edges[high + 1 :]]}
        if high - low > 1:
            yield order | {net: [*edges[:low], *edges[low + 1 : high + 1], edges[low], *edges[high + 1 :]]}


def _column(edge: Edge, rank: dict[Net, int]) -> int:
    keeps_right = edge.is_load or (edge.fork is not None and edge.fork.common == edge.head)
    return rank[edge.head] - 1 if keeps_right else rank[edge.tail]


def _channels(edge: Edge, rank: dict[Net, int]) -> range:
    """The channels that an edge passes right through."""
    return range(0) if edge.head == SINK else range(rank[edge.tail] + 1, rank[edge.head])


def _arrange(graph: Graph, rank: dict[Net, int], order: Order | None) -> Grid:
    walk = Walk(graph, rank, order)
    row = stack(walk.paths(), rank)
    cells = _cells(row, rank)
    buses = {net: Bus() for net in graph.nets}
    for cell in cells:
        for edge in cell:
            shared = edge.fork.common if edge.fork and edge is not cell[0] else None
            if edge.tail in buses and edge.tail != shared:
                buses[edge.tail].right_rows.append(row[edge])
            if edge.head in buses and edge.head != shared:
                buses[edge.head].left_rows.append(row[edge])

    channels: dict[int, list[Bus]] = defaultdict(list)
    for net, bus in buses.items():
        channels[rank[net]].append(bus)
    crossings = sum(assign_tracks(channel) for channel in channels.values())
    for edge in graph.edges:
        for channel in _channels(edge, rank):
            crossings += sum(bus.top < row[edge] < bus.bottom for bus in channels[channel])
    return Grid(graph.edges, rank, row, walk.taken, cells, buses, crossings, [])


def _cells(row: dict[Edge, int], rank: dict[Net, int]) -> list[list[Edge]]:
    """Gathers the contacts of a fork into one symbol, where nothing lies between them."""
    cells: list[list[Edge]] = []
    above: dict[int, list[Edge]] = {}
    for edge in sorted(row, key=row.__getitem__):
        column = _column(edge, rank)
        cell = above.get(column)
        if cell and edge.fork and cell[0].fork == edge.fork and all(other.throw != edge.throw for other in cell):
            cell.append(edge)
        else:
            cell = [edge]
            cells.append(cell)
        for channel in _channels(edge, rank):
            above.pop(channel - 1, None)
            above.pop(channel, None)
        above[column] = cell
    return cells
