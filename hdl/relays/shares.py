"""What loads get when they are not simply across the rails: each state is solved here, and the answers become logic.

Only the nodes between the rails matter. A region is a set of them that conduct to each other, with the
resistors and loads that touch them. Contacts count only by what they join, so twenty in front of two coils
in series make one state. Regions that a rail keeps apart add their states, and do not multiply them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from math import floor
from typing import NamedTuple

from .circuit import MINUS, PLUS, RAILS, Branch, Circuit, Load, is_ideal, resistance
from .diagrams import FIRST_FEW, Diagram, Diagrams
from .graphs import Pair
from .logic import NEVER, Budget, Term, TooLarge, invert
from .network import Network
from .ohm import Resistor, solve
from .paths import between

MOST_STATES = 4096
STEPS_TO_COUNT, STEPS_TO_SOLVE = 2_500_000, 5_000_000  # About a million go by in a second.
PERCENT_BITS = 7


class Share(NamedTuple):
    """What a load gets. Percentages are rounded down, so that a whole threshold compares with them exactly."""

    percentages: list[int]  # All but 0 that some state of the contacts gives it.
    bits: list[Term]  # Of the percentage.
    upper: Term  # It reaches the load's upper threshold.
    lower: Term


class Region(NamedTuple):
    """In one state, which holds `when`."""

    nodes: list[str]
    resistors: dict[int, Resistor]  # By the branch's order. An end outside the region goes by its rail.
    arcs: set[Pair]
    when: Diagram


def plain_share(network: Network, load: Load) -> Share:
    """All or nothing."""
    is_on = network.across_the_rails(load)
    bits = [is_on if 100 >> bit & 1 else NEVER for bit in range(PERCENT_BITS)]
    return Share([100] if is_on != NEVER else [], bits, is_on, is_on)


class States:
    """All the regions of a network. It raises `TooLarge` if they are too many, before any is solved."""

    def __init__(self, network: Network, circuit: Circuit) -> None:
        self._network = network
        self._budget = Budget(STEPS_TO_COUNT)
        self._diagrams = diagrams = Diagrams(network.logic, circuit, self._budget)

        self._resistive: dict[str, list[Branch]] = defaultdict(list)  # By node.
        for branch in network.branches:
            if not is_ideal(branch):
                for end in branch.ends:
                    self._resistive[end].append(branch)
        for term in self._common_supplies():  # They come first, so that no diagram is abridged of them.
            diagrams.from_term(term)
        candidates = {node: diagrams.from_term(network.between.get(node, NEVER)) for node in self._resistive}
        self._between = {node: diagram for node, diagram in candidates.items() if diagram != NEVER}
        self._arcs = self._find_arcs() if self._between else {}

        self.regions: list[Region] = []
        for region in self._find_regions():
            if len(self.regions) == MOST_STATES:
                raise TooLarge
            self.regions.append(region)

    def solve(self) -> dict[str, Share]:
        """By load."""
        self._budget.refill(STEPS_TO_SOLVE)
        loads = {load.order: load for load in self._network.loads}
        cases: dict[int, dict[int, list[Diagram]]] = {order: defaultdict(list) for order in loads}
        for region in self.regions:
            voltages = solve(list(region.resistors.values()), region.arcs, self._budget)
            for order, (first, second, _) in region.resistors.items():
                if order in loads and (percent := floor(100 * abs(voltages[first] - voltages[second]))):
                    cases[order][percent].append(region.when)
        return {load.name: self._share(load, cases[order]) for order, load in loads.items()}

    def _share(self, load: Load, cases: Mapping[int, list[Diagram]]) -> Share:
        diagrams = self._diagrams
        plain = plain_share(self._network, load)
        when = {percent: diagrams.any(conditions) for percent, conditions in cases.items()}

        def either(term: Term, percentages: list[int]) -> Term:
            solved = diagrams.any(when[percent] for percent in percentages)
            return self._network.logic.any(term, diagrams.to_term(solved))

        bits = [either(term, [each for each in when if each >> bit & 1]) for bit, term in enumerate(plain.bits)]
        upper, lower = (either(plain.upper, [each for each in when if each >= least]) for least in load.thresholds)
        # The logic may not show that the two ends never take opposite rails, but a diagram does.
        whole = [100] if diagrams.from_term(plain.upper) != NEVER else []
        return Share(sorted({*when, *whole}), bits, upper, lower)

    def _common_supplies(self) -> list[Term]:
        """Whether the busiest nodes take a rail, where a few contacts decide that: common feeds and returns."""
        network = self._network
        degrees = Counter(end for branch in network.branches for end in branch.ends if end not in RAILS)
        terms = [network.takes[rail][node] for node, _ in degrees.most_common(FIRST_FEW) for rail in RAILS]
        return [term for term in terms if len(network.logic.inputs([term])) < FIRST_FEW]

    def _find_arcs(self) -> dict[str, list[tuple[Pair, Diagram]]]:
        """By each of its ends, each way through contacts and diodes, and when it is closed and between the rails."""
        network, diagrams = self._network, self._diagrams
        edges = network.edges(filter(is_ideal, network.branches))
        inner = [edge for edge in edges if edge.start not in RAILS and edge.end not in RAILS]
        arcs = defaultdict(list)
        for start, end, closed in between(network.logic, self._between, inner):
            when = diagrams.all([diagrams.from_term(closed), self._between[start], self._between[end]])
            if when != NEVER:
                arcs[start].append(((start, end), when))
                arcs[end].append(((start, end), when))
        return arcs

    def _find_regions(self) -> Iterator[Region]:
        """Takes any state that leaves a node between the rails and is not yet covered, until there is none."""
        diagrams = self._diagrams
        uncovered = dict(self._between)
        for seed in uncovered:
            while uncovered[seed] != NEVER:
                region = self._region(seed, diagrams.example(uncovered[seed]))
                for node in region.nodes:
                    uncovered[node] = diagrams.all([uncovered[node], invert(region.when)])
                yield region

    def _region(self, seed: str, example: set[float]) -> Region:
        """The region round `seed` in one state. It is the same in every state that answers its questions alike."""
        diagrams = self._diagrams
        answers: dict[Diagram, bool] = {}

        def ask(question: Diagram) -> bool:
            self._budget.spend(2)
            if question not in answers:
                answers[question] = diagrams.holds(question, example)
            return answers[question]

        def node_or_rail(node: str) -> str:
            if ask(self._between.get(node, NEVER)):
                return node
            return PLUS if ask(diagrams.from_term(self._network.takes[PLUS][node])) else MINUS

        nodes = [seed]
        resistors: dict[int, Resistor] = {}
        arcs: set[Pair] = set()
        for node in nodes:  # It grows.
            neighbours: list[str] = []
            for branch in self._resistive[node]:
                if branch.order not in resistors:
                    first, second = map(node_or_rail, branch.ends)
                    resistors[branch.order] = Resistor(first, second, resistance(branch))
                    neighbours += first, second
            for arc, when in self._arcs.get(node, []):
                if ask(when):
                    arcs.add(arc)
                    neighbours += arc
            nodes += [other for other in dict.fromkeys(neighbours) if other not in RAILS and other not in nodes]

        when = diagrams.all(question if answer else invert(question) for question, answer in answers.items())
        return Region(nodes, resistors, arcs, when)
