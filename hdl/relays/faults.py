"""Names the elements behind a fault, given the state in which it happened."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from .circuit import MINUS, PLUS, Circuit, Link, Load, directions

Closed = Callable[[Link], bool]
Level = Callable[[str], str]  # Of a node: floating, plus, minus or both.


def short_circuit(circuit: Circuit, closed: Closed) -> str:
    solid = [it for it in circuit.links if it.kind != "resistor" and closed(it)]
    return f"+ meets - through {', '.join(map(str, _path(solid, [PLUS], circuit.nodes, [MINUS])))}"


def loads_in_series(circuit: Circuit, closed: Closed, level: Level) -> str:
    nodes = defaultdict(list, plus=[PLUS], minus=[MINUS])
    for node in circuit.nodes:
        nodes[level(node)].append(node)
    floating = set(nodes["floating"])
    passing = [it for it in circuit.branches if floating & {*it.ends} and (isinstance(it, Load) or closed(it))]
    path = _path(passing, nodes["plus"] + nodes["both"], floating, nodes["minus"] + nodes["both"])
    return f"current passes {', '.join(map(str, path))}; if that is a sneak path, block it with a diode"


def divider(circuit: Circuit, level: Level) -> str:
    loads = [it for it in circuit.loads.values() if any(level(end) == "both" for end in {*it.ends} - {PLUS, MINUS})]
    return f"resistors lead to both rails from {', '.join(map(str, loads))}; keep one of them"


def _path(
    branches: Iterable[Link | Load], starts: list[str], through: Collection[str], goals: Collection[str]
) -> list[Link | Load]:
    leaving = defaultdict(list)
    for branch in branches:
        for start, end in directions(branch):
            leaving[start].append((branch, end))
    ways: dict[str, list[Link | Load]] = {node: [] for node in starts}
    for node in starts:  # Grows, nearest first.
        for branch, end in leaving[node]:
            if end in goals:
                return [*ways[node], branch]
            if end in through and end not in ways:
                ways[end] = [*ways[node], branch]
                starts.append(end)
    return []
