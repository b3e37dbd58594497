"""Decides which nodes are drawn as wires and which as labels, and so divides the circuit into rungs.

A connected piece of the circuit is one rung if it can be drawn clearly. Otherwise every node starts as labels, and is
wired up if its rung stays clear, the nodes with the fewest branches first. Labels are left on the busy nodes, which is
where a draughtsman puts them.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from itertools import pairwise

from ..circuit import MINUS, PLUS, Instance, Link, Load
from .flow import Arc
from .graph import LEFT, OUTSIDE, RIGHT, SINK, SOURCE, Edge, Net, mark_forks, pole
from .grid import Grid, improve, sketch, stand_bridges

MOST_ROWS, MOST_COLUMNS, MOST_BRANCHES = 26, 10, 80  # Of one rung, so that it fits a page.
SHARED_ROWS = 12  # Of the rungs under one label. Short runs make for even columns.

End = tuple[Arc, bool]  # An arc, and whether this is its head.


def divide(arcs: list[Arc]) -> list[tuple[Instance, Grid]]:
    """The rungs in the order of their loads, with those of each part together."""
    degrees = Counter(node for arc in arcs for node in (arc.tail, arc.head))
    loads = [arc for arc in arcs if isinstance(arc.branch, Load)]
    load_places = {arc: place for place, arc in enumerate(loads)}
    instances: dict[Instance, list[Arc]] = defaultdict(list)
    begins: dict[Instance, int] = {}
    for arc in arcs:
        instance = arc.branch.instance
        instances[instance].append(arc)
        for depth in range(len(instance)):
            begins.setdefault(instance[: depth + 1], arc.branch.order)

    def place(rung: tuple[Instance, Grid]) -> list[int]:
        instance, grid = rung
        branches = [edge.arc.branch for edge in grid.edges + grid.uprights if edge.arc]
        loads = [branch for branch in branches if isinstance(branch, Load)]
        first = min(branch.order for branch in loads or branches)
        return [*(begins[instance[: depth + 1]] for depth in range(len(instance))), first]

    rungs = [
        (instance, stand_bridges(grid))
        for instance, members in instances.items()
        for piece in _connected_pieces(members)
        for grid in _Wiring(piece, degrees, load_places).rungs()
    ]
    return sorted(rungs, key=place)


def _ends_by_node(arcs: Iterable[Arc]) -> dict[str, list[End]]:
    """Without the rails. A branch from a node to itself keeps a label at its head."""
    ends: dict[str, list[End]] = defaultdict(list)
    for arc in arcs:
        ends[arc.tail].append((arc, False))
        if arc.head != arc.tail:
            ends[arc.head].append((arc, True))
    return {node: members for node, members in ends.items() if node not in (PLUS, MINUS)}


def _connected_pieces(arcs: list[Arc]) -> list[list[Arc]]:
    """Arcs hang together by their nodes, and by a change-over or bank whose common is a rail."""
    ties = [[arc for arc, _ in ends] for ends in _ends_by_node(arcs).values()] + _rail_forks(arcs)
    piece_of = {arc: [arc] for arc in arcs}
    for first, *others in ties:
        for arc in others:
            small, large = sorted((piece_of[first], piece_of[arc]), key=len)
            if small is not large:
                large += small
                piece_of |= dict.fromkeys(small, large)
    pieces: dict[Arc, list[Arc]] = defaultdict(list)
    for arc in arcs:
        pieces[piece_of[arc][0]].append(arc)
    return list(pieces.values())


def _rail_forks(arcs: list[Arc]) -> list[list[Arc]]:
    edges = [Edge(_net((arc, False)), _net((arc, True)), arc) for arc in arcs]
    mark_forks(edges)
    forks = defaultdict(list)
    for edge, arc in zip(edges, arcs, strict=True):
        if edge.fork:
            forks[edge.fork].append(arc)
    return list(forks.values())


def _changeover_commons(ends: list[End]) -> list[list[End]]:
    poles: dict[Hashable, list[End]] = defaultdict(list)
    for arc, is_head in ends:
        if isinstance(arc.branch, Link) and arc.branch.owner and is_head == arc.backwards:
            poles[pole(arc.branch)].append((arc, is_head))
    return [commons for commons in poles.values() if len(commons) > 1]


def _net(end: End) -> Net:
    """The net of an end that is wired to nothing else."""
    arc, is_head = end
    if is_head:
        return RIGHT if arc.head == MINUS else Net(arc.head, 2 * arc.index + 1)
    return LEFT if arc.tail == PLUS else Net(arc.tail, 2 * arc.index)


class _Wiring:
    def __init__(self, arcs: list[Arc], degrees: Counter[str], load_places: dict[Arc, int]) -> None:
        self._arcs = arcs
        self._degrees = degrees
        self._load_places = load_places
        self._ends = _ends_by_node(arcs)
        self._nets = {(arc, is_head): _net((arc, is_head)) for arc in arcs for is_head in (False, True)}
        self._rung_of: dict[Arc, tuple[Arc, ...]] = {arc: (arc,) for arc in arcs}
        self._grids: dict[Arc, Grid] = {}  # By a rung's first arc.

    def rungs(self) -> list[Grid]:
        if not self._join(list(self._ends.values()), self._arcs):
            self._join_gradually()
        rungs = [rung for arc, rung in self._rung_of.items() if rung[0] is arc]
        return [self._grids.get(rung[0]) or sketch(self._edges(rung, {})) for rung in rungs]

    def _join_gradually(self) -> None:
        nodes = sorted(self._ends.values(), key=self._busyness)
        for ends in nodes:
            for commons in _changeover_commons(ends):
                self._join([commons])
        labelled = [ends for ends in nodes if not self._join([ends])]
        for ends in labelled:
            self._gather_feeds(ends)
        for ends in labelled:
            for is_head in (False, True):
                self._share_labels([end for end in ends if end[1] == is_head])
            self._join_sole_feed(ends)
        for throws in _rail_forks(self._arcs):
            for earlier, later in pairwise(throws):
                follows = self._rung_of[earlier][-1].branch.order <= self._rung_of[later][0].branch.order
                if follows and not self._is_cut_bank(earlier, later):
                    self._join([], [earlier, later], may_cross=False)

    def _is_cut_bank(self, earlier: Arc, later: Arc) -> bool:
        """Whether these are a bank's contacts in rungs that a label has parted. Those were too large as one."""
        if not isinstance(earlier.branch, Link) or earlier.branch.position is None:
            return False
        first, second = ({end for arc in self._rung_of[throw] for end in arc.branch.ends} for throw in (earlier, later))
        return bool(first & second - {PLUS, MINUS})

    def _busyness(self, ends: list[End]) -> tuple[int, bool]:
        """A node's loads count as one branch, and all that feed them as two, so that they stay together."""
        leaving = [arc for arc, is_head in ends if not is_head]
        others = [arc for arc in leaving if arc not in self._load_places]
        has_load = len(others) < len(leaving)
        branches = min(len(ends), len(others) + 3) if has_load else len(ends)
        return branches, not has_load

    def _gather_feeds(self, ends: list[End]) -> None:
        """Loose contacts that feed a labelled node are drawn with the node's own loads."""
        loose = [(arc, is_head) for arc, is_head in ends if len(self._rung_of[arc]) == 1]
        feeds: list[End] = [(arc, True) for arc, is_head in loose if is_head and arc not in self._load_places]
        loads: list[End] = [(arc, False) for arc, is_head in ends if not is_head and arc in self._load_places]
        if feeds and loads:
            self._join([feeds + loads], may_cross=False)

    def _share_labels(self, ends: list[End]) -> None:
        """Ends that go the same way can still have one label: all of them, or else neighbours in the file."""
        if len(ends) < 2:
            return
        adjoin = all(self._rungs_adjoin(earlier, later) for (earlier, _), (later, _) in pairwise(ends))
        in_one_rung = len({self._rung_of[arc][0] for arc, _ in ends}) == 1
        if adjoin and self._join([ends], may_cross=in_one_rung):
            return
        for (earlier, is_head), (later, _) in pairwise(ends):
            if later.branch.order - earlier.branch.order <= 1 or (not is_head and self._rungs_adjoin(earlier, later)):
                self._join([[(earlier, is_head), (later, is_head)]], may_cross=False, most_rows=SHARED_ROWS)

    def _join_sole_feed(self, ends: list[End]) -> None:
        """A contact that alone feeds a labelled node is wired to the rung that follows it."""
        feeds = [end for end in ends if end[1]]
        if len(feeds) == 1 and len(ends) > 1 and ends[0] == feeds[0]:
            (feed, _), (first, _) = ends[:2]
            if len(self._rung_of[feed]) == 1 and self._rungs_adjoin(feed, first):
                self._join([ends[:2]], may_cross=False)

    def _rungs_adjoin(self, earlier: Arc, later: Arc) -> bool:
        """Whether their rungs are the same, or follow one another in the file."""
        return self._rung_of[later][0].branch.order <= self._rung_of[earlier][-1].branch.order + 1

    def _join(
        self, nets: list[list[End]], also: Iterable[Arc] = (), *, may_cross: bool = True, most_rows: int = MOST_ROWS
    ) -> bool:
        """Wires each list of ends together and makes one rung of it all, unless that rung would not be clear."""
        touched = [*(arc for ends in nets for arc, _ in ends), *also]
        parts = {self._rung_of[arc][0]: self._rung_of[arc] for arc in touched}
        if sum(map(len, parts.values())) > MOST_BRANCHES:
            return False
        arcs = (arc for part in parts.values() for arc in part)
        rung = tuple(sorted(arcs, key=lambda arc: (arc.branch.order, arc.index)))
        merged = {self._nets[end]: self._nets[ends[0]] for ends in nets for end in ends}
        if len(parts) == 1 and rung[0] in self._grids and all(old == new for old, new in merged.items()):
            return True
        allowed = sum(self._grids[first].crossings for first in parts if first in self._grids)
        belongs_together = len(rung) == len(self._arcs) or self._has_run_of_loads(rung)
        loaded_parts = sum(any(arc in self._load_places for arc in part) for part in parts.values())
        joins_a_load = any(arc in self._load_places for arc in touched)
        if loaded_parts > 1 and not belongs_together and not joins_a_load:
            return False
        if may_cross and belongs_together:
            allowed = _allowed_crossings(rung)
        edges = self._edges(rung, merged)
        grid = sketch(edges)
        if grid.width > MOST_COLUMNS or grid.height > most_rows:
            return False
        if may_cross:
            grid = _untangle(grid, allowed)
        may_reorder = belongs_together and (grid.crossings == grid.split_forks == 0 or _is_matrix(rung))
        if grid.crossings > allowed or (grid.loads_out_of_order and not may_reorder):
            return False
        for arc, edge in zip(rung, edges, strict=False):
            self._nets[arc, False], self._nets[arc, True] = edge.tail, edge.head
            self._rung_of[arc] = rung
        self._grids[rung[0]] = grid
        return True

    def _has_run_of_loads(self, rung: tuple[Arc, ...]) -> bool:
        """Whether the file has no other load between the rung's. If it has, the writer thought of them apart."""
        places = [self._load_places[arc] for arc in rung if arc in self._load_places]
        return all(later == earlier + 1 for earlier, later in pairwise(places))

    def _edges(self, rung: tuple[Arc, ...], merged: dict[Net, Net]) -> list[Edge]:
        """The rung's branches, and then a label on each net that goes on elsewhere or leads nowhere."""
        edges = []
        for arc in rung:
            tail, head = self._nets[arc, False], self._nets[arc, True]
            edges.append(Edge(merged.get(tail, tail), merged.get(head, head), arc))
        mark_forks(edges)
        leaving = Counter(edge.tail for edge in edges)
        entering = Counter(edge.head for edge in edges)
        for net in leaving | entering:
            if net in OUTSIDE:
                continue
            if not entering[net]:
                edges.append(Edge(SOURCE, net))
            elif not leaving[net] or leaving[net] + entering[net] < self._degrees[net.node]:
                edges.append(Edge(net, SINK))
        return edges


def _count_diodes(rung: tuple[Arc, ...]) -> int:
    return sum(arc.branch.kind == "diode" for arc in rung)


def _is_matrix(rung: tuple[Arc, ...]) -> bool:
    return 3 * _count_diodes(rung) >= len(rung)


def _allowed_crossings(rung: tuple[Arc, ...]) -> int:
    """A diode matrix is expected to cross itself."""
    return 4 * _count_diodes(rung) if _is_matrix(rung) else 1 + len(rung) // 6


def _untangle(grid: Grid, allowed_crossings: int) -> Grid:
    if grid.crossings > 2 * allowed_crossings + 2:  # Too far gone for a local search.
        return grid
    better = improve(grid)
    # The first arrangement is the more regular, which is worth a few crossings.
    if grid.crossings <= allowed_crossings and grid.cost[0] < 2 * better.cost[0] and not grid.split_forks:
        return grid
    return better if better.height <= MOST_ROWS else grid
