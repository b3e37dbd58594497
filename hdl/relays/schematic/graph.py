"""A rung as a directed graph without cycles: its nets are the vertices, and its branches and labels the edges."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import NamedTuple

from ..circuit import MINUS, PLUS, Link, Load
from .flow import Arc


class Net(NamedTuple):
    """One connected piece of a node's wire. Labels join the pieces of a node."""

    node: str
    piece: int


# The rails, and the two places off the drawing that labels point from and to.
LEFT, RIGHT, SOURCE, SINK = Net(PLUS, -1), Net(MINUS, -1), Net("", -1), Net("", -2)
OUTSIDE = frozenset({LEFT, RIGHT, SOURCE, SINK})


class Fork(NamedTuple):
    """Names the contacts that can share one symbol: the halves of a change-over, or the contacts of a bank."""

    key: Hashable
    common: Net
    is_bank: bool


@dataclass(eq=False)
class Edge:
    """A branch, or with no `arc` a label."""

    tail: Net
    head: Net
    arc: Arc | None = None
    fork: Fork | None = None

    @property
    def is_load(self) -> bool:
        return self.arc is not None and isinstance(self.arc.branch, Load)

    @property
    def throw(self) -> int:
        """Its place in its fork: a bank's position, or in a change-over 0 for the break contact and 1 for the make."""
        assert self.arc and self.fork and isinstance(self.arc.branch, Link)
        return (self.arc.branch.position or 0) if self.fork.is_bank else int(self.arc.branch.kind == "make")


def pole(link: Link) -> Hashable:
    """Is the same for the two halves of a change-over contact, and for nothing else."""
    return link.owner, link.position, link.ends[0], link.contact or (link.instance, link.line)


class Graph:
    def __init__(self, edges: Iterable[Edge]) -> None:
        self.edges = list(edges)
        self.leaving: dict[Net, list[Edge]] = defaultdict(list)  # Labels from `SOURCE` count as leaving `LEFT`.
        self.entering: dict[Net, list[Edge]] = defaultdict(list)
        for edge in self.edges:
            self.leaving[LEFT if edge.tail == SOURCE else edge.tail].append(edge)
            self.entering[edge.head].append(edge)
        self.nets = [net for net in self.entering if net not in OUTSIDE]

    def ahead(self, starts: list[Edge], stop_at: Container[Net]) -> list[Edge]:
        """These edges, and those that they lead to without passing a net of `stop_at`."""
        edges = list(starts)
        seen = set()
        for edge in edges:
            if edge.head not in stop_at and edge.head not in seen:
                seen.add(edge.head)
                edges += self.leaving[edge.head]
        return edges

    def ranks(self, level_with: dict[Net, Net]) -> dict[Net, int]:
        """The number of columns to the left of each net. Raises `CycleError` if `level_with` cannot be met.

        Contacts gather on the left. Loads, and whatever follows them, gather on the right.
        """
        members: dict[Net, list[Net]] = defaultdict(list)
        for net in self.nets:
            members[level_with.get(net, net)].append(net)
        entering = {leader: [edge for net in nets for edge in self.entering[net]] for leader, nets in members.items()}
        before = {leader: [level_with.get(edge.tail, edge.tail) for edge in entering[leader]] for leader in members}
        leaders = [net for net in TopologicalSorter(before).static_order() if net not in OUTSIDE]

        rank = {LEFT: 0, SOURCE: 0}
        after_load: dict[Net, None] = {}
        for leader in leaders:
            rank |= dict.fromkeys(members[leader], 1 + max(rank[edge.tail] for edge in entering[leader]))
            if all(edge.is_load or edge.tail in after_load for edge in entering[leader]):
                after_load |= dict.fromkeys(members[leader])
        rank[RIGHT] = rank[SINK] = 1 + max(rank.values())
        for leader in reversed(leaders):
            if leader in after_load:
                latest = min(rank[edge.head] for net in members[leader] for edge in self.leaving[net]) - 1
                rank |= dict.fromkeys(members[leader], latest)
        return rank


def mark_forks(edges: list[Edge]) -> None:
    """Gives a `fork` to the contacts that have a common net, and have it on the same side."""
    poles: dict[Hashable, list[Edge]] = defaultdict(list)
    for edge in edges:
        if edge.arc and isinstance(edge.arc.branch, Link) and edge.arc.branch.owner:
            poles[pole(edge.arc.branch)].append(edge)
    banks: dict[tuple[str, Net, bool], list[Edge]] = defaultdict(list)
    for key, halves in poles.items():
        arcs = [edge.arc for edge in halves if edge.arc]
        link = arcs[0].branch
        assert isinstance(link, Link)
        if sorted(arc.branch.kind for arc in arcs) == ["break", "make"]:
            commons = [edge.head if arc.backwards else edge.tail for edge, arc in zip(halves, arcs, strict=True)]
            if commons[0] == commons[1] and arcs[0].backwards == arcs[1].backwards:
                halves[0].fork = halves[1].fork = Fork(key, commons[0], is_bank=False)
        elif link.kind == "make" and link.position is not None:
            banks[link.owner, halves[0].tail, False].append(halves[0])
            banks[link.owner, halves[0].head, True].append(halves[0])
    for bank, throws in sorted(banks.items(), key=lambda item: -len(item[1])):
        free = [edge for edge in throws if not edge.fork]
        if len(free) > 1:
            for edge in free:
                edge.fork = Fork(bank, bank[1], is_bank=True)
