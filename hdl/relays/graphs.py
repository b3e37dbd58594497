"""Searches in graphs whose edges are known."""

from collections import defaultdict
from collections.abc import Iterable

Pair = tuple[str, str]


def reachable(starts: Iterable[str], arcs: Iterable[Pair]) -> list[str]:
    """The starts, and all that the one-way `arcs` lead to from them, nearest first."""
    leaving = defaultdict(list)
    for start, end in arcs:
        leaving[start].append(end)
    found = list(starts)
    for node in found:  # It grows.
        found += leaving.pop(node, [])
    return list(dict.fromkeys(found))


class Groups:
    """Nodes that `pairs` join, as a union-find."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self._parents: dict[str, str] = {}
        for first, second in pairs:
            first, second = self.leader(first), self.leader(second)
            if first != second:
                self._parents[first] = second

    def leader(self, node: str) -> str:
        """The same node for all of a group."""
        path = []
        while node in self._parents:
            path.append(node)
            node = self._parents[node]
        for member in path:
            self._parents[member] = node
        return node
