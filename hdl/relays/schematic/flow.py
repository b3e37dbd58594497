"""Points every branch from the plus rail towards the minus rail, so that the drawing reads from left to right.

This is an ear decomposition. Starting near the plus rail, each branch that has no direction yet is extended along the
shortest way to the minus rail, until it meets a node that is already drawn. No ear closes a cycle.
"""

import heapq
from collections import defaultdict
from dataclasses import dataclass

from ..circuit import MINUS, PLUS, Circuit, Link, Load

# Lengths, where a contact is 1. Current seldom passes two loads, and never passes a diode backwards.
LOAD, WRONG_WAY, UNREACHED = 10, 100, 10**9


@dataclass(frozen=True, eq=False)
class Arc:
    """A branch, drawn with the node `tail` on its left and `head` on its right."""

    index: int  # In `Circuit.branches`.
    branch: Link | Load
    tail: str
    head: str

    @property
    def backwards(self) -> bool:
        return self.tail != self.branch.ends[0]


def orient(circuit: Circuit) -> list[Arc]:
    """An arc for each branch, in file order."""
    return _Flow(circuit).arcs()


def _length(arc: Arc) -> int:
    if isinstance(arc.branch, Load):
        return LOAD
    return WRONG_WAY if arc.branch.kind == "diode" and arc.backwards else 1


class _Flow:
    def __init__(self, circuit: Circuit) -> None:
        self._chosen: dict[int, Arc] = {}
        self._successors: dict[str, set[str]] = defaultdict(set)
        self._drawn = {PLUS, MINUS}
        self._leaving: dict[str, list[Arc]] = defaultdict(list)
        self._entering: dict[str, list[Arc]] = defaultdict(list)
        self._candidates: list[Arc] = []
        for index, branch in enumerate(circuit.branches):
            first, second = branch.ends
            if first == second:
                self._chosen[index] = Arc(index, branch, first, second)
                continue
            for arc in (Arc(index, branch, first, second), Arc(index, branch, second, first)):
                if arc.tail != MINUS and arc.head != PLUS:
                    self._candidates.append(arc)
                    self._leaving[arc.tail].append(arc)
                    self._entering[arc.head].append(arc)
        self._from_plus = self._distances(PLUS)
        self._to_minus = self._distances(MINUS)

    def arcs(self) -> list[Arc]:
        for arc in sorted(self._candidates, key=self._precedence):
            if arc.index not in self._chosen:
                self._drawn.add(arc.tail)
                for step in self._ear(arc):
                    self._choose(step)
        return sorted(self._chosen.values(), key=lambda arc: (arc.branch.order, arc.index))

    def _precedence(self, arc: Arc) -> tuple[int, int, bool, int]:
        distance = self._from_plus[arc.tail] + _length(arc)
        return distance, -self._to_minus[arc.tail], arc.backwards, arc.branch.order

    def _distances(self, rail: str) -> dict[str, int]:
        """Dijkstra's algorithm, along the current from the plus rail or against it from the minus rail."""
        distances: dict[str, int] = {}
        queue = [(0, rail)]
        while queue:
            distance, node = heapq.heappop(queue)
            if node in distances:
                continue
            distances[node] = distance
            for arc in self._leaving[node] if rail == PLUS else self._entering[node]:
                heapq.heappush(queue, (distance + _length(arc), arc.head if rail == PLUS else arc.tail))
        return defaultdict(lambda: UNREACHED, distances)

    def _ear(self, first: Arc) -> list[Arc]:
        """The best path that begins with `first` and ends on a drawn node.

        If every such path would close a cycle, the best one is turned round. If there is none, `first` dangles.
        """
        upstream: list[Arc] = []
        visited = {first.tail}
        queue: list[tuple[int, int, int, list[Arc]]] = [(0, first.index, 0, [first])]
        while queue:
            _, _, length, path = heapq.heappop(queue)
            node = path[-1].head
            if node in visited:
                continue
            visited.add(node)
            if node not in self._drawn:
                for arc in self._leaving[node]:
                    longer = length + _length(arc)
                    if arc.head not in visited:
                        heapq.heappush(queue, (longer + self._to_minus[arc.head], arc.index, longer, [*path, arc]))
            elif not self._reaches(node, first.tail):
                return path
            elif not upstream:
                upstream = path
        return [Arc(arc.index, arc.branch, arc.head, arc.tail) for arc in upstream] or [first]

    def _reaches(self, start: str, goal: str) -> bool:
        if goal == PLUS:
            return False
        seen = {start}
        frontier = [start]
        while frontier and goal not in seen:
            fresh = self._successors[frontier.pop()] - seen
            seen |= fresh
            frontier += fresh
        return goal in seen

    def _choose(self, arc: Arc) -> None:
        self._chosen[arc.index] = arc
        self._successors[arc.tail].add(arc.head)
        self._drawn.add(arc.head)
