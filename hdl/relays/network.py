"""The contact network: which rail each node takes, which loads are on, and what is outside the model."""

from collections.abc import Iterable, Mapping

from .circuit import MINUS, PLUS, Circuit, Link, Load, directions
from .paths import ALWAYS, NEVER, Logic, Term, reach

Rails = dict[str, dict[str, Term]]  # By rail, then by node.
OPPOSITE = {PLUS: MINUS, MINUS: PLUS}


class Network:
    """All as terms of `logic`, whose inputs are keyed by a contact's owner and position.

    A rail spreads through contacts and diodes. Then it spreads through resistors too, but not through
    nodes that the other rail has taken. Last it spreads through loads, into nodes that have neither,
    only to find loads in series.
    """

    def __init__(self, circuit: Circuit) -> None:
        self.logic = logic = Logic(4000 + 8 * len(circuit.branches))
        self._nodes = [PLUS, MINUS, *circuit.nodes]
        loads = list(circuit.loads.values())
        solid = [it for it in circuit.links if it.kind != "resistor"]

        rails = {rail: {node: int(node == rail) for node in self._nodes} for rail in OPPOSITE}
        self.takes = takes = self._spread(rails, solid)
        self.short = logic.any(
            *(logic.all(takes[PLUS][a], self._closed(it)) for it in solid for a, b in directions(it) if b == MINUS)
        )
        if len(solid) < len(circuit.links):
            self.takes = takes = self._spread(takes, circuit.links)

        def across(rails: Rails, load: Load, others: Rails) -> Term:
            return logic.any(*(logic.all(rails[PLUS][a], others[MINUS][b]) for a, b in directions(load)))

        self.on = {it.name: across(takes, it, takes) for it in loads}
        # Between two resistors a node has some voltage in between, and nobody can say what a load does.
        self.divided = NEVER
        if len(solid) < len(circuit.links):
            both = {node: logic.all(takes[PLUS][node], takes[MINUS][node]) for node in self._nodes}
            self.divided = logic.any(*(logic.all(self.on[it.name], both[end]) for it in loads for end in it.ends))

        floating = {node: logic.any(takes[PLUS][node], takes[MINUS][node]) ^ 1 for node in self._nodes}
        leaks = self._spread(takes, circuit.branches, into=floating)
        leaks = {rail: {node: logic.all(leaks[rail][node], floating[node]) for node in self._nodes} for rail in leaks}
        # The loads by which such a path leaves plus, and those by which it arrives at minus.
        self.first_in_series = {it.name: term for it in loads if (term := across(takes, it, leaks))}
        self.last_in_series = {it.name: term for it in loads if (term := across(leaks, it, takes))}
        self.series = logic.any(*self.last_in_series.values()) if self.first_in_series else NEVER

    def _spread(self, rails: Rails, branches: Iterable[Link | Load], into: Mapping[str, Term] = {}) -> Rails:
        """Plus goes with the current and minus against it, by default into any node that the other lacks."""
        spread = {}
        for rail, other in OPPOSITE.items():
            edges = [
                (start, end, self.logic.all(self._closed(it), into.get(end, rails[other][end] ^ 1)))
                for it in branches
                for start, end in (way if rail == PLUS else way[::-1] for way in directions(it))
                if end not in OPPOSITE
            ]
            spread[rail] = reach(self.logic, rails[rail], edges)
        return spread

    def _closed(self, branch: Link | Load) -> Term:
        if isinstance(branch, Link) and branch.owner:
            return self.logic.input((branch.owner, branch.position)) ^ (branch.kind == "break")
        return ALWAYS
