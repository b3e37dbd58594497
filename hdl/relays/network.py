"""Which nodes have the whole voltage of a rail, and which are somewhere between. This needs only contacts' logic."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from .circuit import MINUS, PLUS, RAILS, Branch, Circuit, Link, Load, directions, is_ideal, resistance
from .graphs import Groups
from .logic import ALWAYS, NEVER, Input, Logic, Term, invert
from .paths import Edge, reach

Rails = dict[str, dict[str, Term]]  # By rail, then by node.
OPPOSITE = {PLUS: MINUS, MINUS: PLUS}


def split_at_the_rails(circuit: Circuit) -> list[list[Branch]]:
    """The branches in sets that meet only at the rails, so that no current in one depends on another."""
    groups = Groups(branch.ends for branch in circuit.branches if not {*branch.ends} & {*RAILS})
    networks: dict[str | int, list[Branch]] = defaultdict(list)
    for branch in circuit.branches:
        inner = [end for end in branch.ends if end not in RAILS]
        networks[groups.leader(inner[0]) if inner else branch.order].append(branch)
    return list(networks.values())


class Network:
    """One such set. All that it knows is terms of `logic`.

    A rail spreads through contacts and diodes, and then through negligible resistors too, but not through
    nodes that the other rail holds.

    - `short`: contacts and diodes join the rails.
    - `takes`: by rail and node, that the node has the rail's whole voltage.
    - `between`: by node, that it has neither, and has ways to both.
    - `may_share_the_supply`: the wiring alone does not rule that out. `find_nodes_between` sets these two.
    """

    def __init__(self, logic: Logic, branches: list[Branch]) -> None:
        self.logic, self.branches = logic, branches
        self.loads = [branch for branch in branches if isinstance(branch, Load)]
        self.nodes = list(dict.fromkeys(end for branch in branches for end in branch.ends if end not in RAILS))
        self.between: dict[str, Term] = {}
        self.may_share_the_supply = False
        ideal = [branch for branch in branches if is_ideal(branch)]
        self._conductors = [branch for branch in branches if resistance(branch) is None]

        rails = {rail: {node: ALWAYS if node == rail else NEVER for node in (*RAILS, *self.nodes)} for rail in RAILS}
        self._solid = self.takes = self._spread(rails, ideal, self._away_from(rails))
        into_minus = [edge for edge in self.edges(ideal) if edge.end == MINUS]
        self.short = logic.any(*(logic.all(self._solid[PLUS][edge.start], edge.closed) for edge in into_minus))
        self._has_negligible_resistors = len(self._conductors) > len(ideal)
        if self._has_negligible_resistors:
            self.takes = self._spread(self._solid, self._conductors, self._away_from(self._solid))

    def find_nodes_between(self) -> None:
        logic = self.logic
        is_divided = self._has_negligible_resistors and self._may_take_both()
        if is_divided:  # A node that both rails reach has neither, and passes neither on.
            self.takes = self._spread(self._solid, self._conductors, self._away_from(self.takes))

        if not (is_divided or all(self._may_leak(rail) for rail in RAILS)):
            return
        self.may_share_the_supply = is_divided and bool(self.loads)
        free = dict.fromkeys(RAILS, NEVER)
        free |= {node: invert(logic.any(*(self.takes[rail][node] for rail in RAILS))) for node in self.nodes}
        entries = {rail: self._entries(rail, free) for rail in RAILS}
        leaks = self._spread(entries, self.branches, dict.fromkeys(RAILS, free))
        for node in self.nodes:
            self.between[node] = logic.all(leaks[PLUS][node], leaks[MINUS][node], invert(self.short))
            leads_to_minus = leaks[MINUS][node] != NEVER or self.takes[MINUS][node] != NEVER
            self.may_share_the_supply |= entries[PLUS][node] != NEVER and leads_to_minus

    def across_the_rails(self, load: Load) -> Term:
        """Whether its ends take opposite rails."""
        ways = (self.logic.all(self.takes[PLUS][high], self.takes[MINUS][low]) for high, low in directions(load))
        return self.logic.any(*ways)

    def edges(self, branches: Iterable[Branch]) -> list[Edge]:
        return [Edge(start, end, self._closed(branch)) for branch in branches for start, end in directions(branch)]

    def _may_take_both(self) -> bool:
        return any(self.logic.all(self.takes[PLUS][node], self.takes[MINUS][node]) != NEVER for node in self.nodes)

    def _may_leak(self, rail: str) -> bool:
        """Whether current from `rail` can pass a resistance without coming straight to a rail."""
        ways = (way for branch in self.branches if resistance(branch) for way in directions(branch))
        return any(self.takes[rail][near] != NEVER and far not in RAILS for near, far in ways)

    def _entries(self, rail: str, free: Mapping[str, Term]) -> dict[str, Term]:
        """By node, that it is `free` of both rails, and one load or resistor away from `rail`."""
        fed = dict.fromkeys(free, NEVER)
        for near, far, _ in self.edges(branch for branch in self.branches if not is_ideal(branch)):
            fed[far] = self.logic.any(fed[far], self.takes[rail][near])
        return {node: self.logic.all(fed[node], free[node]) for node in free}

    def _away_from(self, rails: Rails) -> Rails:
        """For each rail, the nodes that the other lacks."""
        return {rail: {node: invert(term) for node, term in rails[OPPOSITE[rail]].items()} for rail in RAILS}

    def _spread(self, rails: Rails, branches: Iterable[Branch], enters: Mapping[str, Mapping[str, Term]]) -> Rails:
        """Plus goes with the current and minus against it, each into the nodes that it `enters`."""
        forward = self.edges(branches)
        backward = [Edge(end, start, closed) for start, end, closed in forward]
        spread = {}
        for rail, edges in (PLUS, forward), (MINUS, backward):
            inward = (edge for edge in edges if edge.end not in RAILS)
            allowed = [Edge(start, end, self.logic.all(closed, enters[rail][end])) for start, end, closed in inward]
            spread[rail] = reach(self.logic, rails[rail], allowed)
        return spread

    def _closed(self, branch: Branch) -> Term:
        if not (isinstance(branch, Link) and branch.owner):
            return ALWAYS
        is_on = self.logic.input(Input(branch.owner, branch.position))
        return is_on if branch.kind == "make" else invert(is_on)
